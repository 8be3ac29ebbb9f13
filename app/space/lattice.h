// An A_n* lattice, the thinnest known covering in up to five dimensions, cut to a box. Every row
// holds the same number of points, so any point follows from its number and none need be stored.
// It gives the same bits on every machine.
#pragma once

#include <vector>

#include "app/space/matrix.h"
#include "kernels/common/portable.h"

namespace spinseek {

// The box runs from -1/2 to 1/2 in each coordinate. Points may lie a little outside it.
class Lattice {
 public:
  // Directions in which the box is thin get one point, which leaves more mismatch for the others.
  // A snug lattice is then squeezed until its rows just span the box, which lowers the mismatch.
  Lattice(const Matrix& metric, double mismatch, bool snug);

  // A whole number, which may be too large for point().
  double size() const { return size_; }
  std::vector<double> point(u64 index) const;

  // About how far, in each coordinate, the places that a point covers lie from it.
  std::vector<double> reach() const;
  double mean_mismatch() const { return mean_mismatch_; }

 private:
  void flatten(std::size_t flat, double mismatch);

  bool snug_;
  // All else is in this order of the coordinates: the thinnest first.
  std::vector<std::size_t> order_;
  Matrix root_;     // from coordinates to a space where distance squared is mismatch
  Matrix inverse_;  // and back
  std::size_t flat_ = 0;
  Matrix generator_;  // in that space, for the coordinates from `flat_` on
  std::vector<double> half_cell_;
  std::vector<double> counts_;
  double size_ = 1;
  double mean_mismatch_ = 0;
};

}  // namespace spinseek
