// A work unit with a good checksum may still ask for what the arithmetic cannot do.
#include <functional>
#include <random>

#include "app/scoring/open.h"
#include "app/screen/container.h"
#include "app/synthetic/synthetic_unit.h"
#include "kernels/backend/canonical.h"
#include "kernels/backend/pairing.h"
#include "tests/scoring/v1_units.h"
#include "tests/support/testing.h"

namespace spinseek::v1 {
namespace {

void check_refused(const char* cause, const std::function<void(WorkUnit&)>& spoil) {
  WorkUnit unit = own_unit(synthetic_unit({.photons = 100}).unit);
  spoil(unit);
  CHECK_THROWS_WITH_AS(parse_work_unit(format_work_unit(unit)), doctest::Contains(cause),
                       InputError);
}

#define REFUSED(cause, change) check_refused(cause, [](WorkUnit& w) { change; })

TEST_CASE("each limit of a work unit is enforced, and named") {
  REFUSED("scoring version 9", w.scoring_version = 9);
  REFUSED("unit 1 of a search that has 1", w.number = 1);
  REFUSED("there are 1 photons", w.photons.resize(1));
  REFUSED("51 years", w.photons.back().arrival = INT64_MAX);
  REFUSED("51 years", w.photons.front().arrival = INT64_MIN);
  REFUSED("weight", w.photons[3].weight = SS_MAX_WEIGHT + 1);
  REFUSED("time order", std::swap(w.photons[0], w.photons[1]));
  REFUSED("window", w.window = 0);
  REFUSED("window", w.window = INT64_MAX);
  REFUSED("no two photons", w.window = 2);
  REFUSED("pairs of photons", w.photons.resize(20000, w.photons.back()));
  REFUSED("not 2^9", w.log2_cells = 9);
  REFUSED("not 2^64", w.log2_cells = 64);
  REFUSED("frequency step", w.frequency_step = 0);
  REFUSED("frequency step", w.frequency_step = INT64_MAX);
  REFUSED("buckets", w.log2_bucket_cells = 13);
  REFUSED("list holds", w.list_length = 0);
  REFUSED("list holds", w.list_length = kMaxListLength + 1);
  REFUSED("no band", w.bands.clear());
  REFUSED("1 MHz", w.bands[0].centre = INT64_MIN);
  REFUSED("no cells", w.bands[0].first_cell = w.bands[0].end_cell);
  REFUSED("more than its transform", w.bands[0].end_cell = (1U << w.log2_cells) + 1);
  REFUSED("steps of f1", w.bands[0].f1_count = 0);
  REFUSED("f1 is beyond", w.bands[0].f1_step = INT64_MAX / 2);
  REFUSED("no sky position", w.bands[0].templates.clear());
  REFUSED("axis", w.bands[0].templates[0].a1 = INT64_MAX);
}

TEST_CASE("a unit whose contents are changed at random is refused, or can be scored") {
  const WorkUnit unit = own_unit(synthetic_unit({.photons = 30, .templates = 2}).unit);
  const std::string contents = unseal(FileKind::work_unit, 1, format_work_unit(unit)).contents;
  std::mt19937 random(1);
  int refused = 0;
  int scored = 0;
  for (int attempt = 0; attempt < 2000; ++attempt) {
    std::string changed = contents;
    changed[random() % changed.size()] = static_cast<char>(random());
    try {
      const Workload workload = parse_work_unit(seal(FileKind::work_unit, 1, changed))->workload();
      const Pairing pairing(workload.photons, workload.window);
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
}  // namespace spinseek::v1
