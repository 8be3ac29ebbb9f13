#include "kernels/gpu/variant_race.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <map>

using namespace spinseek;
using namespace spinseek::gpu;

namespace {

// Each variant's seconds a trial are its arithmetic's, or its memory's if a launch is too large for
// the cache.
struct ModelCard final : VariantTimer {
  struct Cost {
    double arithmetic;
    double memory;
    double trials_in_cache;
  };
  std::map<Variant, Cost> costs;
  double per_launch = 4e-6;

  Cost cost{};
  double longest_launch = 0;
  double spent = 0;

  bool prepare(Variant variant) override {
    if (costs.contains(variant)) cost = costs[variant];
    return costs.contains(variant);
  }

  double pace(u64 trials, double launch_trials) override {
    const double each =
        std::max(cost.arithmetic, launch_trials > cost.trials_in_cache ? cost.memory : 0);
    longest_launch = std::max(longest_launch, each * launch_trials);
    spent += each * static_cast<double>(trials);
    return each + per_launch / launch_trials;
  }
};

constexpr std::array kEntries{Variant::tensor_half, Variant::tensor_byte, Variant::half_storage};
constexpr RaceTerms kReference{1 << 24, 0x1.4p24, 66871, true};

ModelCard large_cache() {
  ModelCard card;
  card.costs = {{Variant::tensor_half, {30e-6, 85e-6, 2}},
                {Variant::tensor_byte, {25e-6, 45e-6, 4}},
                {Variant::half_storage, {70e-6, 85e-6, 2}}};
  return card;
}

}  // namespace

TEST_CASE("a card with fast memory takes long launches of its fastest variant") {
  ModelCard card = large_cache();
  for (auto& [variant, cost] : card.costs) cost.memory /= 3;
  CHECK((run_race(card, kEntries, kReference) == Tactic{Variant::tensor_byte}));
}

TEST_CASE("a card with a large cache and slow memory takes launches that fit the cache") {
  ModelCard card = large_cache();
  CHECK((run_race(card, kEntries, kReference) == Tactic{Variant::tensor_byte, 1 << 26}));
}

TEST_CASE("launches stay long where each costs the host") {
  ModelCard card = large_cache();
  RaceTerms terms = kReference;
  terms.cheap_launches = false;
  CHECK((run_race(card, kEntries, terms) == Tactic{Variant::tensor_byte}));
}

TEST_CASE("a near tie goes to the likeliest") {
  ModelCard card;
  card.costs = {{Variant::tensor_half, {30e-6, 0, 0}},
                {Variant::tensor_byte, {29.5e-6, 0, 0}},
                {Variant::half_storage, {70e-6, 0, 0}}};
  CHECK((run_race(card, kEntries, kReference) == Tactic{Variant::tensor_half}));
}

TEST_CASE("a slow card's race is short, and so are its launches") {
  ModelCard card;
  card.costs = {{Variant::half_storage, {5e-3, 0, 0}}, {Variant::fp16, {0.2, 0, 0}}};
  CHECK((run_race(card, std::array{Variant::half_storage, Variant::fp16}, kReference) ==
         Tactic{Variant::half_storage}));
  CHECK(card.longest_launch < 0.05);
  CHECK(card.spent < 0.5);
}

TEST_CASE("a race that lacks the memory for a variant has no winner") {
  ModelCard card = large_cache();
  card.costs.erase(Variant::tensor_byte);
  CHECK(!run_race(card, kEntries, kReference));
}
