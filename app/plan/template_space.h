// The sky positions and orbits of a search, in patches over which one metric holds well enough.
#pragma once

#include <vector>

#include "app/plan/lattice.h"
#include "app/plan/request.h"
#include "app/space/metric.h"

namespace spinseek {

struct Patch {
  Box box{};
  std::vector<std::size_t> free;  // the Parameters that it spans
  Matrix metric;                  // over those, in widths of the box, for a signal at 1 Hz

  Lattice lattice(double hertz, double mismatch) const {
    return {metric.times(hertz * hertz), mismatch};
  }
};

// In patches, east and north are turned onto the metric's own axes, which keeps the grid over a
// circle small where the metric is long and thin, as it is near the ecliptic.
class TemplateSpace {
 public:
  TemplateSpace(const SearchRequest& request, const PairSample& sample);

  const std::vector<Patch>& patches() const { return patches_; }
  const BankFile* bank_file() const { return bank_file_.get(); }

  // Whether some of the box is not wanted, and whether any that is lies within `reach` of `at`.
  bool has_cuts() const { return sky_radius_ > 0 || max_companion_; }
  bool wanted(const Parameters& at, const Parameters& reach) const;

  // A place in a patch, with true east and north.
  Parameters unturned(Parameters at) const;

  // Mismatch per (Hz/s)².
  double f1_metric() const { return f1_metric_; }
  // How far from its true frequency a signal's peak may be on the nearest f1 step and template.
  double frequency_shift(double hertz, double f1_width, double mismatch) const;

 private:
  Matrix turned(const Matrix& metric) const;
  Patch patch_over(const Box& box, const PairSample& sample) const;
  void split(const PairSample& sample, double hertz, double mismatch);

  std::shared_ptr<const BankFile> bank_file_;
  double sky_radius_;
  std::optional<double> max_companion_;
  bool frequency_is_free_;
  double sky_angle_ = 0;
  Matrix whole_metric_;
  Patch whole_;
  double f1_metric_ = 0;
  std::vector<Patch> patches_;
};

// One metric for a whole box, at 1 Hz: the mean, stretched to the largest in each parameter.
Matrix bounding_metric(const Box& box, const PairSample& sample);

// For an edge-on orbit about a pulsar of 1.4 solar masses.
double largest_axis(double companion_solar_masses, double orbit_hertz);

}  // namespace spinseek
