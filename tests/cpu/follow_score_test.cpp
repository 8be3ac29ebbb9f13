#include "kernels/backend/follow_score.h"

#include <complex>

#include "app/space/parameters.h"
#include "tests/support/photons.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

using doctest::Approx;
constexpr double kTwoPi = 2 * std::numbers::pi;
constexpr Parameters kPulsar{311.123456789012, -3e-15, 2e-5, -1e-5, 0.2, 1 / 20000.0, 1234.5};

double phase_of(const Photon& photon, const Parameters& at) {
  const long double arrival = static_cast<long double>(photon.arrival) * 0x1p-32L +
                              (photon.east * at[kEast] + photon.north * at[kNorth]) * 0x1p-21;
  long double emitted = arrival;
  for (int round = 0; round < 5; ++round) {
    emitted = arrival - at[kA1] * std::sin(kTwoPi * at[kFb] * (emitted - at[kTasc]));
  }
  const long double turns = emitted * (at[kF0] + at[kF1] * emitted / 2);
  return static_cast<double>(turns - std::floor(turns));
}

std::vector<Photon> pulsed_photons() {
  auto photons = testing::random_photons(6000, 4e8, 5);
  std::erase_if(photons, [](const Photon& photon) { return phase_of(photon, kPulsar) > 0.15; });
  return photons;
}

TEST_CASE("a coherent score is the H of plain phases") {
  const auto photons = pulsed_photons();
  double running = 4;
  double h = 0;
  for (int n = 1; n <= 20; ++n) {
    std::complex<double> sum;
    double squares = 0;
    for (const Photon& photon : photons) {
      sum += std::polar<double>(photon.weight, kTwoPi * n * phase_of(photon, kPulsar));
      squares += std::pow(photon.weight, 2);
    }
    h = std::max(h, running += 2 * std::norm(sum) / squares - 4);
  }
  const FollowJob job = coherent_job(photons, 20);
  CHECK(h > 1000);
  CHECK(h_of_score(job, follow_score(job, to_follow_point(kPulsar))) == Approx(h).epsilon(2e-3));
}

TEST_CASE("a semicoherent score sums the pairs in neighbouring segments of a block") {
  const auto photons = pulsed_photons();
  for (const u32 log2_ticks : {48U, 54U}) {
    const FollowJob job = semicoherent_job(photons, log2_ticks);
    CHECK((job.block_starts.size() > 2) == (log2_ticks == 48));
    std::vector<std::complex<double>> phasors;
    phasors.reserve(photons.size());
    for (const Photon& photon : photons) {
      phasors.push_back(std::polar(photon.weight / 16.0, kTwoPi * phase_of(photon, kPulsar)));
    }
    const auto segment = [&](std::size_t j) {
      return (photons[j].arrival - photons[0].arrival) >> log2_ticks;
    };
    double sum = 0;
    for (std::size_t j = 0; j < photons.size(); ++j) {
      for (std::size_t k = j + 1; k < photons.size() && segment(k) <= segment(j) + 2; ++k) {
        if (segment(j) / SS_BLOCK_SEGMENTS != segment(k) / SS_BLOCK_SEGMENTS) continue;
        sum += 2 * (phasors[j] * std::conj(phasors[k])).real();
      }
    }
    const auto score = static_cast<double>(follow_score(job, to_follow_point(kPulsar)));
    CHECK((score - phasor_power(photons)) / sum == Approx(1).epsilon(1e-3));
  }
}

TEST_CASE("the most photons there can be, all in phase, do not overflow") {
  const std::vector<Photon> photons(SS_MAX_FOLLOW_PHOTONS, {0, 0, 0, 0, SS_MAX_WEIGHT});
  const FollowJob job = coherent_job(photons, 20);
  CHECK(h_of_score(job, follow_score(job, {})) ==
        Approx(40.0 * SS_MAX_FOLLOW_PHOTONS).epsilon(1e-3));
  CHECK(follow_score(semicoherent_job(photons, 40), {}) == i64{1} << 60);
}

TEST_CASE("a template gives its parameters back, with the node nearest the box") {
  Box box{};
  for (std::size_t i = 0; i < box.size(); ++i) box[i] = {kPulsar[i] - 1, kPulsar[i] + 1};
  box[kTasc] = {kPulsar[kTasc] + 55000, kPulsar[kTasc] + 61000};
  const Parameters back = to_parameters(0, 0, to_template(kPulsar), box);
  CHECK(std::abs(back[kEast] - kPulsar[kEast]) < 1e-9);
  CHECK(std::abs(back[kA1] - kPulsar[kA1]) < 1e-9);
  CHECK(std::abs(back[kTasc] - (kPulsar[kTasc] + 60000)) < 1e-4);
}

}  // namespace
}  // namespace spinseek
