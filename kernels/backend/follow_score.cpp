#include "kernels/backend/follow_score.h"

#include <algorithm>
#include <array>

namespace spinseek {
namespace {

using Circle = std::array<Phasor, 1U << SS_CIRCLE_BITS>;

const Circle& circle() {
  static const Circle table = [] {
    Circle places{};
    for (u32 place = 0; place < places.size(); ++place) places[place] = circle_phasor(place);
    return places;
  }();
  return table;
}

void add(Phasor& sum, Phasor term) {
  sum.real += term.real;
  sum.imaginary += term.imaginary;
}

i64 semicoherent_score(const FollowJob& job, const FollowPoint& point,
                       std::span<const Ticks> emitted) {
  const Circle& table = circle();
  const Ticks first_arrival = job.photons.front().arrival;
  i64 score = 0;
  for (std::size_t block = 0; block + 1 < job.block_starts.size(); ++block) {
    std::array<Phasor, SS_BLOCK_SEGMENTS> sums;
    u32 cleared = 0;
    for (u32 j = job.block_starts[block]; j < job.block_starts[block + 1]; ++j) {
      const Photon& photon = job.photons[j];
      const u64 segment =
          follow_segment(photon.arrival, first_arrival, job.log2_segment_ticks) % SS_BLOCK_SEGMENTS;
      while (cleared <= segment) sums[cleared++] = {};
      add(sums[segment],
          weighted_phasor(photon.weight, table[circle_place(spin_phase(emitted[j], point))]));
    }
    for (u32 s = 0; s < cleared; ++s) {
      score +=
          segment_power(sums[s], s > 0 ? sums[s - 1] : Phasor{}, s > 1 ? sums[s - 2] : Phasor{});
    }
  }
  return score;
}

i64 coherent_score(const FollowJob& job, const FollowPoint& point, std::span<const Ticks> emitted) {
  const Circle& table = circle();
  std::array<Phasor, SS_MAX_HARMONICS> sums{};
  for (std::size_t j = 0; j < emitted.size(); ++j) {
    const u32 weight = job.photons[j].weight;
    const Turns phase = spin_phase(emitted[j], point);
    for (u32 n = 0; n < job.harmonics; ++n) {
      add(sums[n], weighted_phasor(weight, table[circle_place((n + 1) * phase)]));
    }
  }
  i64 running = harmonic_power(sums[0]);
  i64 best = running;
  for (u32 n = 1; n < job.harmonics; ++n) {
    running += harmonic_power(sums[n]) - job.penalty;
    best = std::max(best, running);
  }
  return best;
}

u64 squared_weights(std::span<const Photon> photons) {
  u64 sum = 0;
  for (const Photon& photon : photons) sum += u64{photon.weight} * photon.weight;
  return sum;
}

}  // namespace

FollowJob semicoherent_job(std::span<const Photon> photons, u32 log2_segment_ticks) {
  FollowJob job;
  job.photons = photons;
  job.log2_segment_ticks = log2_segment_ticks;
  u64 last_block = 0;
  for (u32 j = 0; j < photons.size(); ++j) {
    const u64 block = follow_segment(photons[j].arrival, photons[0].arrival, log2_segment_ticks) /
                      SS_BLOCK_SEGMENTS;
    if (j == 0 || block != last_block) job.block_starts.push_back(j);
    last_block = block;
  }
  job.block_starts.push_back(static_cast<u32>(photons.size()));
  return job;
}

FollowJob coherent_job(std::span<const Photon> photons, u32 harmonics) {
  FollowJob job;
  job.photons = photons;
  job.harmonics = harmonics;
  // A harmonic's mean power in noise is 2 in the units of H, and each further one costs 4.
  job.penalty = static_cast<i64>(std::max<u64>(squared_weights(photons) >> 11, 1));
  return job;
}

i64 follow_score(const FollowJob& job, const FollowPoint& point, std::span<const Ticks> emitted) {
  return job.harmonics == 0 ? semicoherent_score(job, point, emitted)
                            : coherent_score(job, point, emitted);
}

i64 follow_score(const FollowJob& job, const FollowPoint& point) {
  std::vector<Ticks> emitted;
  emitted.reserve(job.photons.size());
  for (const Photon& photon : job.photons) emitted.push_back(emission_time(photon, point.where));
  return follow_score(job, point, emitted);
}

double phasor_power(std::span<const Photon> photons) {
  return static_cast<double>(squared_weights(photons)) / 256;
}

double h_of_score(const FollowJob& job, i64 score) {
  return 4 * static_cast<double>(score) / static_cast<double>(job.penalty);
}

}  // namespace spinseek
