// The ways that a GPU can screen trials.
#pragma once

#include <memory>

#include "kernels/gpu/memory.h"
#include "kernels/gpu/variant.h"

namespace spinseek::gpu {

// A sub-batch is some of a job's templates at some of its spin-downs. ScreenSettings says where
// both start.
struct SubBatch {
  u32 templates = 0;
  u32 f1_count = 0;
  u32 launch_limit = 0;  // in the screen's own units of work
};

// A bound on a screen's error, in sigma. ScreenSettings says how it is used, and
// docs/explanation/numerics.md derives it.
struct Margin {
  double fixed = 0;
  double per_norm = 0;
};

class Screen {
 public:
  virtual ~Screen() = default;

  // Queues the building of pairs for a sub-batch's templates. Later sub-batches may share them.
  virtual void build_pairs(u32 templates) = 0;
  virtual void transform(const SubBatch& sub_batch) = 0;

  // The launch limit for a job whose launches should take no more than so many trials' time.
  virtual u32 launch_limit(double trials) const = 0;

  virtual Margin margin(double peak_limit) const = 0;
};

// How much memory the screens may take beyond the least that they need.
struct Room {
  u64 for_pairs = 0;
  u64 for_transforms = 0;
  u64 for_candidates = 0;

  Room halved(unsigned times) const {
    return {for_pairs >> times, for_transforms >> times, for_candidates >> times};
  }
};

struct ScreenSet {
  std::shared_ptr<Screen> single;  // in fp32
  std::shared_ptr<Screen> fastest;
  u32 sub_batch_templates = 0;  // at most
  Memory scratch;               // free for other use between jobs
};

ScreenSet make_library_screens(Resident& resident, Room room);
ScreenSet make_direct_screens(Resident& resident, Room room);
ScreenSet make_fused_screens(Resident& resident, Room room, Variant variant);

// The error that any screen has: the canonical cosine is rounded, and phasors are good to 2^-21.
inline double rounding_margin(const Pairing& pairing) {
  return 0x1p-10 + 0x1p-15 * pairing.largest_sigma();
}

// Returns the greatest power of two up to `wanted`, from 1 to `most`. With few distinct limits, few
// launches have to be recorded.
u32 coarse_limit(double wanted, u32 most);

}  // namespace spinseek::gpu
