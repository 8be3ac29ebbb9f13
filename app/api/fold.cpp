#include "app/api/fold.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "app/folder/plan_folder.h"
#include "app/photons/fits_output.h"
#include "app/report/page.h"
#include "app/table/unpack.h"
#include "app/timing/par_file.h"
#include "base/checks.h"
#include "base/files.h"
#include "base/outputs.h"

namespace spinseek::api {
namespace {

// The photon file that gets a PULSE_PHASE column in a FITS copy.
std::string file_to_copy(const PhotonInput& photons) {
  const auto* options = files_behind(photons);
  const auto files =
      expand_file_lists(options != nullptr ? options->files : std::vector<std::string>{});
  if (files.size() != 1 || !with_file_name(files[0], [&] { return is_fits(files[0]); })) {
    throw InputError(
        "`phases`: a FITS copy needs one FITS file of photons; name a .csv file for others");
  }
  return files[0];
}

std::string phases_fits(const Fold& done, const std::string& original) {
  std::vector<double> phases(std::ranges::max(done.rows) + 1,
                             std::numeric_limits<double>::quiet_NaN());
  std::vector<double> weights(phases.size());
  for (std::size_t j = 0; j < done.rows.size(); ++j) {
    phases[done.rows[j]] = done.folded.phase_turns[j];
    weights[done.rows[j]] = done.folded.weights[j];
  }
  return with_file_name(
      original, [&] { return with_phase_column(original, std::move(phases), std::move(weights)); });
}

std::string phases_text(const Fold& done, char separator) {
  std::vector<u32> order(done.rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&done](u32 j) { return done.rows[j]; });
  std::string text = fmt::format("row{0}phase{0}weight\n", separator);
  for (const u32 j : order) {
    constexpr double kHighest = 0.999999999;  // so that none is printed as 1
    text += fmt::format("{0}{1}{2:.9f}{1}{3:.7g}\n", done.rows[j], separator,
                        std::min(done.folded.phase_turns[j], kHighest), done.folded.weights[j]);
  }
  return text;
}

}  // namespace

Fold fold(const FoldRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  if (request.window) check_positive("window", *request.window);
  const TimingModel model = read_solution(request.par);
  check_outputs({{request.phases, fmt::format(".csv .tsv .txt {}", kFitsEndings)},
                 {request.report, kPageEndings}},
                input_files(request.photons, request.par));
  const bool copies_fits = request.phases && has_ending(*request.phases, kFitsEndings);
  const std::string original = copies_fits ? file_to_copy(request.photons) : "";
  const PhotonList list = load_photons(request.photons, model.position);
  stop_if_cancelled(observer);

  Fold done;
  done.model = model;
  if (is_there(request.par))
    done.log_trials = log_trials_in(read_file(request.par, kMaxParBytes)).value_or(0);
  const Folded& folded = done.folded = spinseek::fold(list, model);
  for (const ObservedPhoton& photon : list.photons) done.rows.push_back(photon.row);
  done.test = h_test(folded.phase_turns, folded.weights);
  if (request.window) {
    for (const int harmonic : {1, 2}) {
      done.semicoherent.push_back(semicoherent(folded.emitted_seconds, folded.phase_turns,
                                               folded.weights, *request.window, harmonic));
    }
  }
  if (request.phases) {
    const char separator = has_ending(*request.phases, ".tsv") ? '\t' : ',';
    write_output(*request.phases,
                 copies_fits ? phases_fits(done, original) : phases_text(done, separator));
  }
  if (request.report) write_output(*request.report, fold_page(model, folded, done.log_trials));
  return done;
}

}  // namespace spinseek::api
