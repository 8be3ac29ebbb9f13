// The scheduler and its pacer, in simulated time, under a loop shaped like the screening.
#include "app/task/paced_scheduler.h"
#include "base/error.h"
#include "tests/support/fakes.h"
#include "tests/support/testing.h"

namespace spinseek::testing {
namespace {

constexpr u64 kReferenceTrials = 66871;
constexpr Seconds kFastTrial = 20e-6;

struct Rig {
  explicit Rig(Seconds seconds_per_trial, PacingOptions pacing = {})
      : gpu(clock, seconds_per_trial),
        scheduler(gpu, control, {pacing, kDefaultHangTimeout, false}, store, progress, clock) {}

  void submit_transform(u64 trials) {
    ScreenJob job;
    job.batch.templates = static_cast<u32>(trials);
    job.batch.f1_count = 1;
    job.launch_trials = scheduler.launch_size(JobKind::transform);
    scheduler.submit(gpu, job, JobKind::transform, static_cast<double>(trials));
  }

  // Each transform job leaves a few cells to rescore.
  void run(u64 trials) {
    std::deque<u64> in_flight;  // 0 for a rescoring
    u64 submitted = 0;
    u64 done = 0;
    while (submitted < trials || !in_flight.empty()) {
      const auto transforms = in_flight.size() - std::count(in_flight.begin(), in_flight.end(), 0);
      if (submitted < trials && transforms < scheduler.queue_depth()) {
        const auto size = static_cast<u64>(scheduler.job_size(JobKind::transform));
        submit_transform(in_flight.emplace_back(std::min(size, trials - submitted)));
        submitted += in_flight.back();
        continue;
      }
      const bool was_transform = std::holds_alternative<ScreenResult>(scheduler.collect(gpu));
      REQUIRE(was_transform == (in_flight.front() > 0));
      done += in_flight.front();
      in_flight.pop_front();
      if (was_transform) {
        scheduler.submit(gpu, RescoreJob{0, std::vector<CellAddress>(40), 1}, JobKind::rescore, 40);
        in_flight.push_back(0);
      }
      scheduler.reached(static_cast<double>(done) / static_cast<double>(trials));
    }
    CHECK_FALSE(gpu.taken_too_soon);
  }

  double gpu_share() const { return gpu.busy / clock.now(); }
  double cpu_share() const { return clock.cpu / clock.now(); }

  FakeClock clock;
  FakeGpu gpu;
  FakeControl control;
  TaskStore store{{}};
  Checkpoint progress;
  PacedScheduler scheduler;
};

TEST_CASE("a short task on a fast card keeps 99% of the spinning speed on 2% of a core") {
  Rig spinning(kFastTrial, {0, 0, 100});
  spinning.run(kReferenceTrials);
  CHECK(spinning.cpu_share() > 0.99);
  CHECK(spinning.clock.sleeps.empty());

  for (const int early : {kDefaultSleepMicroseconds, -20, -2000}) {
    Rig rig(kFastTrial, {early, early, 100});
    rig.run(kReferenceTrials);
    CAPTURE(early);
    CHECK(spinning.clock.now() / rig.clock.now() > 0.995);
    CHECK(rig.cpu_share() < 0.012);
    CHECK(rig.gpu.driver_waits == 0);
  }
}

TEST_CASE("cards of any speed and steadiness stay full, in short launches") {
  for (const double slowness : {1.0, 7.0, 100.0, 1000.0}) {
    for (const double jitter : {0.0, 0.02, 0.15}) {
      Rig rig(kFastTrial * slowness);
      rig.gpu.jitter = jitter;
      rig.run(static_cast<u64>(20 / (kFastTrial * slowness)));
      CAPTURE(slowness);
      CAPTURE(jitter);
      CHECK(rig.gpu_share() > 0.995);
      CHECK(rig.cpu_share() < 0.01);
      CHECK(rig.gpu.longest_launch < 0.025);
      CHECK(rig.gpu.longest_job < 0.5);
    }
  }
}

TEST_CASE("a first job that compiles kernels does not make the host oversleep afterwards") {
  Rig rig(kFastTrial);
  rig.gpu.one_off = 5;
  rig.run(kReferenceTrials);
  CHECK(rig.clock.now() - rig.gpu.busy < 0.3);
}

TEST_CASE("the tuner follows other tasks that come and go") {
  Rig rig(kFastTrial);
  rig.gpu.pace = [](Seconds time) { return kFastTrial * (time > 10 && time < 20 ? 3 : 1); };
  rig.run(600000);
  CHECK(rig.scheduler.job_size(JobKind::transform) == doctest::Approx(10000.0 / 3).epsilon(0.2));
  rig.run(600000);
  CHECK(rig.scheduler.job_size(JobKind::transform) == doctest::Approx(10000).epsilon(0.2));
  CHECK(rig.gpu_share() > 0.99);
  CHECK(rig.cpu_share() < 0.01);
  CHECK(rig.gpu.longest_launch < 0.05);
}

TEST_CASE("fixed sleeps are slept as typed, each for its own kind of job") {
  Rig rig(kFastTrial, {10000, 2000, 100});
  rig.run(kReferenceTrials * 5);
  const auto& sleeps = rig.clock.sleeps;
  const auto count = [&](Seconds length) {
    return std::count(sleeps.begin(), sleeps.end(), doctest::Approx(length));
  };
  CHECK(count(0.01) > 500);
  CHECK(count(0.002) > 0);
  CHECK(count(0.01) + count(0.002) == sleeps.size());
  CHECK(rig.gpu_share() > 0.98);
}

TEST_CASE("the longest fixed sleep still lets jobs grow") {
  Rig rig(kFastTrial, {kMaxSleepMicroseconds, kMaxSleepMicroseconds, 100});
  rig.run(kReferenceTrials * 200);
  CHECK(rig.gpu_share() > 0.8);
  CHECK(rig.gpu.longest_launch < 0.025);
}

TEST_CASE("a larger |N| wakes the host that much earlier") {
  const auto usual_sleep = [](int setting) {
    Rig rig(kFastTrial, {setting, setting, 100});
    rig.run(kReferenceTrials * 10);
    std::vector<Seconds> sleeps = rig.clock.sleeps;
    std::sort(sleeps.rbegin(), sleeps.rend());
    return sleeps.at(33);  // of about 70 jobs
  };
  CHECK(usual_sleep(-20) > 0.17);
  CHECK(usual_sleep(-20) - usual_sleep(-20020) == doctest::Approx(0.02).scale(0).epsilon(0.25));
}

TEST_CASE("--gpu-duty leaves the card idle for the rest of the time") {
  for (const int duty : {1, 25, 50, 90}) {
    for (const int sleep : {0, kDefaultSleepMicroseconds}) {
      Rig rig(kFastTrial, {sleep, sleep, duty});
      rig.run(kReferenceTrials * 5);
      CHECK(100 * rig.gpu_share() == doctest::Approx(duty).scale(0).epsilon(0.04));
    }
  }
}

TEST_CASE("a stop cuts a long rest short") {
  Rig rig(kFastTrial, {-100, -100, 1});
  rig.control.wish = [&] { return rig.clock.now() > 30 ? Request::stop : Request::run; };
  CHECK_THROWS_AS(rig.run(kReferenceTrials), Stopped);
  CHECK(rig.clock.now() < 30.5);
}

TEST_CASE("a pause idles the card at once, and does not pass for a slow card") {
  Rig rig(kFastTrial);
  rig.control.wish = [&] {
    return rig.clock.now() > 1 && rig.clock.now() < 61 ? Request::pause : Request::run;
  };
  rig.run(kReferenceTrials);
  // Only the two jobs already queued run into the pause.
  CHECK(rig.clock.now() > 60 + rig.gpu.busy - 0.41);
  CHECK(rig.clock.now() < 60 + rig.gpu.busy + 0.01);
  CHECK(rig.control.fractions.size() < 60);
  CHECK(std::is_sorted(rig.control.fractions.begin(), rig.control.fractions.end()));
}

TEST_CASE("progress never runs backwards or past the end") {
  Rig rig(kFastTrial);
  for (const double fraction : {0.5, 0.4, 1.2}) rig.scheduler.reached(fraction);
  CHECK(rig.control.fractions == std::vector{0.5, 0.5, 1.0});
}

TEST_CASE("the report says what the sleep settled on, and again when the pace changes") {
  FakeClock clock;
  Pacer pacer(clock, {}, true);
  const auto run_jobs = [&](int jobs, Seconds duration) {
    for (int i = 0; i < jobs; ++i) {
      const Seconds end = clock.now() + duration;
      pacer.submitted(JobKind::transform, 100, clock.now());
      pacer.await([&] { return clock.now() >= end; }, [] {});
    }
  };
  run_jobs(100, 0.05);
  REQUIRE(pacer.has_news());
  CHECK(pacer.take_report(JobKind::transform).find("the sleep settled on 4") != std::string::npos);
  run_jobs(100, 0.05);
  CHECK_FALSE(pacer.has_news());
  run_jobs(10, 0.1);
  CHECK(pacer.has_news());
}

}  // namespace
}  // namespace spinseek::testing
