// The follow-up's statistics, with their slopes, over all photons. They give the same bits on every
// machine: phases and sines are integers, and sums go in a fixed order.
#pragma once

#include <span>
#include <vector>

#include "app/space/metric.h"

namespace spinseek::v2 {

// Near its top, a score falls by `curvature` for each unit of the metric's mismatch.
struct Reading {
  double score = 0;
  Parameters gradient{};
  double height = 0;     // the score without what H subtracts
  double curvature = 0;  // over the height where higher harmonics count
};

class Statistic {
 public:
  // S, over pairs within about half of this window. The photons must outlive it.
  static Statistic semicoherent(std::span<const Photon> photons, Ticks window);
  // H, up to this harmonic.
  static Statistic coherent(std::span<const Photon> photons, u32 harmonics);

  Reading read(const Parameters& at) const;
  Matrix metric(const Parameters& at) const { return sample_.metric(at); }
  // Noise seldom reaches this.
  double clear_score() const;

 private:
  struct Segment {
    u32 end = 0;              // of its photons
    u32 first_neighbour = 0;  // among the segments
    u32 end_neighbour = 0;
  };

  Statistic(std::span<const Photon> photons, Ticks window, u32 harmonics);
  void cut_segments(Ticks window);

  // These give each photon's pull: the score's slope with its phase, in turns.
  Reading read_s(std::span<const Turns> phases, std::vector<double>& pulls) const;
  Reading read_h(std::span<const Turns> phases, std::vector<double>& pulls) const;

  std::span<const Photon> photons_;
  u32 harmonics_;  // 0 for S
  PairSample sample_;
  std::vector<Segment> segments_;
  double squares_ = 0;  // of the weights
  double spread_ = 1;   // of S's sum in noise
};

}  // namespace spinseek::v2
