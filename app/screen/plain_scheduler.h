// A scheduler with fixed sizes and no clock.
#pragma once

#include <utility>

#include "app/screen/scheduler.h"

namespace spinseek {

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
