#include <algorithm>
#include <map>
#include <set>

#include "app/scoring/v2/codec.h"
#include "app/scoring/v2/crunch.h"
#include "app/scoring/v2/follow_up.h"
#include "app/scoring/v2/sightings.h"
#include "app/screen/finalists.h"
#include "kernels/cpu/rescore.h"

namespace spinseek::v2 {
namespace {

u64 cells_to_list(const Workload& workload) {
  const u32 shift = workload.log2_bucket_cells;
  u64 buckets = 0;
  for (const Band& band : workload.bands) {
    buckets += ((band.end_cell - 1) >> shift) - (band.first_cell >> shift) + 1;
  }
  return std::min<u64>(buckets, workload.list_length);
}

// Of those that are cells of the unit, a band at a time, since that is many times faster.
std::vector<Score> true_scores(const std::vector<Peak>& peaks, const Scene& scene) {
  std::map<u32, std::vector<std::size_t>> in_band;
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    const ListedCell& cell = peaks[i].cell;
    if (scene.workload.has(cell.band, cell.address)) in_band[cell.band].push_back(i);
  }
  std::vector<Score> scores(peaks.size());
  for (const auto& [band, places] : in_band) {
    RescoreJob job{band, {}};
    for (const std::size_t i : places) job.cells.push_back(peaks[i].cell.address);
    const RescoreResult found = cpu::rescore(scene.workload, scene.pairing, job, 1);
    for (std::size_t k = 0; k < places.size(); ++k) scores[places[k]] = found.scores[k];
  }
  return scores;
}

void verify_peaks(const std::vector<Peak>& peaks, std::string_view kind, const Scene& scene) {
  const Workload& workload = scene.workload;
  const std::vector<Score> scores = true_scores(peaks, scene);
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
    const Peak truth = scene.describe(cell, peak.cascade_score);
    if (Codec::encode(cell) != Codec::encode(peak.cell)) {
      throw InputError(
          "its {} {} has false scores: it claims S = {:.3f}, and the photons give {:.3f}", kind,
          place, peak.s, truth.s);
    }
    if (Codec::encode(truth) != Codec::encode(peak)) {
      throw InputError("its {} {} misstates the parameters or the S of its cell", kind, place);
    }
  }
}

void verify_finalists(const Result& result, const Scene& scene) {
  ScreenProgress claimed;
  for (const Peak& peak : result.listed) {
    if (peak.cascade_score != 0) throw InputError("a listed cell of it claims a cascade's score");
    claimed.cells.push_back(peak.cell);
  }
  for (const Peak& peak : result.finalists) {
    const Scene::Run run = scene.run_cascade(peak.cell);
    if (!run.passed || run.runner.score != peak.cascade_score ||
        scene.pairing.level(peak.cell.score.binned) < scene.workload.cascade->entry) {
      throw InputError("its finalist {} does not pass the cascade as it claims",
                       claimed.finalists.size() + 1);
    }
    claimed.finalists.push_back({peak.cell, peak.cascade_score});
  }
  if (kept_finalists(scene.workload, scene.pairing, claimed).size() != claimed.finalists.size()) {
    throw InputError("it has too many finalists, or one in a bright bucket");
  }
}

}  // namespace

void verify_result(const Result& result, const Scene& scene) {
  if (result.unit_number != scene.unit.number ||
      Codec::encode(result.search) != Codec::encode(scene.unit.search)) {
    throw InputError("it misstates which search and unit it belongs to");
  }
  if (result.listed.size() != cells_to_list(scene.workload)) {
    throw InputError("it lists {} cells, and its work unit asks for {}", result.listed.size(),
                     cells_to_list(scene.workload));
  }
  verify_peaks(result.listed, "candidate", scene);
  verify_peaks(result.finalists, "finalist", scene);
  verify_finalists(result, scene);
  FollowProgress afresh;
  if (Codec::encode(follow_up(scene, result, afresh, [](double) {})) !=
          Codec::encode(result.solutions) ||
      Codec::encode(sightings_of(scene, result, [] {})) != Codec::encode(result.sightings)) {
    throw InputError("its timing solutions are not borne out by the photons");
  }
}

}  // namespace spinseek::v2
