// Small seeded searches with a cascade.
#pragma once

#include <random>

#include "tests/support/scene.h"

namespace spinseek::testing {

enum class Shape { isolated, sky, orbit, comb };
inline constexpr std::array kShapes{Shape::isolated, Shape::sky, Shape::orbit, Shape::comb};

struct CascadeScene : Scene {
  // A pulsed fraction of 0.55 just passes the cascade's entry, and 1 makes its bucket bright.
  CascadeScene(Shape shape, double pulsed, u32 seed, double hertz_wide = 0.1) {
    std::mt19937_64 engine(seed);
    std::uniform_real_distribution<double> uniform;
    observation.seed = seed;
    observation.visible_fraction = 0.5;
    const double low = 100 + 200 * uniform(engine);
    request.box[kF0] = {low, low + hertz_wide};
    request.box[kF1] = {-4e-13, 0};
    request.harmonics = {1};
    request.followed = 8;
    depth.window = 7e4 + 2e4 * uniform(engine);
    depth.cascade = 4;
    depth.taps = 1 + (seed + seed / 4) % 2;
    if (shape == Shape::sky) set_sky_radius(100 * kArcsecond);
    if (shape == Shape::orbit || shape == Shape::comb) {
      request.box[kF1] = {-2e-14, 0};
      request.box[kA1] = {0.02, 0.022};
      request.box[kFb] = {1e-4, 1e-4 + 2e-10};
      request.box[kTasc] = {1000, 1100};
    }
    if (shape == Shape::comb) {
      depth.comb = 0.08 + 0.1 * uniform(engine);
      depth.window /= depth.comb;
    }
    for (std::size_t i = 0; i < kParameterCount; ++i) {
      truth[i] = request.box[i].low + request.box[i].width() * (0.2 + 0.6 * uniform(engine));
    }
    if (pulsed > 0) observation.pulsars = {{model(truth), Profile::narrow, pulsed}};
  }

  WorkUnit unit() const { return plan().unit(0); }

  Parameters truth{};
};

}  // namespace spinseek::testing
