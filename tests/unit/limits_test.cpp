// A work unit with a good checksum may still ask for what the arithmetic cannot do.
#include <functional>
#include <random>

#include "app/synthetic/synthetic_unit.h"
#include "app/unit/envelope.h"
#include "app/unit/result.h"
#include "kernels/backend/pairing.h"
#include "tests/support/canonical.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

void check_refused(const char* cause, const std::function<void(WorkUnit&)>& spoil) {
  WorkUnit unit = synthetic_unit({.photons = 100}).unit;
  spoil(unit);
  CHECK_THROWS_WITH_AS(parse_work_unit(format_work_unit(unit)), doctest::Contains(cause),
                       InputError);
}

#define REFUSED(cause, change) check_refused(cause, [](WorkUnit& w) { change; })

TEST_CASE("each limit of a work unit is enforced, and named") {
  REFUSED("format 9", w.scoring_version = 9);
  REFUSED("unit 1 of a search that has 1", w.number = 1);
  REFUSED("there are 1 photons", w.workload.photons.resize(1));
  REFUSED("51 years", w.workload.photons.back().arrival = INT64_MAX);
  REFUSED("51 years", w.workload.photons.front().arrival = INT64_MIN);
  REFUSED("weight", w.workload.photons[3].weight = SS_MAX_WEIGHT + 1);
  REFUSED("time order", std::swap(w.workload.photons[0], w.workload.photons[1]));
  REFUSED("window", w.workload.window = 0);
  REFUSED("window", w.workload.window = INT64_MAX);
  REFUSED("no two photons", w.workload.window = 2; w.workload.least_pair_weight = 0);
  REFUSED("pairs of photons", w.workload.photons.resize(20000, w.workload.photons.back()));
  REFUSED("not 2^9", w.workload.log2_cells = 9);
  REFUSED("not 2^64", w.workload.log2_cells = 64);
  REFUSED("frequency step", w.workload.frequency_step = 0);
  REFUSED("frequency step", w.workload.frequency_step = INT64_MAX);
  REFUSED("buckets", w.workload.log2_bucket_cells = 13);
  REFUSED("list holds", w.workload.list_length = 0);
  REFUSED("list holds", w.workload.list_length = kMaxListLength + 1);
  REFUSED("no band", w.method.bands.clear(); w.workload.bands.clear());
  REFUSED("1 MHz", w.method.bands[0].band.centre = INT64_MIN);
  REFUSED("no cells", w.method.bands[0].band.first_cell = w.method.bands[0].band.end_cell);
  REFUSED("more than its transform",
          w.method.bands[0].band.end_cell = (1U << w.workload.log2_cells) + 1);
  REFUSED("steps of f1", w.method.bands[0].band.f1_count = 0);
  REFUSED("f1 is beyond", w.method.bands[0].band.f1_step = INT64_MAX / 2);
  REFUSED("its bank does not have", w.method.bands[0].slots = 0);
  REFUSED("its bank does not have", w.method.bands[0].first_slot = 1);
  REFUSED("does not list the orbits", w.method.bands[0].rows.pop_back());
  REFUSED("patches", w.method.tiling.patches.clear());
  REFUSED("harmonics", w.search.harmonics.clear());
  REFUSED("too many peaks", w.followed = kMaxListLength + 1);
  REFUSED("of its cascade is out of range", w.method.cascade.stages.resize(1));
}

TEST_CASE("a unit whose contents are changed at random is refused, or can be scored") {
  const WorkUnit unit = synthetic_unit({.photons = 60, .templates = 2}).unit;
  const std::string contents =
      unseal(FileKind::work_unit, kFormat, format_work_unit(unit)).contents;
  std::mt19937 random(1);
  int refused = 0;
  int scored = 0;
  for (int attempt = 0; attempt < 2000; ++attempt) {
    std::string changed = contents;
    changed[random() % changed.size()] = static_cast<char>(random());
    try {
      const Workload workload =
          parse_work_unit(seal(FileKind::work_unit, kFormat, changed)).workload;
      const Pairing pairing(workload);
      const Band& band = workload.bands.front();
      const Score score = canonical_score(workload, pairing, band, {0, 0, band.first_cell});
      scored += std::abs(pairing.sigma(score.unbinned)) <= pairing.largest_sigma() * (1 + 1e-9);
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused + scored == 2000);
  CHECK(refused > 100);
  CHECK(scored > 100);
}

}  // namespace
}  // namespace spinseek
