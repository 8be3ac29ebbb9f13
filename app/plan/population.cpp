#include "app/plan/population.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

double normal_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

PulsarGroup group_of(std::span<const KnownPulsar> members, std::size_t all) {
  constexpr double kBlurX = 0.08;
  constexpr double kBlurY = 0.25;
  const auto count = static_cast<double>(members.size());
  PulsarGroup group{count / static_cast<double>(all)};
  for (const KnownPulsar& pulsar : members) {
    group.x += std::log10(pulsar.f0) / count;
    group.y += std::log10(-pulsar.f1) / count;
  }
  double xx = kBlurX * kBlurX;
  double yy = kBlurY * kBlurY;
  double xy = 0;
  for (const KnownPulsar& pulsar : members) {
    const double x = std::log10(pulsar.f0) - group.x;
    const double y = std::log10(-pulsar.f1) - group.y;
    xx += x * x / count;
    yy += y * y / count;
    xy += x * y / count;
  }
  group.sigma_x = std::sqrt(xx);
  group.sigma_y = std::sqrt(yy);
  group.correlation = xy / std::sqrt(xx * yy);
  return group;
}

}  // namespace

KnownPulsar PulsarGroup::centre() const { return {std::pow(10, x), -std::pow(10, y)}; }

double PulsarGroup::share_in(Range f0, Range f1) const {
  constexpr int kStrips = 16;
  constexpr double kFar = 6;
  constexpr double kTiny = 1e-300;
  if (f0.high <= f0.low || f1.high <= f1.low || f1.low >= 0) return 0;
  const auto z_of = [&](double hertz) {
    return std::clamp((std::log10(std::max(hertz, kTiny)) - x) / sigma_x, -kFar, kFar);
  };
  const Range z{z_of(f0.low), z_of(f0.high)};
  const Range ys{std::log10(std::max(-f1.high, kTiny)), std::log10(-f1.low)};
  const double spread = sigma_y * std::sqrt(1 - correlation * correlation);
  double sum = 0;
  for (int i = 0; i < kStrips; ++i) {
    const Range strip{z.low + z.width() * i / kStrips, z.low + z.width() * (i + 1) / kStrips};
    const double mean = y + correlation * sigma_y * strip.middle();
    sum += (normal_below(strip.high) - normal_below(strip.low)) *
           (normal_below((ys.high - mean) / spread) - normal_below((ys.low - mean) / spread));
  }
  return share * sum;
}

Population lat_population() {
  return {{{0.174, 0.509, -12.51, 0.166, 0.90, 0.03},
           {0.174, 0.835, -11.90, 0.108, 0.77, 0.20},
           {0.174, 1.105, -11.39, 0.156, 0.80, 0.33},
           {0.157, 2.332, -15.09, 0.161, 0.52, -0.14},
           {0.160, 2.536, -14.84, 0.087, 0.54, 0.02},
           {0.160, 2.685, -14.66, 0.103, 0.50, 0.28}},
          famous_pulsars()};
}

Population fit_population(std::vector<KnownPulsar> pulsars) {
  constexpr std::size_t kFewestInGroup = 15;
  const std::size_t left_out =
      std::erase_if(pulsars, [](const KnownPulsar& pulsar) { return pulsar.f1 >= 0; });
  if (pulsars.empty()) throw InputError("none of its pulsars has an f0, and an f1 under 0");
  if (left_out > 0)
    log::info("left out of the population: {} with no spin-down", counted(left_out, "row"));
  std::ranges::sort(pulsars, {}, [](const KnownPulsar& pulsar) {
    return std::tuple(pulsar.is_recycled(), pulsar.f0, pulsar.f1);
  });
  const std::span<const KnownPulsar> all = pulsars;
  const std::size_t young = std::ranges::count(all, false, &KnownPulsar::is_recycled);
  Population population;
  for (const std::span<const KnownPulsar> kind : {all.first(young), all.subspan(young)}) {
    const std::size_t groups = std::clamp<std::size_t>(kind.size() / kFewestInGroup, 1, 3);
    for (std::size_t i = 0; i < groups && !kind.empty(); ++i) {
      const std::size_t first = kind.size() * i / groups;
      population.groups.push_back(
          group_of(kind.subspan(first, kind.size() * (i + 1) / groups - first), all.size()));
    }
  }
  population.pulsars = std::move(pulsars);
  return population;
}

}  // namespace spinseek
