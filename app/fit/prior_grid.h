// Grids over a Gaussian prior of a linear model's terms, along the axes that photons tell apart.
#pragma once

#include <bit>
#include <cstdint>
#include <unsupported/Eigen/FFT>
#include <vector>
#include "app/fit/matrices.h"

namespace spinseek {

// Returns the principal axes of these rows as orthonormal columns, and the rows' summed squares
// along each, largest first. It leaves out axes that have under 0.004 together, and any beyond 20.
std::pair<MatrixXd, VectorXd> main_axes(const MatrixXd& rows);

// Returns a lattice's points within a ball, a column each; or none if there are more than `most`.
MatrixXd points_in_ball(const VectorXd& steps, double radius, double most);

// Returns the fractions of a turn as 32-bit integers, whose sums wrap by themselves.
std::vector<std::uint32_t> wrapped(const MatrixXd& turns);

// Scans one term of the phase with a single FFT. If a unit of the term adds x_j turns to photon j,
// the power at k units is |Σ z_j exp(−2πi k x_j)|², and binning x_j makes that a Fourier transform.
class BinnedSpectrum {
 public:
  // `turns_per_unit` holds each x_j. The number of bins must be a power of two.
  BinnedSpectrum(const VectorXd& turns_per_unit, std::size_t bins)
      : bin_of_(wrapped(turns_per_unit)), series_(bins) {
    for (std::uint32_t& bin : bin_of_) bin >>= 32 - std::countr_zero(bins);
  }

  // `phasor(j)` returns z_j.
  void transform(const auto& phasor) {
    std::ranges::fill(series_, 0);
    for (Index j = 0; j < std::ssize(bin_of_); ++j) series_[bin_of_[j]] += phasor(j);
    fft_.fwd(spectrum_, series_);
  }

  float power(int k) const {
    return std::norm(spectrum_[static_cast<std::size_t>(k) & (series_.size() - 1)]);
  }

 private:
  std::vector<std::uint32_t> bin_of_;
  std::vector<std::complex<float>> series_;
  std::vector<std::complex<float>> spectrum_;
  Eigen::FFT<float> fft_;
};

}  // namespace spinseek
