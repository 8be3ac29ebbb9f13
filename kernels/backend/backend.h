// A device that works through jobs on one workload, in the order they were submitted.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "kernels/backend/pairing.h"
#include "kernels/backend/workload.h"
#include "kernels/common/survivor.h"

namespace spinseek {

inline constexpr u32 kMaxSurvivors = 1U << 15;    // of one job
inline constexpr u32 kMaxPassedCells = 1U << 15;  // of one job
// A job of one trial has room for this many candidates in each stage of the cascade.
inline constexpr u32 kLeastStageRoom = 1U << 13;
inline constexpr u32 kMaxRescored = 1U << 12;  // in one job
// A larger screen job may need memory beyond what load() took.
inline constexpr u32 kMaxJobTemplates = 1U << 16;
inline constexpr u32 kMaxJobsInFlight = 4;

// A batch is a rectangle of one band's trials: some templates, each at some spin-downs.
struct Batch {
  u32 band = 0;
  u32 first_template = 0;
  u32 templates = 0;
  u32 first_f1 = 0;
  u32 f1_count = 0;

  u64 trials() const { return u64{templates} * f1_count; }
};

enum class Precision {
  fastest,  // whatever the back end likes, with a margin to match
  single,   // fp32 throughout
};

// Transforms a batch. For each cell in range the screen has bounds on the canonical binned S. The
// cell survives if its upper bound reaches its bucket's threshold, and its lower bound then raises
// that threshold. If the workload has a cascade, every cell whose upper bound reaches its entry
// runs it, unless the bucket is bright.
struct ScreenJob {
  Batch batch;
  u32 first_cell = 0;
  u32 end_cell = 0;
  std::vector<Level> thresholds;  // one for each of the band's buckets
  Level floor = 0;                // no threshold in range is lower
  // A bright peak leaks rounding errors into other cells. The bounds must allow for peaks up to
  // this |S| before a cell's gain, anywhere in the transform, in range or not.
  Level peak_limit = 0;
  Precision precision = Precision::fastest;
  // The work that one GPU launch should not exceed, in trials. It may be less than one.
  double launch_trials = 1;
  // The cells that should enter the cascade. Over twice as many may overflow.
  double entries_per_trial = 1;
};

struct ScreenResult {
  std::vector<Survivor> survivors;  // in any order
  // This is true if some survivors or candidates of the cascade found no room. The rest still
  // holds.
  bool overflowed = false;
  std::vector<Level> thresholds;  // as raised
  // The largest |S| seen; under the job's peak_limit it may be too low. Over that it voids all
  // bounds. A rough screen whose sums did not fit reports at least twice the limit.
  Level peak = 0;
  Precision precision = Precision::single;  // `fastest` if anything less than fp32 was used

  std::vector<PassedCell> passed_cells{};  // in any order
  u64 entered = 0;
};

// Computes canonical scores.
struct RescoreJob {
  u32 band = 0;
  std::vector<CellAddress> cells;
  u32 launch_cells = 1;  // the work that one GPU launch should not exceed
};

struct RescoreResult {
  std::vector<Score> scores;  // in the job's order
};

using Job = std::variant<ScreenJob, RescoreJob>;
using JobResult = std::variant<ScreenResult, RescoreResult>;

class Backend {
 public:
  virtual ~Backend() = default;

  // The device and path, for the log.
  virtual std::string description() const = 0;

  // A GPU's model and the version of its driver.
  virtual std::string driver() const { return {}; }

  // A GPU's jobs run by themselves after submit(), while the host sleeps. The CPU's run only inside
  // wait(), so a caller that pauses between jobs has paused every thread.
  virtual bool runs_unattended() const = 0;

  virtual u32 most_log2_cells() const { return kMaxLog2Cells; }

  // Tells a GPU, before load(), how often it has hung or been reset in this task. Each fault
  // shortens its launches, in this task and in later ones.
  virtual void allow_for_faults(unsigned /*faults*/) {}

  // Prepares for a workload, and drops any jobs of the last. Both arguments must outlive the jobs.
  // Throws DeviceUnavailable if even the smallest buffers do not fit.
  virtual void load(const Workload& workload, const Pairing& pairing) = 0;

  // The forms of a GPU's fused transform: those that it could use for a workload, and the one that
  // it has loaded. Once one is insisted on, load() uses that or throws. "" stands for the fastest.
  virtual std::vector<std::string> variants(const Workload& /*workload*/,
                                            const Pairing& /*pairing*/) const {
    return {};
  }
  virtual std::string variant() const { return {}; }
  virtual void insist_on(const std::string& /*variant*/) {}

  // The bytes of device memory held.
  virtual u64 memory_used() const = 0;

  // Returns at once. At most kMaxJobsInFlight may be waiting to be taken.
  virtual void submit(Job job) = 0;

  // These three concern the oldest job not yet taken.
  virtual bool done() = 0;
  virtual void wait() = 0;       // in the driver's own way, which may spin
  virtual JobResult take() = 0;  // only once it is done
};

}  // namespace spinseek
