#include "app/scoring/v1/verify.h"

#include <algorithm>
#include <set>
#include <utility>

#include "app/scoring/v1/codec.h"
#include "app/scoring/v1/crunch.h"
#include "app/scoring/v1/follow_up.h"
#include "kernels/backend/canonical.h"

namespace spinseek::v1 {
namespace {

u64 cells_to_list(const Workload& workload) {
  u64 buckets = 0;
  for (const Band& band : workload.bands) {
    buckets += ((band.end_cell - 1) >> workload.log2_bucket_cells) -
               (band.first_cell >> workload.log2_bucket_cells) + 1;
  }
  return std::min<u64>(buckets, workload.list_length);
}

bool same_description(const Peak& a, const Peak& b) {
  return a.frequency == b.frequency && a.f1 == b.f1 &&
         Codec::encode(a.where) == Codec::encode(b.where) && a.binned_s == b.binned_s && a.s == b.s;
}

void verify_peaks(const std::vector<Peak>& peaks, const Workload& workload,
                  const Pairing& pairing) {
  if (peaks.size() != cells_to_list(workload)) {
    throw InputError("it lists {} cells, and its work unit asks for {}", peaks.size(),
                     cells_to_list(workload));
  }
  std::set<std::pair<u32, u32>> buckets;
  for (const Peak& peak : peaks) {
    const std::size_t place = buckets.size() + 1;
    ListedCell cell = peak.cell;
    if (!workload.has(cell.band, cell.address)) {
      throw InputError("its candidate {} is not a cell of the work unit", place);
    }
    if (!buckets.emplace(cell.band, cell.address.cell >> workload.log2_bucket_cells).second) {
      throw InputError("its candidate {} shares a bucket with an earlier one", place);
    }
    cell.score = canonical_score(workload, pairing, workload.bands[cell.band], cell.address);
    const Peak truth = describe_cell(workload, pairing, cell);
    if (Codec::encode(cell) != Codec::encode(peak.cell)) {
      throw InputError(
          "its candidate {} has false scores: it claims S = {:.3f}, and the photons "
          "give {:.3f}",
          place, peak.s, truth.s);
    }
    if (!same_description(truth, peak)) {
      throw InputError("its candidate {} misstates the parameters or the S of its cell", place);
    }
  }
}

}  // namespace

void verify_result(const Result& result, const WorkUnit& unit) {
  if (result.unit_id != unit_id(unit)) throw InputError("it answers another work unit");
  if (result.scoring_version != unit.scoring_version || result.unit_number != unit.number ||
      Codec::encode(result.search) != Codec::encode(unit.search)) {
    throw InputError("it misstates which search and unit it belongs to");
  }
  verify_peaks(result.peaks, workload_of(unit), Pairing(unit.photons, unit.window));
  if (!solutions_hold(unit, result)) {
    throw InputError("its timing solutions are not borne out by the photons");
  }
}

}  // namespace spinseek::v1
