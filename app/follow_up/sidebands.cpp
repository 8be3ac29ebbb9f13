#include "app/follow_up/sidebands.h"

#include <algorithm>
#include <numbers>

#include "app/follow_up/axes.h"
#include "kernels/backend/units.h"

namespace spinseek::follow {
namespace {

// Over a longer window the spacecraft's orbit is too unsteady for a hop to land on a peak.
constexpr Ticks kHopWindow = Ticks{1} << (21 + 32);

// The spacecraft's orbit, as the photons' own times show it over this window. Its frequency rises
// as the orbit decays, so the sidebands that it makes are displaced in f1 too.
Point spacecraft_alias(std::span<const Photon> photons, Ticks window) {
  constexpr Range kHertz{1 / (98.0 * 60), 1 / (92.0 * 60)};
  constexpr Range kHertzPerSecond{-2e-14, 2e-14};
  constexpr Ticks kFirstWindow = Ticks{1} << (17 + 32);  // whose peak spans those frequencies
  Point alias{1 / (95.3 * 60)};
  for (Ticks now = std::min(kFirstWindow, window);; now = std::min(2 * now, window)) {
    alias =
        climb(Statistic::semicoherent(photons, {now}), alias, {kHertz, kHertzPerSecond}, {3, 0.01})
            .at;
    if (now == window) return alias;
  }
}

std::vector<Point> spacecraft_hops(const Point& signal, const Point& alias) {
  std::vector<Point> places;
  for (const double side : {1, -1}) {
    Point& at = places.emplace_back(signal);
    at[kF0] += side * alias[kF0];
    at[kF1] += side * alias[kF1];
  }
  return places;
}

// An error of β radians of pulse phase, in any mix of axis and node, moves J_n(β)² of the power by
// n orbital frequencies.
std::vector<Point> orbit_hops(const Point& signal) {
  constexpr std::array kBesselPeaks{1.84, 3.05};
  constexpr u32 kDirections = 8;
  const double node_speed = kTwoPi * signal[kFb] * signal[kA1];
  if (!(node_speed * node_speed > 0 && signal[kF0] > 0)) return {};
  std::vector<Point> places;
  for (std::size_t hop = 0; hop < 2 * kBesselPeaks.size() * kDirections; ++hop) {
    const std::size_t order = hop / kDirections / 2;
    const double side = hop / kDirections % 2 == 0 ? 1 : -1;
    const auto direction = static_cast<Turns>(hop * (0x100000000U / kDirections));
    const double error = 0x1p-30 * kBesselPeaks[order] / (kTwoPi * signal[kF0]);
    Point& at = places.emplace_back(signal);
    at[kF0] += side * static_cast<double>(order + 1) * signal[kFb];
    at[kA1] += error * fixed_cosine(direction, 30);
    at[kTasc] += error * fixed_sine(direction, 30) / node_speed;
  }
  return places;
}

Ticks hop_window(const Workload& screen, Ticks longest) {
  const double share = screen.comb.spacing != 0 ? screen.comb.width * 0x1p-32 : 1;
  return std::clamp(std::max(kHopWindow, to_ticks(2 * share * to_seconds(screen.window))), Ticks{1},
                    std::max(longest, Ticks{1}));
}

}  // namespace

Sidebands::Sidebands(const PreparedUnit& unit, Ticks window, std::size_t terms,
                     std::function<void()> alive)
    : unit_(unit),
      window_(window),
      hop_window_(hop_window(unit.workload, window)),
      terms_(terms),
      alive_(std::move(alive)),
      statistic_(Statistic::semicoherent(unit.heavy, {hop_window_}, terms)),
      alias_(spacecraft_alias(unit.photons, hop_window_)) {}

std::optional<Point> Sidebands::better_place(const Point& at, const Ranges& ranges) const {
  std::vector<Point> starts = spacecraft_hops(at, alias_);
  if (!ranges[kA1].fixed() && !ranges[kTasc].fixed()) {
    if (const std::vector<Point> places = orbit_hops(at); !places.empty()) {
      std::vector<double> scores;
      for (const Point& place : places) {
        scores.push_back(statistic_.read(place).score);
        alive_();
      }
      starts.push_back(places[std::ranges::max_element(scores) - scores.begin()]);
    }
  }
  double best = statistic_.read(at).score;
  std::optional<Point> better;
  for (const Point& start : starts) {
    const Summit summit = climb(statistic_, start, ranges, kWhileGrowing);
    if (summit.score > best) {
      best = summit.score;
      better = summit.at;
    }
    alive_();
  }
  for (Ticks now = hop_window_; better && now < window_ / 2;) {
    now *= 2;
    const Statistic longer = Statistic::semicoherent(unit_.heavy, {now}, terms_);
    better = climb(longer, *better, ranges, kWhileGrowing).at;
  }
  return better;
}

}  // namespace spinseek::follow
