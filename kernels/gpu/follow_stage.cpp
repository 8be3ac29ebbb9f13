#include "kernels/gpu/follow_stage.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "kernels/backend/follow_score.h"

namespace spinseek::gpu {

bool FollowStage::make_room(const FollowJob& job) {
  try {
    if (photons_.bytes == 0) photons_ = allowance_.upload(job.photons);
    allowance_.make_room(points_, job.points.size());
    allowance_.make_room(blocks_, job.block_starts.size());
    allowance_.make_room(scores_, job.points.size());
    return true;
  } catch (const DeviceUnavailable&) {
    return false;
  }
}

Reply FollowStage::on_host(const FollowJob& job) {
  if (!std::exchange(on_host_, true)) {
    log::warning("the GPU's memory cannot hold {} photons, so the CPU follows them up",
                 job.photons.size());
  }
  FollowResult result;
  for (const FollowPoint& point : job.points) result.scores.push_back(follow_score(job, point));
  return [result = std::move(result)] { return result; };
}

Reply FollowStage::enqueue(const FollowJob& job, Mailbox& mailbox) {
  Device& device = allowance_.device;
  const auto points = static_cast<u32>(job.points.size());
  if (points == 0) return [] { return FollowResult{}; };
  if (!make_room(job)) return on_host(job);

  auto [sent, blocks, scores] =
      mailbox.lay_out<FollowPoint, u32, i64>(points, job.block_starts.size(), points);
  std::ranges::copy(job.points, sent.begin());
  std::ranges::copy(job.block_starts, blocks.begin());
  device.write(points_, sent);
  device.write(blocks_, blocks);

  const u32 step = std::max(job.launch_points, 1U);
  for (u32 first = 0; first < points; first += step) {
    const u32 count = std::min(step, points - first);
    if (job.harmonics == 0) {
      device.run(Kernel::follow_semicoherent, count, photons_, blocks_,
                 static_cast<u32>(job.block_starts.size() - 1), job.log2_segment_ticks, points_,
                 first, scores_);
    } else {
      device.run(Kernel::follow_coherent, count, photons_, static_cast<u32>(job.photons.size()),
                 job.harmonics, job.penalty, points_, first, scores_);
    }
  }
  device.read(scores, scores_);

  return [scores = scores] { return FollowResult{{scores.begin(), scores.end()}}; };
}

}  // namespace spinseek::gpu
