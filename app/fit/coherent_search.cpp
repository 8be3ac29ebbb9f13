#include "app/fit/coherent_search.h"

#include <algorithm>
#include <bit>

#include "app/fit/prior_grid.h"
#include "app/fit/unit_photons.h"
#include "app/photons/statistics.h"
#include "base/stop_point.h"

namespace spinseek {
namespace {

using Phasor = std::complex<float>;

// A step of the grid changes the highest harmonic's phase by this rms.
constexpr double kScanStepTurns = 0.32;
constexpr double kUnitTurns = 0.1;  // main_axes() then leaves out under 0.006 turns rms
constexpr std::size_t kClimbed = 12;
constexpr double kMostScanBins = 1 << 22;
constexpr double kMostRows = 4e6;

// One FFT scans the longest axis. It is repeated for each point of the other axes, called a row.
struct ScanGrid {
  int harmonics = 1;
  double radius = 0;  // in σ
  VectorXd steps{};   // in σ, along each axis
  int reach = 0;      // in steps along the first axis
  std::size_t bins = 0;
  MatrixXd rows{};
};

std::optional<ScanGrid> grid_for(const VectorXd& rms_turns, int harmonics, double photons,
                                 double seconds) {
  ScanGrid grid{harmonics};
  grid.steps = kScanStepTurns / harmonics / rms_turns.array();
  // This radius holds over 99% of a Gaussian in up to six dimensions.
  grid.radius =
      2.75 + 0.25 * static_cast<double>(std::max<Index>((grid.steps.array() < 4).count(), 1));
  const double wanted = 5 * harmonics * (grid.radius / grid.steps[0] + 1);
  if (!(wanted < kMostScanBins)) return std::nullopt;
  grid.reach = static_cast<int>(grid.radius / grid.steps[0]);
  grid.bins = std::bit_ceil(static_cast<std::size_t>(std::max(wanted, 16.0)));
  // These nanoseconds were measured on one core of a 2023 server.
  const auto bins = static_cast<double>(grid.bins);
  const double row_ns = photons * (3 + 1.5 * harmonics) + 1.5 * harmonics * bins * std::log2(bins);
  grid.rows = points_in_ball(grid.steps.tail(grid.steps.size() - 1), grid.radius,
                             std::min(1e9 * seconds / row_ns, kMostRows));
  return grid.rows.cols() > 0 ? std::optional(grid) : std::nullopt;
}

struct Cell {
  double h = 0;
  VectorXd at;  // in σ along each axis
};

// Returns the best peaks along the rows, by a binned H = max over m of Z² − 4(m − 1).
std::vector<Cell> scan(const ScanGrid& grid, const VectorXd& turns, const VectorXd& weights,
                       const MatrixXd& shapes) {
  constexpr int kTableBits = 10;
  std::vector<Phasor> table(1 << kTableBits);
  for (std::size_t i = 0; i < table.size(); ++i) {
    table[i] =
        Phasor(std::polar(1.0, -kRadiansPerTurn * static_cast<double>(i) / (1 << kTableBits)));
  }
  const Eigen::VectorXf scaled = (weights * std::sqrt(2 / weights.squaredNorm())).cast<float>();

  BinnedSpectrum spectrum(shapes.col(0) * grid.steps[0], grid.bins);
  std::vector<float> sums(2 * grid.reach + 1);
  std::vector<float> highest(sums.size());
  std::vector<Cell> best;
  for (Index row = 0; row < grid.rows.cols(); ++row) {
    stop_point();
    const std::vector<std::uint32_t> phases =
        wrapped(turns + shapes.rightCols(grid.rows.rows()) * grid.rows.col(row));
    std::ranges::fill(sums, 4);
    for (int harmonic = 1; harmonic <= grid.harmonics; ++harmonic) {
      spectrum.transform(
          [&](Index j) { return scaled[j] * table[(phases[j] * harmonic) >> (32 - kTableBits)]; });
      for (int step = -grid.reach; step <= grid.reach; ++step) {
        const float h = sums[step + grid.reach] += spectrum.power(step * harmonic) - 4;
        highest[step + grid.reach] = harmonic == 1 ? h : std::max(highest[step + grid.reach], h);
      }
    }
    for (std::size_t i = 0; i < highest.size(); ++i) {
      if (best.size() == kClimbed && highest[i] <= best.back().h) continue;
      if ((i > 0 && highest[i - 1] > highest[i]) ||
          (i + 1 < highest.size() && highest[i + 1] > highest[i])) {
        continue;
      }
      Cell cell{highest[i], VectorXd(grid.steps.size())};
      cell.at[0] = (static_cast<double>(i) - grid.reach) * grid.steps[0];
      cell.at.tail(grid.rows.rows()) = grid.rows.col(row);
      best.insert(std::ranges::upper_bound(best, cell.h, std::greater(), &Cell::h), cell);
      if (best.size() > kClimbed) best.pop_back();
    }
  }
  return best;
}

// The best cells climb in the exact H, on a lattice of half the grid's step and the same bounds.
bool is_inside(const ScanGrid& grid, const VectorXd& at) {
  const double radius = grid.radius * (1 + 1e-9);
  return std::abs(at[0]) <= radius && at.tail(at.size() - 1).norm() <= radius;
}

// Counts that lattice's points along the axes up to `axis`, within the squared radius `room`.
double half_steps_in_ball(const ScanGrid& grid, Index axis, double room) {
  if (axis == 0) return 2 * std::floor(2 * grid.radius / grid.steps[0]) + 1;
  const double step = grid.steps[axis] / 2;
  const auto reach = static_cast<int>(std::sqrt(std::max(room, 0.0)) / step);
  if (axis == 1) return (2 * reach + 1) * half_steps_in_ball(grid, 0, 0);
  double count = 0;
  for (int i = 0; i <= reach; ++i) {
    count += (i == 0 ? 1 : 2) * half_steps_in_ball(grid, axis - 1, room - i * step * i * step);
  }
  return count;
}

Cell climbed(Cell cell, const ScanGrid& grid, const Folded& folded, const MatrixXd& shapes,
             double share_of_step) {
  const auto h_at = [&](const VectorXd& at) {
    return h_test(span_of(vector_of(folded.phase_turns) + shapes * at), folded.weights).h;
  };
  cell.h = h_at(cell.at);
  for (bool better = true; better;) {
    stop_point();
    better = false;
    for (Index axis = 0; axis < cell.at.size(); ++axis) {
      for (const double move : {share_of_step, -share_of_step}) {
        Cell next = cell;
        next.at[axis] += move * grid.steps[axis];
        if (!is_inside(grid, next.at)) continue;
        next.h = h_at(next.at);
        if (!(next.h > cell.h + 1e-6)) continue;
        cell = std::move(next);
        better = true;
        break;
      }
    }
  }
  return cell;
}

}  // namespace

std::optional<CoherentPeak> coherent_search(const Folded& folded,
                                            const std::vector<std::vector<double>>& shifts,
                                            double seconds, Climb climb) {
  const VectorXd weights = vector_of(folded.weights);
  const VectorXd shares = weights.cwiseAbs2() / weights.squaredNorm();
  MatrixXd slopes(weights.size(), shifts.size());
  for (Index i = 0; i < slopes.cols(); ++i) {
    slopes.col(i) = vector_of(shifts[i]);
    slopes.col(i).array() -= slopes.col(i).dot(shares);  // a constant only rotates the pulse
  }
  const auto [axes, squares] = main_axes(shares.cwiseSqrt().asDiagonal() * slopes / kUnitTurns);
  if (squares.size() == 0) {
    return CoherentPeak{std::vector<double>(shifts.size()),
                        h_test(folded.phase_turns, folded.weights).h};
  }
  const MatrixXd shapes = slopes * axes;
  const std::vector<std::size_t> heavy = heaviest(folded.weights, 0.93, 1 << 16);

  for (const int harmonics : {5, 3, 2, 1}) {
    // Harmonics beyond the third add little, so they get a small part of the time.
    const std::optional<ScanGrid> grid =
        grid_for(kUnitTurns * squares.cwiseSqrt(), harmonics, static_cast<double>(heavy.size()),
                 seconds / (harmonics > 3 ? 20 : 1));
    if (!grid) continue;
    const VectorXd turns = vector_of(folded.phase_turns);
    Cell best{-1, {}};
    for (const Cell& cell : scan(*grid, turns(heavy), weights(heavy), shapes(heavy, Eigen::all))) {
      if (cell.h < best.h / 2) break;
      Cell top = climbed(cell, *grid, folded, shapes, 0.5);
      for (double share = 0.25; climb == Climb::to_the_top && share > 0.02; share /= 2)
        top = climbed(top, *grid, folded, shapes, share);
      if (top.h > best.h) best = std::move(top);
    }
    const VectorXd sigmas = axes * best.at;
    return CoherentPeak{{sigmas.begin(), sigmas.end()},
                        best.h,
                        half_steps_in_ball(*grid, squares.size() - 1, grid->radius * grid->radius),
                        harmonics,
                        grid->radius};
  }
  return std::nullopt;
}

}  // namespace spinseek
