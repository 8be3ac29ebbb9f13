#include "app/unit/verify.h"

#include <algorithm>
#include <map>
#include <set>

#include "app/follow_up/best_detections.h"
#include "app/follow_up/follow_up.h"
#include "app/screen/passed_list.h"
#include "app/unit/codec.h"
#include "kernels/cpu/rescore.h"

namespace spinseek {
namespace {

u64 cells_to_list(const Workload& workload) {
  const u32 shift = workload.log2_bucket_cells;
  u64 buckets = 0;
  for (const Band& band : workload.bands) {
    buckets += ((band.end_cell - 1) >> shift) - (band.first_cell >> shift) + 1;
  }
  return std::min<u64>(buckets, workload.list_length);
}

// Scores the peaks that are cells of the unit. It takes a band at a time, which is much faster.
std::vector<Score> true_scores(const std::vector<Peak>& peaks,
                               const follow::PreparedUnit& prepared) {
  std::map<u32, std::vector<std::size_t>> in_band;
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    const ListedCell& cell = peaks[i].cell;
    if (prepared.workload.has(cell.band, cell.address)) in_band[cell.band].push_back(i);
  }
  std::vector<Score> scores(peaks.size());
  for (const auto& [band, places] : in_band) {
    RescoreJob job{band, {}};
    for (const std::size_t i : places) job.cells.push_back(peaks[i].cell.address);
    const RescoreResult found = cpu::rescore(prepared.workload, prepared.pairing, job, 1);
    for (std::size_t k = 0; k < places.size(); ++k) scores[places[k]] = found.scores[k];
  }
  return scores;
}

void verify_peaks(const std::vector<Peak>& peaks, std::string_view kind,
                  const follow::PreparedUnit& prepared) {
  const Workload& workload = prepared.workload;
  const std::vector<Score> scores = true_scores(peaks, prepared);
  std::set<Bucket> buckets;
  for (const Peak& peak : peaks) {
    const std::size_t place = buckets.size() + 1;
    ListedCell cell = peak.cell;
    if (!workload.has(cell.band, cell.address)) {
      throw InputError("its {} {} is not a cell of the work unit", kind, place);
    }
    if (!buckets.insert({cell.band, cell.address.cell >> workload.log2_bucket_cells}).second) {
      throw InputError("its {} {} shares a bucket with an earlier one", kind, place);
    }
    cell.score = scores[place - 1];
    const Peak truth = prepared.describe(cell, peak.cascade_score);
    if (UnitCodec::encode(cell) != UnitCodec::encode(peak.cell)) {
      throw InputError(
          "its {} {} has false scores: it claims S = {:.3f}, and the photons give {:.3f}", kind,
          place, peak.s, truth.s);
    }
    if (UnitCodec::encode(truth) != UnitCodec::encode(peak)) {
      throw InputError("its {} {} misstates the parameters or the S of its cell", kind, place);
    }
  }
}

void verify_passed_cells(const Result& result, const follow::PreparedUnit& prepared) {
  ScreenProgress claimed;
  for (const Peak& peak : result.listed) {
    if (peak.cascade_score != 0) throw InputError("a listed cell of it claims a cascade's score");
    claimed.cells.push_back(peak.cell);
  }
  for (const Peak& peak : result.passed_cells) {
    const auto run = prepared.run_cascade(peak.cell);
    if (!run.passed || run.candidate.score != peak.cascade_score ||
        prepared.pairing.level(peak.cell.score.binned) < prepared.workload.cascade->entry) {
      throw InputError("its cascade candidate {} does not pass the stages as it claims",
                       claimed.passed_cells.size() + 1);
    }
    claimed.passed_cells.push_back({peak.cell, peak.cascade_score});
  }
  if (kept_passed_cells(prepared.workload, prepared.pairing, claimed).size() !=
      claimed.passed_cells.size()) {
    throw InputError("it has too many cascade candidates, or one in a bright bucket");
  }
}

}  // namespace

void verify_result(const Result& result, const WorkUnit& unit) {
  if (result.unit_id != unit.id) throw InputError("it answers another work unit");
  if (result.unit_number != unit.number || result.search != unit.search) {
    throw InputError("it misstates which search and unit it belongs to");
  }
  if (result.scoring_version < unit.scoring_version) {
    throw InputError("it claims an earlier scoring version than its work unit has");
  }
  const follow::PreparedUnit prepared = prepare(unit);
  if (result.listed.size() != cells_to_list(prepared.workload)) {
    throw InputError("it lists {} cells, and its work unit asks for {}", result.listed.size(),
                     cells_to_list(prepared.workload));
  }
  verify_peaks(result.listed, "candidate", prepared);
  if (result.scoring_version != kScoringVersion) return;
  verify_peaks(result.passed_cells, "cascade candidate", prepared);
  verify_passed_cells(result, prepared);
  FollowProgress afresh;
  if (UnitCodec::encode(follow::follow_up(prepared, result, afresh, [](double) {})) !=
          UnitCodec::encode(result.solutions) ||
      UnitCodec::encode(follow::best_detections_of(prepared, result, [] {})) !=
          UnitCodec::encode(result.best_detections)) {
    throw InputError("its timing solutions are not borne out by the photons");
  }
}

}  // namespace spinseek
