#include "app/plan/population.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "app/table/table.h"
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

bool KnownPulsar::is_recycled() const { return f0 > 20 && -f1 < 1e-14 * f0; }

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
          {{29.7, -3.7e-10},     // the Crab
           {11.2, -1.6e-11},     // Vela
           {4.22, -2.0e-13},     // Geminga
           {3.17, -3.6e-12},     // in CTA 1
           {9.76, -8.9e-12},     // B1706-44
           {5.07, -1.5e-13},     // B1055-52
           {205.5, -4.3e-16},    // J0030+0451
           {327.4, -1.7e-13},    // B1821-24
           {622.1, -6.5e-15},    // B1957+20
           {641.9, -4.3e-14}}};  // B1937+21
}

Population fit_population(std::vector<KnownPulsar> pulsars) {
  constexpr std::size_t kFewestInGroup = 15;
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

std::vector<KnownPulsar> parse_pulsars(InputBytes bytes) {
  constexpr std::string_view kNotHertz = "K M KHZ MHZ RAD D DAY YR";
  const TableKind kind{{{"f0 in Hz", "F0", "F0", kNotHertz}, {"f1 in Hz/s", "F1", "F1", kNotHertz}},
                       "its headings must name f0 and f1"};
  const auto table = open_table(std::move(bytes), kind);
  const std::vector<std::size_t> columns = table->find_needed(kind);
  std::vector<KnownPulsar> pulsars;
  std::size_t left_out = 0;
  table->for_each_row([&] {
    const KnownPulsar pulsar{table->number(columns[0], {1e-6, 2e4}, "an f0 in Hz").value_or(0),
                             table->number(columns[1], {-1e-6, 1e-6}, "an f1 in Hz/s").value_or(0)};
    if (pulsar.f0 > 0 && pulsar.f1 < 0) {
      pulsars.push_back(pulsar);
    } else {
      ++left_out;
    }
  });
  if (pulsars.empty()) throw InputError("none of its pulsars has an f0, and an f1 under 0");
  if (left_out > 0)
    log::info("left out of the population: {} with no spin-down", counted(left_out, "row"));
  return pulsars;
}

}  // namespace spinseek
