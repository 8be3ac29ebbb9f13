#include "app/statistics/find_structure.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <random>

#include "app/statistics/light_curve.h"
#include "kernels/backend/units.h"
#include "kernels/common/follow.h"

namespace spinseek {
namespace {

constexpr int kHighestOctave = 19;
constexpr double kNegligibleBound = 0.3;
// Bins of so many turns hide a pulsar's own pulses.
constexpr double kTurnsPerBin = 8;

// Returns how far a gap may be from a multiple of the clock's step. A clock is far more exact than
// a narrow pulse, except that the observer's Doppler shift stretches a short gap.
double slack_of(double gap, double step) {
  const double drift = gap < 300 * step ? 1.3e-4 : 1e-9;
  return std::min(2e-6 + 0.002 * step + drift * gap, 0.05 * step);
}

// Returns the longest step of which nearly all gaps between photons are multiples, or 0.
double step_of(std::vector<double> gaps) {
  constexpr double kShortestStep = 5e-5;
  constexpr std::size_t kFewestGaps = 16;
  constexpr std::size_t kGapsTried = 400;
  constexpr int kMostSteps = 1 << 18;  // in the shortest gap
  std::erase_if(gaps, [](double gap) { return gap < 1e-6; });
  if (gaps.size() < kFewestGaps) return 0;
  std::ranges::sort(gaps);
  const std::size_t stride = gaps.size() / kGapsTried + 1;
  for (int steps = 1; steps <= kMostSteps && gaps.front() / steps >= kShortestStep; ++steps) {
    double step = gaps.front() / steps;
    std::size_t tried = 0;
    std::size_t missed = 0;
    for (std::size_t i = 1; i < gaps.size() && 8 * missed <= tried;
         i += std::min(i, stride), ++tried) {
      if (std::abs(std::remainder(gaps[i], step)) > slack_of(gaps[i], step)) {
        ++missed;
      } else {
        step = gaps[i] / std::round(gaps[i] / step);
      }
    }
    if (8 * missed <= tried) return step;
  }
  return 0;
}

// The clock may have been the detector's, or have rounded times at the barycentre.
double clock_step(const PhotonList& list, std::span<const Photon> photons) {
  std::vector<double> detected;
  std::vector<double> arrived;
  for (std::size_t j = 1; j < photons.size(); ++j) {
    detected.push_back(list.photons[j].detection.time - list.photons[j - 1].detection.time);
    arrived.push_back(to_seconds(photons[j].arrival - photons[j - 1].arrival));
  }
  const double step = step_of(std::move(detected));
  return list.frame == TimeFrame::barycentre ? std::max(step, step_of(std::move(arrived))) : step;
}

// Bounds |Σ w exp(iωt)|, summed in squares over the harmonics. A step in the rate gives at most its
// height over ω. A peak that is shorter than `brief` may have all its photons in phase.
double most_amplitude(std::span<const RateBlock> blocks, double hertz, double brief) {
  double in_phase = 0;
  double steps = 0;
  double rate = 0;
  for (const RateBlock& block : blocks) {
    if (block.seconds() <= brief && block.rate() > rate) {
      in_phase += block.weight - rate * block.seconds();
    } else {
      steps += std::abs(block.rate() - rate);
      rate = block.rate();
    }
  }
  double squares = 0;
  for (u32 harmonic = 1; harmonic <= SS_MAX_HARMONICS; ++harmonic) {
    squares += std::pow(in_phase + (steps + rate) / (kRadiansPerTurn * hertz * harmonic), 2);
  }
  return std::sqrt(squares);
}

// A bright pulsar's peaks recur at one spacing, and bursts do not.
bool peaks_recur(std::span<const RateBlock> blocks) {
  constexpr double kAlike = 1.25;
  // At random times, these shares of the gaps to the next, second and third peak are so alike.
  constexpr std::array kByChance{0.09, 0.13, 0.16};
  std::vector<double> peaks;
  for (std::size_t i = 1; i + 1 < blocks.size(); ++i) {
    if (blocks[i].rate() > std::max(blocks[i - 1].rate(), blocks[i + 1].rate())) {
      peaks.push_back((blocks[i].start + blocks[i].end) / 2);
    }
  }
  for (std::size_t lag = 1; lag <= kByChance.size(); ++lag) {
    std::vector<double> gaps;
    for (std::size_t i = lag; i < peaks.size(); ++i) gaps.push_back(peaks[i] - peaks[i - lag]);
    std::ranges::sort(gaps);
    const double expected = kByChance[lag - 1] * static_cast<double>(gaps.size());
    const auto enough = static_cast<std::size_t>(expected + 5 * std::sqrt(expected)) + 2;
    for (std::size_t i = enough; i < gaps.size(); ++i) {
      if (gaps[i] < kAlike * gaps[i - enough]) return true;
    }
  }
  return false;
}

std::vector<double> bounds_of(std::span<const Photon> photons, std::span<const RateBlock> finest) {
  double weights = 0;
  double squares = 0;
  for (const Photon& photon : photons) {
    weights += photon.weight;
    squares += std::pow(photon.weight, 2);
  }
  const double per_weight = std::sqrt(2 / squares);
  // Below this frequency the data hold too few pulses for them to pass for changes of the rate.
  const double least_hertz = 4 * kTurnsPerBin / finest.back().end;
  const double most = weights * per_weight * std::sqrt(SS_MAX_HARMONICS);
  const bool may_be_pulses = peaks_recur(finest);
  std::vector<double> bounds;
  for (int octave = TimeStructure::kLowestOctave; octave <= kHighestOctave; ++octave) {
    const double hertz = std::ldexp(1, octave);
    double bound = per_weight * most_amplitude(finest, hertz, 1 / (kRadiansPerTurn * hertz));
    if (bound > kNegligibleBound && hertz > least_hertz && may_be_pulses) {
      const double bin = kTurnsPerBin / hertz;
      bound =
          std::min(bound, per_weight * most_amplitude(rate_blocks(photons, bin), hertz, 2 * bin));
    }
    bounds.push_back(std::min(bound, most));
  }
  return bounds;
}

// Gaps copy a signal to the side peaks of the rate's spectrum. Returns those, the strongest first.
std::vector<double> aliases_of(std::span<const RateBlock> blocks, const TimeStructure& structure) {
  constexpr double kLeastHeight = 0.35;
  constexpr std::size_t kMostAliases = 48;
  constexpr std::size_t kMostTerms = 1 << 22;
  const auto amplitude = [&](double hertz) {
    std::complex<double> sum;
    for (const RateBlock& block : blocks) {
      const double x = kRadiansPerTurn / 2 * hertz * block.seconds();
      sum += std::polar(block.weight, kRadiansPerTurn / 2 * hertz * (block.start + block.end)) *
             (x > 0 ? std::sin(x) / x : 1);
    }
    return std::abs(sum);
  };
  const double step = 1 / (6 * blocks.back().end);
  const double whole = amplitude(0);
  std::vector<std::pair<double, double>> peaks;  // height and frequency
  std::array<double, 3> last{1, 1, 1};
  for (std::size_t i = 1; i * blocks.size() < kMostTerms; ++i) {
    const double hertz = step * static_cast<double>(i);
    if (structure.leak(hertz) < kLeastHeight) break;
    last = {last[1], last[2], amplitude(hertz) / whole};
    if (last[1] > std::max({last[0], last[2], kLeastHeight})) {
      const double beyond = (last[2] - last[0]) / (2 * (2 * last[1] - last[0] - last[2]));
      peaks.emplace_back(last[1], hertz + step * (beyond - 1));
    }
  }
  std::ranges::sort(peaks, std::greater());
  std::vector<double> aliases(std::min(peaks.size(), kMostAliases));
  for (std::size_t i = 0; i < aliases.size(); ++i) aliases[i] = peaks[i].second;
  return aliases;
}

TimeStructure without_aliases(const PhotonList& list, std::span<const Photon> photons,
                              std::span<const RateBlock> blocks) {
  const double step = clock_step(list, photons);
  return {step, bounds_of(photons, blocks), {}, flicker_of(photons, blocks, step, kHighestOctave)};
}

}  // namespace

TimeStructure find_structure(const PhotonList& list, std::span<const Photon> photons) {
  const std::vector<RateBlock> blocks = rate_blocks(photons, 0);
  TimeStructure structure = without_aliases(list, photons, blocks);
  structure.aliases = aliases_of(blocks, structure);
  return structure;
}

// A long list is thinned by `stride`, and what the sample shows is scaled back up.
TimeStructure find_structure(const PhotonList& list, const Folded& folded) {
  const std::size_t stride = (folded.weights.size() - 1) / SS_MAX_FOLLOW_PHOTONS + 1;
  const double largest = std::ranges::max(folded.weights);
  const auto [first, last] = std::ranges::minmax(folded.emitted_seconds);
  // Ticks hold 68 years, so the middle of a longer list must stand for the rest.
  constexpr double kFarthestSeconds = 1e9;
  std::mt19937 engine;  // unseeded, since a result must repeat
  std::vector<Photon> photons;
  for (std::size_t j = 0; j < folded.weights.size(); ++j) {
    const double seconds = folded.emitted_seconds[j] - (first + last) / 2;
    if (engine() % stride != 0 || std::abs(seconds) > kFarthestSeconds) continue;
    photons.push_back({to_ticks(seconds), 0, 0, 0,
                       static_cast<u32>(std::ceil(folded.weights[j] / largest * SS_MAX_WEIGHT))});
  }
  if (std::ranges::none_of(photons, [](const Photon& photon) { return photon.weight > 0; }))
    return {};
  std::ranges::stable_sort(photons, arrives_earlier);
  TimeStructure structure = without_aliases(list, photons, rate_blocks(photons, 0));
  for (double& bound : structure.bounds) bound *= std::sqrt(stride);
  for (double& power : structure.flicker) power *= static_cast<double>(stride);
  return structure;
}

}  // namespace spinseek
