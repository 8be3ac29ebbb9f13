// The answers that `selftest` holds a device to.
#include <map>

#include "app/synthetic/verify_device.h"
#include "app/unit/verify.h"
#include "base/error.h"
#include "tests/support/canonical.h"
#include "tests/support/testing.h"
#include "tests/support/units.h"

namespace spinseek {
namespace {

TEST_CASE("selftest's first known answer is what scoring every cell gives") {
  const KnownAnswer& known = known_answers().front();
  const SyntheticUnit made = synthetic_unit(known.shape);
  const Workload& workload = made.unit.workload;
  const follow::PreparedUnit prepared = prepare(made.unit);
  const Pairing& pairing = prepared.pairing;
  const Band& band = workload.bands.front();
  std::map<u32, ListedCell> best;  // by bucket
  for (u32 trial = 0; trial < band.trials(); ++trial) {
    for (u32 cell = band.first_cell; cell < band.end_cell; ++cell) {
      const CellAddress address{trial / band.f1_count, trial % band.f1_count, cell};
      const ListedCell scored{0, address, canonical_score(workload, pairing, band, address)};
      ListedCell& held = best.try_emplace(cell >> workload.log2_bucket_cells, scored).first->second;
      if (scored.score.binned > held.score.binned) held = scored;
    }
  }
  Result result = testing::crunched(made.unit);
  result.listed.clear();
  for (const auto& entry : best) {
    result.listed.push_back(prepared.describe(entry.second, 0));
  }
  std::ranges::sort(result.listed, std::greater(), &Peak::binned_s);
  result.listed.resize(workload.list_length);
  std::ranges::sort(result.listed, std::greater(), &Peak::s);
  CHECK(list_fingerprint(result) == known.list_fingerprint);
}

TEST_CASE("a known answer exposes a device that misses a cell, though all that it lists is true") {
  const KnownAnswer& known = known_answers().front();
  const SyntheticUnit made = synthetic_unit(known.shape);
  Result result = testing::crunched(made.unit);
  verify_known_answer(known, made, result);

  const Workload& workload = made.unit.workload;
  const follow::PreparedUnit prepared = prepare(made.unit);
  const Pairing& pairing = prepared.pairing;
  ListedCell worse = result.listed.back().cell;
  worse.address.cell ^= 1;
  worse.score = canonical_score(workload, pairing, workload.bands[0], worse.address);
  result.listed.back() = prepared.describe(worse, 0);
  verify_result(result, made.unit);
  CHECK_THROWS_AS(verify_known_answer(known, made, result), InputError);
}

}  // namespace
}  // namespace spinseek
