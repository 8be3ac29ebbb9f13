// The host's side of the follow-up's kernels. They need none of the screen's buffers.
#pragma once

#include "kernels/gpu/allowance.h"
#include "kernels/gpu/mailbox.h"

namespace spinseek::gpu {

class FollowStage {
 public:
  explicit FollowStage(Allowance allowance) : allowance_(std::move(allowance)) {}

  // False if the memory is not to be had.
  bool make_room(const FollowJob& job);

  // Without room, it scores the points on the host before it returns.
  Reply enqueue(const FollowJob& job, Mailbox& mailbox);

 private:
  Reply on_host(const FollowJob& job);

  Allowance allowance_;
  Buffer<Photon> photons_;
  Buffer<u32> blocks_;
  Buffer<FollowPoint> points_;
  Buffer<i64> scores_;
  bool on_host_ = false;
};

}  // namespace spinseek::gpu
