#include "app/photons/spacecraft/zenith_method.h"

namespace spinseek {
namespace {

constexpr int kIntervalsPerDay = 144;
constexpr int kBlockDays = 4;  // The days of a block share one fit.
// A fit looks as far from its block's middle as it must to find enough photons. Beyond the longest
// reach, changes of drag spoil the phase along the orbit.
constexpr int kShortestReachDays = 4;
constexpr int kLongestReachDays = 24;
constexpr std::size_t kEnoughFixes = 24;
constexpr std::size_t kMostFixes = 64;
// A block with no fit may borrow a radius from so far away, as Fermi sinks at most 0.1 km a day.
constexpr int kBorrowedBlocks = 10;

}  // namespace

void ZenithTrack::learn(std::span<const Event> events) {
  table_.learn(events);
  int last = 0;
  for (const Event& event : events) {
    const auto interval = static_cast<int>(event.time.days() * kIntervalsPerDay);
    if (interval == last) continue;
    const auto [first, second] = solve_zenith(event);
    if (!std::isfinite(first.ra) || !first.possible()) continue;
    fixes_.emplace(
        interval, ZenithFix{event.time,
                            {first.direction(), (second.possible() ? second : first).direction()}});
    last = interval;
  }
}

std::vector<ZenithFix> ZenithTrack::fixes_near(int block) const {
  const int middle = block * kBlockDays + kBlockDays / 2;
  std::vector<const ZenithFix*> near;
  for (int reach = kShortestReachDays; reach <= kLongestReachDays && near.size() < kEnoughFixes;
       reach += 2) {
    near.clear();
    const auto end = fixes_.lower_bound((middle + reach) * kIntervalsPerDay);
    for (auto at = fixes_.lower_bound((middle - reach) * kIntervalsPerDay); at != end; ++at) {
      near.push_back(&at->second);
    }
  }
  // The golden ratio thins them, since an even step could keep time with the orbit.
  const double share =
      static_cast<double>(kMostFixes) / static_cast<double>(std::max(near.size(), kMostFixes));
  std::vector<ZenithFix> chosen;
  for (std::size_t n = 0; n < near.size(); ++n) {
    if (fraction_of_turn(static_cast<double>(n) * std::numbers::phi) < share)
      chosen.push_back(*near[n]);
  }
  return chosen;
}

const std::optional<FittedOrbit>& ZenithTrack::orbit_of(int block) {
  const auto [place, is_new] = orbits_.try_emplace(block);
  if (is_new) place->second = fit_orbit(fixes_near(block));
  return place->second;
}

ZenithTrack::Place ZenithTrack::place(const Event& event) {
  const int block = event.time.day / kBlockDays;
  if (const std::optional<FittedOrbit>& orbit = orbit_of(block)) {
    const auto [first, second] = solve_zenith(event);
    Vec3 zenith = first.direction();
    if (second.possible()) {
      const Vec3 expected = orbit->zenith(event.time);
      if (dot(second.direction(), expected) > dot(zenith, expected)) zenith = second.direction();
    }
    return {orbit->radius_metres * zenith};
  }
  const Vec3 tabulated = table_.metres(event);
  if (event.time.day <= kLastTabulatedDay) return {tabulated};
  for (int away = 1; away <= kBorrowedBlocks; ++away) {
    for (const int other : {block - away, block + away}) {
      if (const std::optional<FittedOrbit>& orbit = orbit_of(other)) {
        return {orbit->radius_metres * normalised(tabulated)};
      }
    }
  }
  return {tabulated, true};
}

}  // namespace spinseek
