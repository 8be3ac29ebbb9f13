// The follow-up's statistics, with their slopes, over all photons. They give the same bits on every
// machine: phases and sines are integers, and sums go in a fixed order.
#pragma once

#include "app/follow_up/neighbourhoods.h"
#include "app/follow_up/phase.h"
#include "app/space/matrix.h"

namespace spinseek::follow {

// Near its top, a score falls by `curvature` for each unit of the metric's mismatch.
struct Reading {
  double score = 0;
  Point gradient{};
  double height = 0;     // the score without what H subtracts
  double curvature = 0;  // over the height where higher harmonics count
};

// Returns the time from the first photon to the last.
Ticks span_of(std::span<const Photon> photons);

class Statistic {
 public:
  // Makes the statistic S, which uses the first `terms` of a point. The photons must outlive it.
  static Statistic semicoherent(std::span<const Photon> photons, Reach reach,
                                std::size_t terms = kParameterCount);
  // Makes the statistic H, up to this harmonic.
  static Statistic coherent(std::span<const Photon> photons, u32 harmonics,
                            std::size_t terms = kParameterCount);

  Reading read(const Point& at) const;
  Matrix metric(const Point& at) const;
  // Noise seldom reaches this.
  double clear_score() const { return harmonics_ == 0 ? 14 : 100; }

  // Returns -ln p, where p bounds the chance that noise reaches this S in one trial.
  double minus_ln_p(double s) const;
  // The coherent power of a steady signal that has this S.
  double power(double s) const { return s * pairs_.squares() / spread_; }
  // Roughly how far the peak of a pulse with this H stands over its mean, in squared weights.
  double contrast(double h) const;

 private:
  Statistic(std::span<const Photon> photons, Reach reach, u32 harmonics, std::size_t terms);

  // These also give the gradient of the score with respect to each photon's phase, in turns.
  Reading read_s(std::span<const Turns> phases, std::vector<double>& phase_gradients) const;
  Reading read_h(std::span<const Turns> phases, std::vector<double>& phase_gradients) const;

  std::span<const Photon> photons_;
  u32 harmonics_;  // 0 for S
  std::size_t terms_;
  Frequency spacing_;
  Neighbourhoods pairs_;
  std::vector<std::array<u32, 2>> sample_;
  double spread_;                   // of S's sum in noise
  std::vector<ByDegree> legendre_;  // at each photon, if the wander counts
};

}  // namespace spinseek::follow
