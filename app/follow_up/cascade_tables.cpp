#include "app/follow_up/cascade_tables.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/follow_up/walk.h"
#include "app/space/matrix.h"

namespace spinseek::follow {
namespace {

constexpr double kPi = std::numbers::pi;
// These are the greatest length and the mean squared length of a phasor made of two quick sines.
constexpr double kLongestPhasor = 17400;
constexpr double kMeanSquaredPhasor = 0x1p28 * 16 / 15;
constexpr double kLargestSum = 2.0e9;
constexpr double kLargestSlope = 255;
// An axis moves little if the box is much narrower than a peak: this much mismatch is added across
// its width.
constexpr double kStageDamping = 0.1;

i32 to_word(double value, double bound) {
  return std::isnan(value) ? 0 : static_cast<i32>(std::llround(std::clamp(value, -bound, bound)));
}

// What a segment's photons add up to. Means go by squared weight.
struct Moments {
  double weights = 0;
  double squares = 0;
  double fourths = 0;
  AxisValues slopes{};
  double place = 0;
  double cosine = 0;  // of the orbit's phase
  double sine = 0;
};

class StageMaker {
 public:
  StageMaker(std::vector<Photon> photons, const PlannedStage& planned, Frequency spacing,
             const Axes& axes)
      : photons_(std::move(photons)), axes_(axes), walk_(lay_walk(photons_, planned, spacing)) {
    stage_.threshold = planned.threshold;
    round_weights();
    cut_legs();
    for (const WalkSegment& segment : walk_.segments) moments_.push_back(moments_of(segment));
    choose_shift();
    scale_slopes();
    weigh_pairs(planned);
  }

  void add_to(Cascade& cascade) {
    stage_.first_photon = static_cast<u32>(cascade.stage_photons.size());
    for (u32 leg = 0; leg < SS_LEGS; ++leg) {
      stage_.first_links[leg] = static_cast<u32>(cascade.links.size());
      for (std::size_t s = leg_starts_[leg]; s < leg_starts_[leg + 1]; ++s) {
        for (const u32 j : walk_.segments[s].photons) {
          cascade.stage_photons.push_back(axes_.stage_photon(photons_[j]));
          cascade.stage_photons.back().weight = static_cast<short>(photons_[j].weight);
        }
        cascade.stage_photons.back().closes = 1;
        cascade.links.push_back(link_to(s));
      }
      cascade.stage_photons.resize(stage_.first_photon + (leg + 1) * stage_.leg_photons);
    }
    cascade.stages.push_back(stage_);
  }

 private:
  // Rounds the weights to at most 255, and to less if a segment's sum would overflow.
  void round_weights() {
    double most = 0;
    for (const WalkSegment& segment : walk_.segments) {
      double sum = 0;
      for (const u32 j : segment.photons) sum += photons_[j].weight;
      most = std::max(most, sum);
    }
    const double room = kLargestSum / kLongestPhasor - kMaxStagePhotons / 2.0;
    const double scale = std::min(255.0 / SS_MAX_WEIGHT, room / std::max(most, 1.0));
    for (Photon& photon : photons_) photon.weight = to_word(photon.weight * scale, 255);
    walk_.paired_twice *= scale * scale * scale * scale;
  }

  void cut_legs() {
    std::size_t all = 0;
    for (const WalkSegment& segment : walk_.segments) all += segment.photons.size();
    std::size_t s = 0;
    std::size_t passed = 0;
    for (u32 leg = 0; leg < SS_LEGS; ++leg) {
      const std::size_t start = passed;
      if (s < walk_.segments.size()) walk_.segments[s].joined = false;
      while (passed < all * (leg + 1) / SS_LEGS) passed += walk_.segments[s++].photons.size();
      leg_starts_[leg + 1] = s;
      const auto tiles = static_cast<u32>((passed - start + SS_TILE_PHOTONS - 1) / SS_TILE_PHOTONS);
      stage_.leg_photons = std::max(stage_.leg_photons, tiles * SS_TILE_PHOTONS);
    }
  }

  Moments moments_of(const WalkSegment& segment) const {
    Moments sums;
    for (const u32 j : segment.photons) {
      const Photon& photon = photons_[j];
      const double square = photon.weight * photon.weight;
      const AxisValues slopes = axes_.slopes(photon);
      const Turns orbit = axes_.orbit_phase(photon);
      sums.weights += photon.weight;
      sums.squares += square;
      sums.fourths += square * square;
      for (std::size_t a = 0; a < SS_SMOOTH_AXES; ++a) sums.slopes[a] += square * slopes[a];
      sums.place += square * axes_.place(photon);
      sums.cosine += square * fixed_cosine(orbit, 30) * 0x1p-30;
      sums.sine += square * fixed_sine(orbit, 30) * 0x1p-30;
    }
    const double each = sums.squares > 0 ? 1 / sums.squares : 0;
    for (double& slope : sums.slopes) slope *= each;
    for (double* mean : {&sums.place, &sums.cosine, &sums.sine}) *mean *= each;
    return sums;
  }

  bool joined(std::size_t s) const {
    return walk_.segments[s].joined && moments_[s].squares > 0 && moments_[s - 1].squares > 0;
  }

  // Chooses the least shift at which no total overflows, even if all photons are in phase.
  void choose_shift() {
    const auto largest_score = [&] {
      const auto length = [&](std::size_t s) {
        return std::ldexp(moments_[s].weights * kLongestPhasor, -static_cast<int>(stage_.shift)) +
               16;
      };
      double sum = 0;
      for (std::size_t s = 0; s < moments_.size(); ++s) {
        sum += length(s) * (length(s) + (joined(s) ? 2 * length(s - 1) : 0));
      }
      return sum;
    };
    stage_.shift = 8;
    while (largest_score() > kLargestSum) ++stage_.shift;
  }

  double slope_to(std::size_t s, std::size_t axis) const {
    return joined(s) ? moments_[s].slopes[axis] - moments_[s - 1].slopes[axis] : 0;
  }

  void scale_slopes() {
    turns_per_count_.fill(0x1p-8);
    for (std::size_t a = 0; a < SS_SMOOTH_AXES; ++a) {
      double largest = 0;
      for (std::size_t s = 0; s < moments_.size(); ++s) {
        largest = std::max(largest, std::abs(slope_to(s, a)));
      }
      turns_per_count_[a] = 256 * largest / kLargestSlope;
    }
  }

  Link link_to(std::size_t s) const {
    Link link{};
    for (std::size_t a = 0; a < SS_SMOOTH_AXES; ++a) {
      if (turns_per_count_[a] > 0) {
        link.slopes[a] = to_word(256 * slope_to(s, a) / turns_per_count_[a], kLargestSlope);
      }
    }
    link.place = to_word(128 * moments_[s].place, 128);
    link.place_before = joined(s) ? to_word(128 * moments_[s - 1].place, 128) : 0;
    link.joined = joined(s) ? -1 : 0;
    return link;
  }

  // The mean over orbital phase, for the pairs between two segments, which have this weight.
  static void add_orbit(Matrix& sums, const Moments& a, const Moments& b, double weight) {
    const double alike = a.cosine * b.cosine + a.sine * b.sine;
    weight *= 0x1p-16;
    sums(SS_AXIS_SINE, SS_AXIS_SINE) += weight * (1 - alike);
    sums(SS_AXIS_COSINE, SS_AXIS_COSINE) += weight * (1 - alike);
    sums(SS_AXIS_DRIFT, SS_AXIS_COSINE) += weight * (1 - alike) * (a.place + b.place) / 2;
    sums(SS_AXIS_COSINE, SS_AXIS_DRIFT) = sums(SS_AXIS_DRIFT, SS_AXIS_COSINE);
    sums(SS_AXIS_DRIFT, SS_AXIS_DRIFT) +=
        weight * ((a.place * a.place + b.place * b.place) / 2 - a.place * b.place * alike);
  }

  // Finds the score's mean and spread in noise, and the metric.
  void weigh_pairs(const PlannedStage& planned) {
    double squares = 0;
    double pairs = 0;  // the sum of (w_j w_k)² over ordered pairs
    Matrix sums(SS_AXES);
    for (std::size_t s = 0; s < moments_.size(); ++s) {
      const Moments& own = moments_[s];
      squares += own.squares;
      pairs += own.squares * own.squares - own.fourths;
      add_orbit(sums, own, own, own.squares * own.squares);
      if (!joined(s)) continue;
      const double weight = 2 * own.squares * moments_[s - 1].squares;
      pairs += weight;
      add_orbit(sums, own, moments_[s - 1], weight);
      for (std::size_t a = 0; a < SS_SMOOTH_AXES; ++a) {
        for (std::size_t b = 0; b < SS_SMOOTH_AXES; ++b) {
          sums(a, b) += weight * slope_to(s, a) * slope_to(s, b);
        }
      }
    }
    if (!(pairs > 0)) return;  // every score is then 0
    const double per_square = std::ldexp(kMeanSquaredPhasor, -2 * static_cast<int>(stage_.shift));
    const double levels_per_count =
        SS_LEVELS_PER_SIGMA / (per_square * std::sqrt(pairs + 2 * walk_.paired_twice));
    // Rounding a segment's two sums adds 1/12 to the square of each.
    stage_.noise_mean =
        to_word(per_square * squares + static_cast<double>(moments_.size()) / 6, kLargestSum);
    stage_.levels = to_word(0x1p32 * levels_per_count, 0x1p30);
    invert(sums.times(2 * kPi * kPi / pairs), levels_per_count, planned.comb_width != 0);
  }

  void invert(Matrix metric, double levels_per_count, bool has_comb) {
    std::vector<std::size_t> free;
    for (std::size_t a = 0; a < SS_AXES; ++a) {
      const double width = axes_.widths()[a];
      if (!(width > 0 && metric(a, a) > 0) || (a == SS_AXIS_SIDEBAND && !has_comb)) continue;
      free.push_back(a);
      metric(a, a) += kStageDamping / (width * width) + 1e-4 * metric(a, a);
    }
    // Its columns are steps of unit mismatch, at right angles to each other.
    const Matrix steps = lower_inverse(reverse_cholesky(metric.picked(free)));
    for (std::size_t row = 0; row < free.size(); ++row) {
      const std::size_t a = free[row];
      const double per_count = 4 * kPi * turns_per_count_[a] * levels_per_count;
      for (std::size_t column = 0; column <= row; ++column) {
        stage_.moves[a][column] = to_word(0x1p8 * steps(row, column), 0x1p30);
        stage_.whiten[column][a] = to_word(0x1p24 * steps(row, column) * per_count, 0x1p28);
      }
    }
  }

  std::vector<Photon> photons_;
  const Axes& axes_;
  Walk walk_;
  Stage stage_{};
  std::array<std::size_t, SS_LEGS + 1> leg_starts_{};  // in segments
  std::vector<Moments> moments_;
  AxisValues turns_per_count_{};  // of each axis's gradient
};

}  // namespace

std::shared_ptr<const Cascade> make_cascade(const PreparedUnit& unit) {
  const PlannedCascade& planned = unit.planned;
  if (planned.stages.empty()) return nullptr;
  auto cascade = std::make_shared<Cascade>();
  cascade->frame = unit.axes.frame();
  cascade->orbits = unit.search.box[kFb].high > 0;
  cascade->entry = planned.entry;
  cascade->bright = planned.bright;
  cascade->photons_per_cell = planned.photons_per_cell;
  cascade->kept = unit.followed;
  for (const PlannedStage& stage : planned.stages) {
    std::vector<Photon> taken;
    std::ranges::copy_if(unit.photons, std::back_inserter(taken),
                         [&](const Photon& photon) { return photon.weight >= stage.least_weight; });
    StageMaker(std::move(taken), stage, unit.workload.comb.spacing, unit.axes).add_to(*cascade);
  }
  cascade->links.resize(cascade->links.size() + SS_TILE_PHOTONS);
  return cascade;
}

}  // namespace spinseek::follow
