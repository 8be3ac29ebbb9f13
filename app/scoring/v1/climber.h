// Climbs to the top of one peak, a round of points at a time, so that many climbs share a job.
#pragma once

#include <span>
#include <vector>

#include "app/scoring/v1/parameters.h"
#include "app/space/matrix.h"

namespace spinseek::v1 {

// Where a climb may go. It may leave a range, but at a price, so that a value which the photons say
// little about stays near what the user asked for.
struct Freedom {
  std::vector<std::size_t> free;  // the Parameters that may change
  Box ranges{};                   // one of no width does not bind
  double price = 1;               // in the score's units, for half a range's width beyond it
};

class Climber {
 public:
  // Distances are in the metric's measure: the square of one is a mismatch.
  Climber(const Parameters& start, const Matrix& metric, Freedom freedom);

  // Each of these gives the points of one round, whose scores must then be passed to take().
  // Hops and a scatter look for a higher peak; a cross measures the slope and curvature of this
  // one.
  const std::vector<Parameters>& hops(std::vector<Parameters> places);
  const std::vector<Parameters>& scatter(u32 points, double radius);
  const std::vector<Parameters>& cross(double arm);
  void take(std::span<const double> scores);

  // The best point that was scored, and its score.
  const Parameters& best() const { return best_; }
  double score() const { return best_score_; }
  // Where the top should be.
  const Parameters& guess() const { return guess_; }

 private:
  Parameters moved(const std::vector<double>& distances) const;
  double penalty(const Parameters& at) const;
  Parameters top_of_cross(const std::vector<double>& merits) const;

  Freedom freedom_;
  Matrix axes_;  // column k is the change in the free parameters for a distance of 1 along axis k
  Parameters guess_;
  Parameters best_;
  double best_score_ = 0;
  double best_merit_;  // the score less the penalty
  double arm_ = 0;     // of this round's cross; 0 in other rounds
  std::vector<Parameters> points_;
};

}  // namespace spinseek::v1
