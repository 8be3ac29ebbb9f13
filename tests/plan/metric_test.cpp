#include "app/space/metric.h"

#include "tests/support/photons.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

using doctest::Approx;
constexpr double kPiSquared = std::numbers::pi * std::numbers::pi;

TEST_CASE("the metric has the known values for even photons and a short orbit") {
  constexpr double kSpan = 3e8;
  constexpr double kWindow = 1e6;
  const auto photons = testing::random_photons(20000, kSpan, 1);
  const Parameters at{300, 0, 0, 0, 0.1, 1e-4, 0};
  const Matrix g = PairSample(photons, to_ticks(kWindow), 16384).metric(at);
  const double mean_square_time = kSpan * kSpan / 12;
  const double axis = 2 * kPiSquared * at[kF0] * at[kF0];
  CHECK(g(kF0, kF0) / (kPiSquared * kWindow * kWindow / 6) == Approx(1).epsilon(0.03));
  CHECK(g(kF1, kF1) / (g(kF0, kF0) * mean_square_time) == Approx(1).epsilon(0.05));
  CHECK(g(kA1, kA1) / axis == Approx(1).epsilon(0.03));
  CHECK(g(kFb, kFb) / (4 * kPiSquared * axis * at[kA1] * at[kA1] * mean_square_time) ==
        Approx(1).epsilon(0.05));
}

TEST_CASE("with the frequency free, the epoch does not matter to f1") {
  auto photons = testing::random_photons(3000, 1e8, 2);
  const auto f1_metric = [&] {
    return with_best_frequency(PairSample(photons, to_ticks(1e6), 1024).metric({10}))(kF1, kF1);
  };
  const double centred = f1_metric();
  for (Photon& photon : photons) photon.arrival += to_ticks(5e8);
  CHECK(f1_metric() / centred == Approx(1).epsilon(1e-6));
}

TEST_CASE("photons without pairs have no metric") {
  const PairSample sample(testing::random_photons(10, 1e8, 3), to_ticks(1), 64);
  CHECK(sample.squared_weight() == 0);
  CHECK(sample.metric({10})(kF0, kF0) == 0);
}

TEST_CASE("a symmetric matrix times its inverse is the identity, at any scale of its rows") {
  std::mt19937_64 engine(4);
  std::normal_distribution<double> normal;
  for (std::size_t size = 1; size <= 7; ++size) {
    Matrix matrix(size);
    std::vector<double> scales(size);
    for (std::size_t draw = 0; draw < 3 * size; ++draw) {
      for (double& value : scales) value = normal(engine);
      for (std::size_t i = 0; i < size * size; ++i) {
        matrix(i / size, i % size) += scales[i / size] * scales[i % size];
      }
    }
    for (double& scale : scales) scale = std::pow(1e8, normal(engine));
    const Matrix inverse = symmetric_inverse(matrix.scaled(scales)).scaled(scales);
    for (std::size_t i = 0; i < size * size; ++i) {
      double sum = 0;
      for (std::size_t k = 0; k < size; ++k) sum += matrix(i / size, k) * inverse(k, i % size);
      CHECK(std::abs(sum - (i / size == i % size ? 1 : 0)) < 1e-10);
    }
  }
}

}  // namespace
}  // namespace spinseek
