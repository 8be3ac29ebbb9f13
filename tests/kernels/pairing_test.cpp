#include "kernels/backend/pairing.h"

#include "base/parallel.h"
#include "tests/support/photons.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

TEST_CASE("tapered pairs are listed alike on any number of threads") {
  Workload workload;
  workload.photons = testing::random_photons(4000, 1e8, 1);
  workload.set_lag_axis(3e7, 1.5, 0.01, 5e-5);
  workload.least_pair_weight = 100;
  workload.taps = 2;
  const Pairing alone(workload);
  const ThreadAllowance threads(5);
  const Pairing shared(workload);
  REQUIRE(alone.pairs() > 10000);
  CHECK(std::ranges::equal(std::as_bytes(alone.indices()), std::as_bytes(shared.indices())));
  CHECK(std::ranges::equal(std::as_bytes(alone.terms()), std::as_bytes(shared.terms())));
  CHECK(alone.largest_sigma() == shared.largest_sigma());
}

}  // namespace
}  // namespace spinseek
