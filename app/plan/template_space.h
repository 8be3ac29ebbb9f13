// Chooses the Tiling for a search, by the metric of its pairs.
#pragma once

#include <vector>

#include "app/plan/request.h"
#include "app/space/metric.h"
#include "app/space/tiling.h"

namespace spinseek {

class TemplateSpace {
 public:
  static constexpr std::size_t kMaxPatches = 32;

  TemplateSpace(const SearchRequest& request, const Depth& depth, const PairSample& sample,
                double span_seconds, std::size_t most_patches = kMaxPatches);

  double span_seconds() const { return span_seconds_; }
  const std::shared_ptr<const Tiling>& tiling() const { return tiling_; }

  // Mismatch per (Hz/s)².
  double f1_metric() const { return f1_metric_; }
  // What an error in F2 does, once the frequency and any range of f1 have made up for it.
  struct F2Response {
    double metric = 0;
    // They move so far for each Hz/s².
    double f0_shift = 0;
    double f1_shift = 0;
  };
  const F2Response& f2() const { return f2_; }
  // How far from its true frequency a signal's peak may be on the nearest f1 step and template.
  double frequency_shift(double hertz, double f1_width, double mismatch) const;

 private:
  Matrix turned(const Matrix& metric) const;
  Box narrowed(const Box& box) const;
  Patch patch_with(const Box& box, const Matrix& its_metric) const;
  Patch patch_over(const Box& box, const PairSample& sample) const;
  std::vector<Patch> split(const PairSample& sample, double hertz, double mismatch,
                           std::size_t most_patches) const;

  double span_seconds_;
  std::optional<double> max_companion_;
  bool frequency_is_free_;
  double sky_angle_ = 0;
  Matrix whole_metric_;
  Patch whole_;
  double f1_metric_ = 0;
  F2Response f2_;
  std::shared_ptr<const Tiling> tiling_;
};

// One metric for a whole box, at 1 Hz: the mean, stretched to the largest in each parameter.
Matrix bounding_metric(const Box& box, const PairSample& sample);

// For an edge-on orbit about a pulsar of 1.4 solar masses.
double largest_axis(double companion_solar_masses, double orbit_hertz);

}  // namespace spinseek
