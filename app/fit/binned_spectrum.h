// Scans one term of the phase with a single FFT. If a unit of the term adds x_j turns to photon j,
// the power at k units is |Σ z_j exp(−2πi k x_j)|², and binning x_j makes that a Fourier transform.
#pragma once

#include <bit>
#include <unsupported/Eigen/FFT>

#include "app/fit/prior_grid.h"

namespace spinseek {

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
