#include "app/follow_up/segment_moments.h"

#include "kernels/backend/units.h"

namespace spinseek::follow {
namespace {

// Means go by squared weight.
struct Moments {
  double squares = 0;
  Gradient mean;
};

double square(const Photon& photon) { return static_cast<double>(photon.weight) * photon.weight; }

Moments moments_of(const WalkSegment& segment, std::span<const Photon> photons,
                   std::span<const Gradient> gradients, u32 axes) {
  Moments sums;
  for (const u32 j : segment.photons) sums.squares += square(photons[j]);
  for (const u32 j : segment.photons) {
    const double share = sums.squares > 0 ? square(photons[j]) / sums.squares : 0;
    for (u32 a = 0; a < axes; ++a) {
      sums.mean.real[a] += share * gradients[j].real[a];
      sums.mean.imaginary[a] += share * gradients[j].imaginary[a];
    }
  }
  return sums;
}

}  // namespace

Gradient gradient_at(const StageDesign& design, const AxisValues& tables, double orbit_hertz,
                     Ticks time) {
  const Turns angle = to_turns(orbit_hertz * to_seconds(time));
  Gradient gradient{tables};
  for (u32 a = SS_PLAIN_AXES; a < design.axes; ++a) {
    const Wave wave = design.waves[a];
    if (wave.multiple == 0) continue;
    gradient.real[a] = tables[a] * 0x1p-30 * fixed_cosine(wave.multiple * angle + wave.lead, 30);
    gradient.imaginary[a] = tables[a] * 0x1p-30 * fixed_sine(wave.multiple * angle + wave.lead, 30);
  }
  return gradient;
}

// A pair's difference is that of its segments' means, and each photon's from its own mean.
Matrix sum_over_pairs(const StageDesign& design, const Walk& walk, std::span<const Photon> photons,
                      std::span<const Gradient> gradients) {
  const u32 axes = design.axes;
  std::array<AxisValues, SS_MAX_AXES> sums{};
  const auto add = [&](const Gradient& one, const Gradient& other, double weight) {
    Gradient change;
    for (u32 a = 0; a < axes; ++a) {
      change.real[a] = one.real[a] - other.real[a];
      change.imaginary[a] = one.imaginary[a] - other.imaginary[a];
      for (u32 b = 0; b <= a; ++b) {
        sums[a][b] +=
            weight * (change.real[a] * change.real[b] + change.imaginary[a] * change.imaginary[b]);
      }
    }
  };
  const std::vector<WalkSegment>& segments = walk.segments;
  Moments before;
  Moments own = moments_of(segments.front(), photons, gradients, axes);
  for (std::size_t s = 0; s < segments.size(); ++s) {
    const bool last = s + 1 == segments.size();
    const Moments next = last ? Moments{} : moments_of(segments[s + 1], photons, gradients, axes);
    double partners = own.squares + (!last && segments[s + 1].joined ? next.squares : 0);
    if (segments[s].joined) {
      partners += before.squares;
      add(own.mean, before.mean, 2 * own.squares * before.squares);
    }
    for (const u32 j : segments[s].photons) {
      add(gradients[j], own.mean, 2 * square(photons[j]) * partners);
    }
    before = own;
    own = next;
  }

  Matrix all(axes);
  for (u32 a = 0; a < axes; ++a) {
    for (u32 b = 0; b <= a; ++b) {
      const u32 multiple = design.waves[a].multiple;
      if (multiple != design.waves[b].multiple) continue;
      all(a, b) = all(b, a) = multiple == 0 ? sums[a][b] : sums[a][b] / 2;
    }
  }
  return all;
}

}  // namespace spinseek::follow
