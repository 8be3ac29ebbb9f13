// spinseek fold: phases, H and S for a known solution.
#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <numeric>

#include "app/cli/photon_flags.h"
#include "app/photons/statistics.h"
#include "app/report/page.h"
#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/files.h"

namespace spinseek::cli {
namespace {

struct FoldFlags {
  PhotonFlags photons;
  std::string par;
  std::optional<std::string> phases;
  std::optional<std::string> report;
  std::optional<double> window_seconds;
  bool json = false;
};

void check_output(const std::string& output, const std::string& par, const ReadOptions& options) {
  check_output_path(output);
  for (const auto& names : {options.files, options.spacecraft, {par}}) {
    for (const std::string& input : expand_file_lists(names)) {
      std::error_code ignored;
      if (std::filesystem::equivalent(input, output, ignored)) {
        throw InputError("{}: it is an input, and would be overwritten", output);
      }
    }
  }
}

std::string phases_csv(const PhotonList& list, const Folded& folded) {
  std::vector<std::uint32_t> order(list.photons.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&list](auto a, auto b) { return list.photons[a].row < list.photons[b].row; });
  std::string csv = "row,phase\n";
  for (const std::uint32_t j : order) {
    constexpr double kHighest = 0.999999999;  // so that none is printed as 1
    csv +=
        fmt::format("{},{:.9f}\n", list.photons[j].row, std::min(folded.phase_turns[j], kHighest));
  }
  return csv;
}

int run(const FoldFlags& flags) {
  if (flags.window_seconds && *flags.window_seconds <= 0)
    throw InputError("--window: it must be above 0");
  const TimingModel model = read_par(flags.par);
  if (model.spin.empty()) throw InputError("{}: it has no F0, so it gives no phases", flags.par);

  const ReadOptions options = flags.photons.options(model.position);
  for (const auto& output : {flags.phases, flags.report}) {
    if (output) check_output(*output, flags.par, options);
  }
  const PhotonList list = read_photons(options);
  const Folded folded = fold(list, model);
  if (flags.phases) write_file(*flags.phases, phases_csv(list, folded));
  if (flags.report) write_file(*flags.report, fold_page(model, folded));

  const HTest test = h_test(folded.phase_turns, folded.weights);
  nlohmann::ordered_json json = {
      {"h", test.h}, {"harmonics", test.harmonics}, {"photons", list.photons.size()}};
  std::string text = fmt::format("photons  {}\nH        {:.1f}, with harmonics up to {}\n",
                                 list.photons.size(), test.h, test.harmonics);
  if (const auto window = flags.window_seconds) {
    const auto at = [&](int harmonic) {
      return semicoherent(folded.emitted_seconds, folded.phase_turns, folded.weights, *window,
                          harmonic);
    };
    const Semicoherent first = at(1);
    const Semicoherent second = at(2);
    json.update({{"window", *window}, {"pairs", first.pairs}, {"s1", first.s}, {"s2", second.s}});
    text += fmt::format("pairs    {}\nS        {:.2f} at harmonic 1, {:.2f} at harmonic 2\n",
                        first.pairs, first.s, second.s);
  }
  fmt::print("{}", flags.json ? json.dump(2) + "\n" : text);
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<FoldFlags>();
  values->photons.declare(flags);
  flags.required("--par", values->par, "The timing solution");
  flags.option("--phases", values->phases, "Write each photon's row and phase to this CSV file");
  flags.option("--report", values->report, "Write the pulse profile as a web page to this file");
  flags.option("--window", values->window_seconds, "Also give S for this window, in seconds");
  flags.flag("--json", values->json, "Print JSON");
  return [values] { return run(*values); };
}

const Command kFold(60, "fold", "Give the phases and H for a known solution", declare);

}  // namespace
}  // namespace spinseek::cli
