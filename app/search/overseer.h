// What the stages of a task ask of the world outside the science.
#pragma once

#include "app/search/backend.h"

namespace spinseek {

// --sleepTimeFFT covers the first, and --sleepTimeKern the others.
enum class JobKind { transform, rescore, follow_up };
inline constexpr std::size_t kJobKinds = 3;

class Overseer {
 public:
  virtual ~Overseer() = default;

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
};

}  // namespace spinseek
