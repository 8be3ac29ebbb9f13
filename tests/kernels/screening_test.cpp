// The screening loop over the CPU back end, against trying every cell, and with a faulty device.
#include <algorithm>
#include <functional>
#include <map>

#include "app/screen/scheduler.h"
#include "app/screen/screening.h"
#include "app/screen/shortlist.h"
#include "base/error.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/team.h"
#include "tests/support/canonical.h"
#include "tests/support/same.h"
#include "tests/support/testing.h"
#include "tests/support/workloads.h"

using namespace spinseek;
using namespace spinseek::testing;

namespace {

Workload small_workload(u32 seed, double pulsed = 0) {
  Workload workload = make_workload({.photons = 41,
                                     .partners = 3,
                                     .pulsed = pulsed,
                                     .templates = 7,
                                     .f1_count = 3,
                                     .log2_buckets = 5,
                                     .seed = seed});
  workload.list_length = 20 + 10 * seed;
  Band second = workload.bands[0];
  second.centre += 900 * workload.frequency_step;
  second.first_cell = 77;
  second.end_cell = 501;
  second.f1_count = 5;
  workload.bands.push_back(second);
  return workload;
}

std::string list_by_trying_every_cell(const Workload& workload) {
  const Pairing pairing(workload.photons, workload.window);
  std::map<Bucket, RankedCell> best;
  for (u32 b = 0; b < workload.bands.size(); ++b) {
    const Band& band = workload.bands[b];
    for (u32 trial = 0; trial < band.trials(); ++trial) {
      for (u32 cell = band.first_cell; cell < band.end_cell; ++cell) {
        const CellAddress address{trial / band.f1_count, trial % band.f1_count, cell};
        const RankedCell ranked = rank_cell(
            workload, pairing, {b, address, canonical_score(workload, pairing, band, address)});
        RankedCell& kept = best.try_emplace(ranked.bucket, ranked).first->second;
        kept = std::min(kept, ranked);
      }
    }
  }
  std::set<RankedCell> ranking;
  for (const auto& entry : best) ranking.insert(entry.second);
  ScreenProgress progress{workload.trials(), {}};
  for (const RankedCell& ranked : ranking) {
    if (progress.cells.size() < workload.list_length) progress.cells.push_back(ranked.cell);
  }
  return bytes_of(progress);
}

std::string screened_list(const Workload& workload, Backend& backend, PlainScheduler& scheduler,
                          ScreenProgress& progress) {
  const Pairing pairing(workload.photons, workload.window);
  backend.load(workload, pairing);
  screen_workload(workload, pairing, backend, scheduler, progress);
  return bytes_of(progress);
}

std::string screened_list(const Workload& workload, Backend& backend, double job_size = 4) {
  PlainScheduler scheduler;
  scheduler.job = job_size;
  ScreenProgress progress;
  return screened_list(workload, backend, scheduler, progress);
}

// The CPU back end, with its screens' results altered.
class Meddler : public Backend {
 public:
  explicit Meddler(std::function<void(ScreenResult&, int)> meddle) : meddle_(std::move(meddle)) {}

  std::string description() const override { return "the meddling card"; }
  bool runs_unattended() const override { return false; }
  void load(const Workload& workload, const Pairing& pairing) override {
    cpu_->load(workload, pairing);
  }
  u64 memory_used() const override { return 0; }
  void submit(Job job) override { cpu_->submit(std::move(job)); }
  bool done() override { return cpu_->done(); }
  void wait() override { cpu_->wait(); }
  JobResult take() override {
    JobResult result = cpu_->take();
    if (auto* screened = std::get_if<ScreenResult>(&result)) meddle_(*screened, screens_++);
    return result;
  }

 private:
  std::unique_ptr<Backend> cpu_ = open_cpu_backend(1);
  std::function<void(ScreenResult&, int)> meddle_;
  int screens_ = 0;
};

void inflate(ScreenResult& result) {
  for (Survivor& survivor : result.survivors) {
    survivor.low += SS_LEVELS_PER_SIGMA;
    survivor.high += SS_LEVELS_PER_SIGMA;
  }
}

}  // namespace

TEST_CASE("the list is that of trying every cell, however the work is cut") {
  const std::unique_ptr<Backend> cpu = open_cpu_backend(1);
  for (u32 seed = 1; seed <= 3; ++seed) {
    const Workload workload = small_workload(seed, seed == 2 ? 0.9 : 0);
    const std::string expected = list_by_trying_every_cell(workload);
    for (const double size : {1, 2, 7, 1000})
      CHECK((screened_list(workload, *cpu, size) == expected));

    std::vector<std::unique_ptr<Backend>> members(3);
    for (auto& member : members) member = open_cpu_backend(1);
    CHECK((screened_list(workload, *make_team(std::move(members)), 8) == expected));
  }
}

TEST_CASE("progress saved at any moment resumes to the same list") {
  struct Saver : PlainScheduler {
    const ScreenProgress* watched = nullptr;
    std::vector<ScreenProgress> saved;
    double last = 0;
    void reached(double fraction) override {
      CHECK(fraction >= last);
      last = fraction;
      saved.push_back(*watched);
    }
  };
  const Workload workload = small_workload(1);
  const std::unique_ptr<Backend> cpu = open_cpu_backend(1);
  ScreenProgress progress;
  Saver saver;
  saver.job = 2;
  saver.watched = &progress;
  const std::string expected = screened_list(workload, *cpu, saver, progress);
  CHECK(saver.saved[saver.saved.size() / 2].trials_done > 0);
  for (ScreenProgress& saved : saver.saved) {
    PlainScheduler scheduler;
    scheduler.depth = 1;
    CHECK((screened_list(workload, *cpu, scheduler, saved) == expected));
  }
}

TEST_CASE("when more cells tie than a job can return, the earliest still win") {
  Workload workload = make_workload({.log2_cells = 17, .photons = 2, .f1_count = 2});
  workload.photons[1] = workload.photons[0];
  workload.list_length = 5;
  PlainScheduler scheduler;
  ScreenProgress progress;
  screened_list(workload, *open_cpu_backend(1), scheduler, progress);
  REQUIRE(progress.cells.size() == 5);
  for (u32 i = 0; i < 5; ++i) {
    CHECK(progress.cells[i].address.f1_index == 0);
    CHECK(progress.cells[i].address.cell == i << workload.log2_bucket_cells);
  }
}

TEST_CASE("a rough screen's wide margins and overflows lose nothing") {
  const Workload workload = small_workload(1);
  Meddler card([](ScreenResult& result, int screen) {
    result.precision = Precision::fastest;
    for (Survivor& survivor : result.survivors) survivor.high += SS_LEVELS_PER_SIGMA;
    if (screen == 3 || screen == 5) {
      result.survivors.clear();
      result.overflowed = true;
    }
  });
  CHECK((screened_list(workload, card) == screened_list(workload, *open_cpu_backend(1))));
}

TEST_CASE("batches grow no faster than a wide margin's survivors have room for") {
  Workload workload = make_workload(
      {.log2_cells = 12, .photons = 300, .templates = 400, .f1_count = 5, .log2_buckets = 12});
  workload.list_length = 256;
  int late_overflows = 0;
  std::size_t most = 0;
  Meddler card([&](ScreenResult& result, int screen) {
    if (screen == 0) return;
    const std::vector<Survivor> once = result.survivors;
    for (int copy = 1; copy < 70; ++copy) {
      result.survivors.insert(result.survivors.end(), once.begin(), once.end());
    }
    most = std::max(most, result.survivors.size());
    if (screen > 5 && result.survivors.size() > kMaxSurvivors) ++late_overflows;
  });
  CHECK((screened_list(workload, card, 1e6) == screened_list(workload, *open_cpu_backend(1))));
  CHECK(most > kMaxSurvivors);
  CHECK(late_overflows == 0);
}

TEST_CASE("a passing fault is repeated away, and a lasting one names the device") {
  const Workload workload = small_workload(1);
  const std::string expected = screened_list(workload, *open_cpu_backend(1));
  const std::vector<std::function<void(ScreenResult&)>> faults{
      inflate, [](ScreenResult& result) { result.thresholds[4] = 50 * SS_LEVELS_PER_SIGMA; },
      [](ScreenResult& result) {
        result.survivors.push_back({{99, 0, 0}, 0, 0});
      },
      [](ScreenResult& result) { result.peak = SS_HIGHEST_LEVEL / 4; },
      [](ScreenResult& result) { result.survivors.clear(); }};
  for (const auto& fault : faults) {
    Meddler passing([&](ScreenResult& result, int screen) {
      if (screen == 1) fault(result);
    });
    CHECK((screened_list(workload, passing) == expected));

    Meddler lasting([&](ScreenResult& result, int /*screen*/) { fault(result); });
    std::string message;
    try {
      screened_list(workload, lasting);
    } catch (const MachineError& error) {
      message = error.what();
    }
    CHECK(message.starts_with("the meddling card"));
  }
}
