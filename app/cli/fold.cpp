// spinseek fold: phases, H and S for a known solution.
#include "app/api/fold.h"

#include <memory>
#include <nlohmann/json.hpp>

#include "app/cli/photon_flags.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct FoldFlags {
  PhotonFlags photons;
  std::filesystem::path par;
  std::optional<std::filesystem::path> phases;
  std::optional<std::filesystem::path> report;
  std::optional<double> window_seconds;
  bool json = false;
};

int run(const FoldFlags& flags) {
  TerminalObserver terminal;
  const api::Fold done = api::fold(
      {flags.photons.options(), flags.par, flags.window_seconds, flags.phases, flags.report},
      terminal);

  const HTest& test = done.test;
  nlohmann::ordered_json json = {
      {"h", test.h}, {"harmonics", test.harmonics}, {"photons", done.rows.size()}};
  std::string text = fmt::format("photons  {}\nH        {:.1f}, with harmonics up to {}\n",
                                 done.rows.size(), test.h, test.harmonics);
  if (const auto window = flags.window_seconds) {
    const Semicoherent& first = done.semicoherent.at(0);
    const Semicoherent& second = done.semicoherent.at(1);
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
  flags.option("--phases", values->phases,
               "Write each photon's row and phase to this CSV file, or the events with PULSE_PHASE "
               "to this .fits file");
  flags.option("--report", values->report, "Write the pulse profile as a web page to this file");
  flags.option("--window", values->window_seconds, "Also give S for this window, in seconds");
  flags.flag("--json", values->json, "Print JSON");
  return [values] { return run(*values); };
}

const Command kFold(60, "fold", "Give the phases and H for a known solution", declare);

}  // namespace
}  // namespace spinseek::cli
