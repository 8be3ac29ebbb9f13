// What the stages of a task ask of the world outside the science: how large jobs should be, when
// they run, and what happens between them.
#pragma once

#include <utility>
#include "base/range.h"
#include "kernels/backend/backend.h"

namespace spinseek {

// The host waits for each kind by a sleep setting of its own.
enum class JobKind { transform, rescore };
inline constexpr std::size_t kJobKinds = 2;

class Scheduler {
 public:
  virtual ~Scheduler() = default;

  // Submits a job. `work` is its size, in any unit that is proportional to its time among jobs of
  // its kind.
  virtual void submit(Backend& backend, Job job, JobKind kind, double work) = 0;

  // Waits for the oldest job, and takes its result.
  virtual JobResult collect(Backend& backend) = 0;

  // The work that such a job should be given, and that one launch in it may be, so that the task
  // stays responsive. Small until jobs of that kind have been timed.
  virtual double job_size(JobKind kind) const = 0;
  virtual double launch_size(JobKind kind) const = 0;

  // How many large jobs may be submitted at once: 2 keeps a GPU full, 1 lets it rest.
  virtual unsigned queue_depth() const = 0;

  // Called between jobs, when the task's progress is fit to be saved. It may save it, pause, or
  // throw to end the task.
  virtual void reached(double fraction_done) = 0;

  // Called once the task has no more jobs for the back end, which another task may then use.
  virtual void leave_device() {}
};

// Lets a stage count its own progress from 0 to 1.
class PartScheduler : public Scheduler {
 public:
  PartScheduler(Scheduler& whole, Range part) : whole_(whole), part_(part) {}

  void submit(Backend& backend, Job job, JobKind kind, double work) override {
    whole_.submit(backend, std::move(job), kind, work);
  }
  JobResult collect(Backend& backend) override { return whole_.collect(backend); }
  double job_size(JobKind kind) const override { return whole_.job_size(kind); }
  double launch_size(JobKind kind) const override { return whole_.launch_size(kind); }
  unsigned queue_depth() const override { return whole_.queue_depth(); }
  void reached(double fraction_done) override {
    whole_.reached(part_.low + fraction_done * part_.width());
  }

 private:
  Scheduler& whole_;
  Range part_;
};

// A scheduler with fixed sizes and no clock.
struct PlainScheduler : Scheduler {
  double job = 64;
  double launch = 64;
  unsigned depth = 2;

  void submit(Backend& backend, Job sent, JobKind /*kind*/, double /*work*/) override {
    backend.submit(std::move(sent));
  }
  JobResult collect(Backend& backend) override {
    backend.wait();
    return backend.take();
  }
  double job_size(JobKind kind) const override { return kind == JobKind::transform ? job : 1000; }
  double launch_size(JobKind kind) const override {
    return kind == JobKind::transform ? launch : 300;
  }
  unsigned queue_depth() const override { return depth; }
  void reached(double /*fraction_done*/) override {}
};

}  // namespace spinseek
