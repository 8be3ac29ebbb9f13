// A follow-up score on the host, by the plainest loop: what every back end must reproduce.
#pragma once

#include "kernels/backend/backend.h"

namespace spinseek {

// With no points yet.
FollowJob semicoherent_job(std::span<const Photon> photons, u32 log2_segment_ticks);
FollowJob coherent_job(std::span<const Photon> photons, u32 harmonics);

i64 follow_score(const FollowJob& job, const FollowPoint& point);
// For a caller that has a faster way to each photon's emission_time.
i64 follow_score(const FollowJob& job, const FollowPoint& point, std::span<const Ticks> emitted);

// The sum of the squared lengths of the photons' phasors: a semicoherent score's mean in noise.
double phasor_power(std::span<const Photon> photons);

// A coherent score as H.
double h_of_score(const FollowJob& job, i64 score);

}  // namespace spinseek
