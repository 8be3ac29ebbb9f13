// 1. Sum the photons' phasors in short parts of the span, for each of many offsets of the node.
// 2. Three parts make a slice, in which the track is a straight line. Find each line's power.
// 3. Join the lines that hold the most power, less a penalty for bends, by Viterbi's algorithm.
// 4. Fit a polynomial to that track.
#include "app/fit/node_track.h"

#include <Eigen/QR>
#include <algorithm>
#include <complex>
#include <tuple>

#include "app/fit/matrices.h"
#include "base/parallel.h"

namespace spinseek {
namespace {

constexpr int kTrackSlices = 32;
constexpr int kPartsOfSlice = 3;
constexpr int kParts = kTrackSlices * kPartsOfSlice;
constexpr int kTrackedHarmonics = 3;
// From one offset to the next, the pulse's phase changes by at most this.
constexpr double kRadiansPerOffset = 0.4;
constexpr int kFarthest = 300;  // offsets from the model's node
constexpr int kOffsets = 2 * kFarthest + 1;
constexpr int kSteepest = 20;  // offsets in a part
constexpr int kSlopes = 2 * kSteepest + 1;
constexpr int kSharpestBend = 5;
constexpr double kPenaltyPerSquaredBend = 0.1;
constexpr double kImpossible = -1e30;

// A column holds one harmonic. The sums are scaled so that a slice's noise has the mean power 1.
using PartSums = Eigen::Array<std::complex<double>, Eigen::Dynamic, kTrackedHarmonics>;
// A line through a slice has a row for its offset at the middle, and a column for its slope.
using ByLine = Eigen::ArrayXXd;

std::vector<PartSums> sums_by_offset(const TimingModel& model, const UnitPhotons& photons,
                                     const Folded& folded, Range seconds,
                                     double orbits_per_offset) {
  const auto shifted = [&](int offsets) {
    TimingModel other = model;
    add_orbits(other.orbit.value(), model.epoch, {offsets * orbits_per_offset});
    return ArrayXd(kRadiansPerTurn * vector_of(photons.turns(other)));
  };
  // Over the offsets, a photon's phase is taken to be a parabola.
  const ArrayXd here = shifted(0);
  const ArrayXd ahead = shifted(kFarthest / 2) - here;
  const ArrayXd behind = shifted(-kFarthest / 2) - here;
  const ArrayXd x = ArrayXd::LinSpaced(kOffsets, -2, 2);
  const double scale = std::sqrt(kTrackSlices / sum_of_squares(folded.weights));
  return parallel_map(kParts, [&](std::size_t part) {
    PartSums sums = PartSums::Zero(kOffsets, kTrackedHarmonics);
    for (Index j = 0; j < here.size(); ++j) {
      const double place = kParts * (folded.emitted_seconds[j] - seconds.low) / seconds.width();
      if (static_cast<std::size_t>(place) != part) continue;
      const ArrayXd radians = kRadiansPerTurn * folded.phase_turns[j] +
                              x * (ahead[j] - behind[j] + x * (ahead[j] + behind[j])) / 2;
      const Eigen::ArrayXcd turn = radians.unaryExpr([](double r) { return std::polar(1.0, r); });
      Eigen::ArrayXcd term = Eigen::ArrayXcd::Constant(kOffsets, scale * folded.weights[j]);
      for (int n = 0; n < kTrackedHarmonics; ++n) sums.col(n) += term *= turn;
    }
    return sums;
  });
}

// The power is beyond that of noise.
ByLine powers_in(std::span<const PartSums> parts) {
  ByLine powers = ByLine::Constant(kOffsets, kSlopes, kImpossible);
  for (int slope = -kSteepest; slope <= kSteepest; ++slope) {
    const int first = std::abs(slope);
    const int count = kOffsets - 2 * first;
    const PartSums sums = parts[0].middleRows(first - slope, count) +
                          parts[1].middleRows(first, count) +
                          parts[2].middleRows(first + slope, count);
    powers.col(slope + kSteepest).segment(first, count) =
        sums.abs2().rowwise().sum() - kTrackedHarmonics;
  }
  return powers;
}

// Calls visit(the earlier line's column, rise in offsets, penalty) for each way into a line of this
// column. The two lines meet at the slices' border, to within an offset.
void for_each_way_into(int column, const auto& visit) {
  for (int earlier = std::max(column - kSharpestBend, 0);
       earlier <= std::min(column + kSharpestBend, kSlopes - 1); ++earlier) {
    const int rise = kPartsOfSlice * (earlier + column - 2 * kSteepest) / 2;
    for (const int slack : {0, -1, 1})
      visit(earlier, rise + slack, kPenaltyPerSquaredBend * std::pow(column - earlier, 2));
  }
}

ByLine best_ways_from(const ByLine& before) {
  ByLine best = ByLine::Constant(kOffsets, kSlopes, kImpossible);
  for (int column = 0; column < kSlopes; ++column) {
    for_each_way_into(column, [&](int earlier, int rise, double penalty) {
      const int count = kOffsets - std::abs(rise);
      auto own = best.col(column).segment(std::max(rise, 0), count);
      own = own.max(before.col(earlier).segment(std::max(-rise, 0), count) - penalty);
    });
  }
  return best;
}

// Returns the track's power, and its offsets at the slices' middles.
std::pair<double, VectorXd> best_track(std::span<const PartSums> parts) {
  std::vector<ByLine> totals = parallel_map(kTrackSlices, [&](std::size_t slice) {
    return powers_in(parts.subspan(kPartsOfSlice * slice, kPartsOfSlice));
  });
  for (int slice = 1; slice < kTrackSlices; ++slice)
    totals[slice] += best_ways_from(totals[slice - 1]);

  int row = 0;
  int column = 0;
  const double power = totals.back().maxCoeff(&row, &column);
  VectorXd offsets(kTrackSlices);
  for (int slice = kTrackSlices - 1;; --slice) {
    offsets[slice] = row - kFarthest;
    if (slice == 0) return {power, offsets};
    double best = kImpossible;
    for_each_way_into(column, [&, later = row](int earlier, int rise, double penalty) {
      if (later - rise < 0 || later - rise >= kOffsets) return;
      const double total = totals[slice - 1](later - rise, earlier) - penalty;
      if (total > best) std::tie(best, row, column) = std::tuple(total, later - rise, earlier);
    });
  }
}

// Returns the derivatives, at the middle, of a polynomial through values at the slices' middles.
std::vector<double> derivatives_of(const VectorXd& values, double half_span) {
  constexpr int kTerms = 15;
  const ArrayXd x =
      ArrayXd::LinSpaced(kTrackSlices, 1.0 / kTrackSlices - 1, 1 - 1.0 / kTrackSlices);
  MatrixXd powers(kTrackSlices, kTerms);
  for (int n = 0; n < kTerms; ++n) powers.col(n) = x.pow(n);
  const VectorXd coefficients = powers.householderQr().solve(values);
  std::vector<double> derivatives;
  for (double scale = 1; const double coefficient : coefficients) {
    derivatives.push_back(coefficient * scale);
    scale *= static_cast<double>(derivatives.size()) / half_span;
  }
  return derivatives;
}

}  // namespace

std::optional<FitStart> along_node_track(FitStart start, const UnitPhotons& all_photons,
                                         double h_so_far) {
  constexpr std::size_t kMostTracked = 10000;
  constexpr double kFewestOrbitsInPart = 4;
  constexpr double kFarthestOrbits = 0.05;
  // The best track through noise has a power of about 170, and through an orbital sideband little
  // more. A pulsar's has a little over half its H.
  constexpr double kLeastPower = 260;
  constexpr double kPowerPerH = 0.6;
  const TimingModel& model = start.model;
  if (!model.orbit || start.freedoms[Term::node].mode == Freedom::fixed ||
      start.freedoms[Term::fb0].mode == Freedom::fixed)
    return std::nullopt;
  const UnitPhotons photons = all_photons.only(heaviest(all_photons.weights(), 0.97, kMostTracked));
  const Folded folded = photons.fold(model);
  const auto [first, last] = std::ranges::minmax(folded.emitted_seconds);
  const Range seconds{first, last + 1};
  if (seconds.width() * model.orbit->frequency[0] < kFewestOrbitsInPart * kParts)
    return std::nullopt;

  const double radians_per_orbit =
      kRadiansPerTurn * kRadiansPerTurn * model.spin[0] * model.orbit->a1_light_seconds;
  const double orbits_per_offset =
      std::min(kRadiansPerOffset / radians_per_orbit, kFarthestOrbits / kFarthest);
  const auto [power, offsets] =
      best_track(sums_by_offset(model, photons, folded, seconds, orbits_per_offset));
  if (!(power > std::max(kLeastPower, kPowerPerH * h_so_far))) return std::nullopt;
  start.guess = model;
  add_orbits(start.guess.orbit.value(), model.epoch + seconds.middle(),
             derivatives_of(orbits_per_offset * offsets, seconds.width() / 2));
  return start;
}

}  // namespace spinseek
