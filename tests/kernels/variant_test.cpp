// Which variants enter a race, and which runs without one.
#include "kernels/gpu/variant.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "app/synthetic/reference_task.h"
#include "kernels/backend/cascade.h"

using namespace spinseek;
using namespace spinseek::gpu;

namespace {

Traits card(bool tensor_cores, bool half_arithmetic) {
  Traits traits;
  traits.group_size = SS_FULL_GROUP;
  traits.tensor_cores = tensor_cores;
  traits.half_arithmetic = half_arithmetic;
  return traits;
}

std::vector<Variant> entered(const Traits& traits, u32 photons, double photons_per_cell = 0) {
  Workload workload = reference_workload({.photons = photons});
  if (photons_per_cell > 0) {
    const auto cascade = std::make_shared<Cascade>();
    cascade->entry = 4 * SS_LEVELS_PER_SIGMA;
    cascade->photons_per_cell = photons_per_cell;
    workload.cascade = cascade;
  }
  return promising_variants(traits, workload, Pairing(workload));
}

}  // namespace

TEST_CASE("bytes come first unless few pairs make their margin wide") {
  CHECK(entered(card(true, false), 9000).front() == Variant::tensor_byte);
  CHECK(entered(card(true, false), 3000).front() == Variant::tensor_byte);
  CHECK(entered(card(true, false), 1000).front() == Variant::tensor_half);
}

TEST_CASE("bytes give way as the cascade grows dear") {
  CHECK(entered(card(true, false), 9000, 0.01).front() == Variant::tensor_byte);
  const std::vector<Variant> dear = entered(card(true, false), 9000, 2);
  CHECK(dear.front() == Variant::tensor_half);
  CHECK(std::ranges::count(dear, Variant::tensor_byte) == 0);
}

TEST_CASE("a card that only imitates tensor cores uses them only if they win a race") {
  Traits imitator = card(true, false);
  imitator.imitated_tensor_cores = true;
  const std::vector<Variant> variants = entered(imitator, 9000);
  CHECK(variants.front() == Variant::half_storage);
  CHECK(std::ranges::count(variants, Variant::tensor_byte) == 1);
}

TEST_CASE("a card without tensor cores starts from half arithmetic, if it has that") {
  CHECK(entered(card(false, true), 9000).front() == Variant::fp16);
  CHECK(entered(card(false, false), 9000) == std::vector{Variant::half_storage});
}
