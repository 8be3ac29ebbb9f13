#include "app/api/fold.h"

#include <algorithm>
#include <numeric>

#include "app/api/cruncher/checks.h"
#include "app/report/page.h"
#include "app/timing/par_file.h"
#include "base/files.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

TimingModel model_to_fold(const FoldRequest& request) {
  const auto* path = std::get_if<fs::path>(&request.par);
  TimingModel model = path != nullptr ? read_par(*path) : std::get<TimingModel>(request.par);
  if (model.spin.empty()) {
    throw InputError("{}: it has no F0, so it gives no phases",
                     path != nullptr ? path->string() : "`par`");
  }
  return model;
}

void check_output(const fs::path& output, const FoldRequest& request) {
  check_output_path(output);
  std::vector<std::string> inputs;
  if (const auto* options = std::get_if<ReadOptions>(&request.photons)) {
    inputs = options->files;
    inputs.insert(inputs.end(), options->spacecraft.begin(), options->spacecraft.end());
    if (options->catalogue) inputs.push_back(*options->catalogue);
  }
  if (const auto* par = std::get_if<fs::path>(&request.par)) inputs.push_back(par->string());
  for (const std::string& input : expand_file_lists(inputs)) {
    std::error_code ignored;
    if (fs::equivalent(input, output, ignored)) {
      throw InputError("{}: it is an input, and would be overwritten", output.string());
    }
  }
}

std::string phases_csv(const Fold& done) {
  std::vector<u32> order(done.rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&done](u32 j) { return done.rows[j]; });
  std::string csv = "row,phase\n";
  for (const u32 j : order) {
    constexpr double kHighest = 0.999999999;  // so that none is printed as 1
    csv += fmt::format("{},{:.9f}\n", done.rows[j], std::min(done.folded.phase_turns[j], kHighest));
  }
  return csv;
}

}  // namespace

Fold fold(const FoldRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  if (request.window) check_positive("window", *request.window);
  const TimingModel model = model_to_fold(request);
  for (const auto& output : {request.phases, request.report}) {
    if (output) check_output(*output, request);
  }
  const PhotonList list = load_photons(request.photons, model.position);
  stop_if_cancelled(observer);

  Fold done;
  const Folded& folded = done.folded = spinseek::fold(list, model);
  for (const ObservedPhoton& photon : list.photons) done.rows.push_back(photon.row);
  done.test = h_test(folded.phase_turns, folded.weights);
  if (request.window) {
    for (const int harmonic : {1, 2}) {
      done.semicoherent.push_back(semicoherent(folded.emitted_seconds, folded.phase_turns,
                                               folded.weights, *request.window, harmonic));
    }
  }
  if (request.phases) write_file(*request.phases, phases_csv(done));
  if (request.report) write_file(*request.report, fold_page(model, folded));
  return done;
}

}  // namespace spinseek::api
