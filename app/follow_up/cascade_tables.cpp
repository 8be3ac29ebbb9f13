#include "app/follow_up/cascade_tables.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "app/follow_up/segment_moments.h"
#include "base/parallel.h"
#include "kernels/backend/units.h"

namespace spinseek::follow {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kLargestSum = 2.0e9;
constexpr double kLargestTable = 0x1p29;
// With no more than this root of its squared weights, a segment's packed sum wraps only if its
// power is over 60.
constexpr double kHeaviestSegment = 256;
constexpr double kHeaviestPhoton = 255;
// Each leg after the first breaks a link. A GPU sums the legs side by side, so a stage gets a few
// even if they are short. More help only where a template has few candidates, so they must be long.
constexpr std::size_t kFewLegs = 8;
constexpr std::size_t kFewestSegmentsInLeg = 8;
constexpr std::size_t kAmpleSegmentsInLeg = 48;
// A segment that spans over this share of an orbit does not act as one photon.
constexpr double kLongestUntilted = 0.2;
// An axis moves little if the box is much narrower than a peak: this much mismatch is added across
// its width.
constexpr double kStageDamping = 0.1;
// A candidate moves so far for each unit of its slope over its height. A half would reach the top
// of a parabola, but links show only part of the slope.
constexpr double kStride = 0.75;

i32 to_word(double value, double bound) {
  return std::isnan(value) ? 0 : static_cast<i32>(std::llround(std::clamp(value, -bound, bound)));
}

double mean_squared_phasor() {
  double sum = 0;
  for (const Packed phasor : phasor_table()) {
    const i32 real = unpacked(phasor, 0).real;
    sum += 2 * real * real;
  }
  return sum / SS_PHASORS;
}

// The photons that any stage takes, and what all stages need of them.
struct TakenPhotons {
  TakenPhotons(const PreparedUnit& unit, u32 least_weight) {
    const StageDesign& design = unit.axes.design();
    const Range fb = unit.search.box[kFb];
    const double spread = fb.width() / std::sqrt(12.0);
    orbits = {fb.middle() - spread};
    if (spread > 0) orbits.push_back(fb.middle() + spread);
    gradients.resize(orbits.size());
    for (const Photon& photon : unit.photons) {
      if (photon.weight < least_weight) continue;
      photons.push_back(photon);
      tables.push_back(unit.axes.tables(photon));
      for (std::size_t i = 0; i < orbits.size(); ++i) {
        gradients[i].push_back(gradient_at(design, tables.back(), orbits[i], photon.arrival));
      }
    }
  }

  std::vector<Photon> photons;
  std::vector<AxisValues> tables;
  // The metric is the mean over these frequencies, which have the spread of the box's.
  std::vector<double> orbits;
  std::vector<std::vector<Gradient>> gradients;
};

// What a segment's photons add up to, and the one photon that stands for them in links.
struct Segment {
  double weights = 0;
  double squares = 0;
  double fourths = 0;
  Ticks time = 0;
  AxisValues tables{};
};

class StageMaker {
 public:
  StageMaker(const PreparedUnit& unit, const TakenPhotons& taken, const PlannedStage& planned,
             u32 crossings)
      : unit_(unit),
        design_(unit.axes.design()),
        taken_(taken),
        spacing_(planned.comb_width != 0 ? unit.workload.comb.spacing : 0),
        photons_(taken.photons),
        walk_(lay_walk(photons_, planned, spacing_, crossings)) {
    stage_.threshold = planned.threshold;
    if (spacing_ == 0 &&
        to_seconds(segment_length(planned)) * unit.search.box[kFb].high > kLongestUntilted) {
      for (u32 a = 0; a < design_.axes; ++a)
        stage_.tilted |= design_.waves[a].multiple != 0 ? 1U << a : 0;
    }
    round_weights();
    for (const WalkSegment& segment : walk_.segments) segments_.push_back(summed(segment));
    cut_legs();
    choose_shift();
    scale_slopes();
    weigh_pairs();
  }

  void add_to(Cascade& cascade) {
    stage_.first_photon = static_cast<u32>(cascade.stage_photons.size());
    for (u32 leg = 0; leg < stage_.legs; ++leg) {
      for (std::size_t s = leg_starts_[leg]; s < leg_starts_[leg + 1]; ++s) {
        for (const u32 j : walk_.segments[s].photons) {
          cascade.stage_photons.push_back({j, photons_[j].weight, SS_SEGMENT_GOES_ON, 0});
        }
        StagePhoton& last = cascade.stage_photons.back();
        last.next =
            s + 1 < segments_.size() && joined(s + 1) ? SS_NEIGHBOUR_NEXT : SS_STRANGER_NEXT;
        last.link = static_cast<u32>(cascade.links.size());
        cascade.links.push_back(link_to(s));
      }
      cascade.stage_photons.resize(stage_.first_photon +
                                   (leg + 1) * (stage_.photons / stage_.legs));
    }
    cascade.stages.push_back(stage_);
  }

 private:
  bool joined(std::size_t s) const { return walk_.segments[s].joined; }
  bool tilted(u32 axis) const { return (stage_.tilted >> axis & 1U) != 0; }

  void round_weights() {
    double most = 1;
    for (const WalkSegment& segment : walk_.segments)
      most = std::max(most, summed(segment).squares);
    const double heaviest = std::ranges::max(photons_, {}, &Photon::weight).weight;
    const double scale =
        std::min(kHeaviestSegment / std::sqrt(most), kHeaviestPhoton / std::max(heaviest, 1.0));
    for (Photon& photon : photons_) photon.weight = to_word(photon.weight * scale, kHeaviestPhoton);
    walk_.paired_twice *= scale * scale * scale * scale;
  }

  // Means go by squared weight. In a comb, the time also has the mean orbital phase.
  Segment summed(const WalkSegment& segment) const {
    Segment sums{.time = photons_[segment.photons.front()].arrival};
    double seconds = 0;
    for (const u32 j : segment.photons) {
      const double square = static_cast<double>(photons_[j].weight) * photons_[j].weight;
      sums.weights += photons_[j].weight;
      sums.squares += square;
      sums.fourths += square * square;
      seconds += square * to_seconds(photons_[j].arrival - sums.time);
      for (u32 a = 0; a < design_.axes; ++a) sums.tables[a] += square * taken_.tables[j][a];
    }
    if (!(sums.squares > 0)) return sums;
    for (double& table : sums.tables) table /= sums.squares;
    sums.time += to_ticks(seconds / sums.squares);
    if (spacing_ != 0) {
      std::size_t sideband = 0;
      while (unit_.axes.axis_of(sideband) != kAlongSideband) ++sideband;
      const Turns early = to_turns(sums.tables[sideband]) - frequency_phase(spacing_, sums.time);
      sums.time += to_ticks(signed_turns(early) / to_hertz(spacing_));
    }
    return sums;
  }

  void cut_legs() {
    std::size_t all = 0;
    for (std::size_t s = 0; s < segments_.size(); ++s) {
      all += walk_.segments[s].photons.size();
      walk_.segments[s].joined =
          joined(s) && segments_[s].squares > 0 && segments_[s - 1].squares > 0;
    }
    const std::size_t few =
        std::clamp<std::size_t>(segments_.size() / kFewestSegmentsInLeg, 1, kFewLegs);
    stage_.legs = std::bit_floor(static_cast<u32>(
        std::clamp<std::size_t>(segments_.size() / kAmpleSegmentsInLeg, few, SS_MAX_LEGS)));
    std::size_t s = 0;
    std::size_t passed = 0;
    for (u32 leg = 0; leg < stage_.legs; ++leg) {
      const std::size_t start = passed;
      if (s < segments_.size()) walk_.segments[s].joined = false;
      while (passed < all * (leg + 1) / stage_.legs) passed += walk_.segments[s++].photons.size();
      leg_starts_[leg + 1] = s;
      const auto tiles = static_cast<u32>(((passed - start) * stage_.legs + SS_TILE_PHOTONS - 1) /
                                          SS_TILE_PHOTONS);
      stage_.photons = std::max(stage_.photons, tiles * SS_TILE_PHOTONS);
    }
  }

  // Chooses the least shift at which no total overflows, even if all photons are in phase.
  void choose_shift() {
    const auto length = [&](std::size_t s) {
      const double longest = segments_[s].weights * (SS_PHASOR_LENGTH + 1);
      return std::ldexp(std::min(longest, 0x1p15 * std::numbers::sqrt2),
                        -static_cast<int>(stage_.shift)) +
             2;
    };
    for (;; ++stage_.shift) {
      double sum = 0;
      for (std::size_t s = 0; s < segments_.size(); ++s) {
        sum += length(s) * (length(s) + (joined(s) ? 2 * length(s - 1) : 0));
      }
      if (sum < kLargestSum) return;
    }
  }

  // Scales each axis so that the steepest link has the largest slope. A wave's may be steeper at
  // the edge of the box, and is then clipped.
  void scale_slopes() {
    AxisValues squared{};
    for (std::size_t s = 0; s < segments_.size(); ++s) {
      if (!joined(s)) continue;
      for (const double hertz : taken_.orbits) {
        const auto gradient = [&](const Segment& segment) {
          return gradient_at(design_, segment.tables, hertz, segment.time);
        };
        const Gradient own = gradient(segments_[s]);
        const Gradient before = gradient(segments_[s - 1]);
        for (u32 a = 0; a < design_.axes; ++a) {
          const double real = own.real[a] - before.real[a];
          const double imaginary = own.imaginary[a] - before.imaginary[a];
          squared[a] = std::max(squared[a], real * real + imaginary * imaginary);
        }
      }
    }
    // A wave's tables are within 2^-8 turns, and a Link must hold them.
    constexpr double kFinestWave = 0x1p-8 * 0x1p16 / kLargestTable;
    for (u32 a = 0; a < design_.axes; ++a) {
      turns_per_count_[a] = tilted(a) ? 0x1p-8 : 256 * std::sqrt(squared[a]) / SS_LARGEST_SLOPE;
      if (design_.waves[a].multiple != 0)
        turns_per_count_[a] = std::max(turns_per_count_[a], kFinestWave);
    }
  }

  Link link_to(std::size_t s) const {
    Link link{};
    if (!joined(s)) return link;
    const Segment& own = segments_[s];
    const Segment& before = segments_[s - 1];
    link.time = own.time;
    link.time_before = before.time;
    for (u32 a = 0; a < design_.axes; ++a) {
      if (tilted(a) || !(turns_per_count_[a] > 0)) continue;
      const double origin = design_.waves[a].multiple == 0 ? before.tables[a] : 0;
      const double scale = 0x1p16 / turns_per_count_[a];
      link.tables[a] = to_word(scale * (own.tables[a] - origin), kLargestTable);
      link.tables_before[a] = to_word(scale * (before.tables[a] - origin), kLargestTable);
    }
    return link;
  }

  // Finds the score's mean and spread in noise, and the metric.
  void weigh_pairs() {
    double squares = 0;
    double pairs = 0;  // the sum of (w_j w_k)² over ordered pairs
    for (std::size_t s = 0; s < segments_.size(); ++s) {
      const Segment& own = segments_[s];
      squares += own.squares;
      pairs += own.squares * (own.squares + (joined(s) ? 2 * segments_[s - 1].squares : 0)) -
               own.fourths;
    }
    if (!(pairs > 0)) return;  // every score is then 0
    const double per_square =
        std::ldexp(mean_squared_phasor(), -2 * static_cast<int>(stage_.shift));
    const double levels_per_count =
        SS_LEVELS_PER_SIGMA / (per_square * std::sqrt(pairs + 2 * walk_.paired_twice));
    // Rounding a segment's two sums adds 1/12 to the square of each.
    stage_.noise_mean =
        to_word(per_square * squares + static_cast<double>(segments_.size()) / 6, kLargestSum);
    stage_.levels = to_word(0x1p32 * levels_per_count, 0x1p30);

    Matrix metric(design_.axes);
    const double scale = 2 * kPi * kPi / pairs / static_cast<double>(taken_.orbits.size());
    for (const std::vector<Gradient>& gradients : taken_.gradients) {
      const Matrix sums = sum_over_pairs(design_, walk_, photons_, gradients);
      for (u32 a = 0; a < design_.axes; ++a) {
        for (u32 b = 0; b < design_.axes; ++b) metric(a, b) += scale * sums(a, b);
      }
    }
    invert(std::move(metric), levels_per_count);
  }

  void invert(Matrix metric, double levels_per_count) {
    std::vector<std::size_t> free;
    for (u32 a = 0; a < design_.axes; ++a) {
      const double width = unit_.axes.width(a);
      const bool is_sideband = unit_.axes.axis_of(a) == kAlongSideband;
      if (!(width > 0 && metric(a, a) > 0) || (is_sideband && spacing_ == 0)) continue;
      free.push_back(a);
      metric(a, a) += kStageDamping / (width * width) + 1e-4 * metric(a, a);
    }
    // Its columns are steps of unit mismatch, at right angles to each other.
    const Matrix steps = lower_inverse(reverse_cholesky(metric.picked(free)));
    for (std::size_t row = 0; row < free.size(); ++row) {
      const std::size_t a = free[row];
      const double per_count = 4 * kPi * turns_per_count_[a] * levels_per_count;
      for (std::size_t column = 0; column <= row; ++column) {
        stage_.moves[a][column] = to_word(0x1p8 * kStride * steps(row, column), 0x1p30);
        stage_.whiten[column][a] = to_word(0x1p24 * steps(row, column) * per_count, 0x1p28);
      }
    }
  }

  const PreparedUnit& unit_;
  const StageDesign& design_;
  const TakenPhotons& taken_;
  Frequency spacing_;            // of the comb, if the stage has one
  std::vector<Photon> photons_;  // with the stage's weights
  Walk walk_;
  Stage stage_{};
  std::array<std::size_t, SS_MAX_LEGS + 1> leg_starts_{};  // in segments
  std::vector<Segment> segments_;
  AxisValues turns_per_count_{};  // of each axis's gradient
};

}  // namespace

std::shared_ptr<const Cascade> make_cascade(const PreparedUnit& unit) {
  const PlannedCascade& planned = unit.planned;
  if (planned.stages.empty()) return nullptr;
  const TakenPhotons taken(
      unit, std::ranges::min(planned.stages, {}, &PlannedStage::least_weight).least_weight);
  auto cascade = std::make_shared<Cascade>();
  cascade->entry = planned.entry;
  cascade->bright = planned.bright;
  cascade->photons_per_cell = planned.photons_per_cell;
  cascade->kept = unit.followed;
  cascade->design = unit.axes.design();
  cascade->photons = taken.photons;
  for (const AxisValues& tables : taken.tables) {
    for (u32 a = 0; a < cascade->design.axes; ++a) {
      cascade->tables.push_back(static_cast<i32>(to_turns(tables[a])));
    }
  }
  const auto make = [&](std::size_t i) {
    return StageMaker(unit, taken, planned.stages[i], stage_crossings(planned.stages[i], i));
  };
  // A maker holds a copy of the photons, so there is only one for each thread at a time.
  for (std::size_t done = 0; done < planned.stages.size(); done = cascade->stages.size()) {
    const std::size_t count =
        std::min<std::size_t>(ThreadAllowance::now(), planned.stages.size() - done);
    for (StageMaker& maker : parallel_map(count, [&](std::size_t i) { return make(done + i); }))
      maker.add_to(*cascade);
  }
  return cascade;
}

}  // namespace spinseek::follow
