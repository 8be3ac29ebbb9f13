// Whole searches through the library, as a program that embeds it would run them.
#include "app/api/search.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>

#include "app/api/cruncher/crunch.h"
#include "app/api/cruncher/validate.h"
#include "app/api/fold.h"
#include "app/api/merge.h"
#include "app/api/plan.h"
#include "base/error.h"
#include "base/files.h"
#include "tests/api/small_search.h"
#include "tests/support/testing.h"

namespace spinseek::testing {
namespace {

namespace fs = std::filesystem;

// All that the process writes on stdout and stderr meanwhile.
template <class Work>
std::string printed_by(Work work) {
  struct Redirect {
    Redirect(int to_redirect, int file) : stream(to_redirect), before(dup(stream)) {
      std::fflush(nullptr);
      dup2(file, stream);
    }
    ~Redirect() {
      std::fflush(nullptr);
      dup2(before, stream);
      close(before);
    }
    int stream;
    int before;
  };
  const ScratchFolder folder;
  const int file = open((folder / "printed").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  REQUIRE(file >= 0);
  {
    const Redirect out(STDOUT_FILENO, file);
    const Redirect err(STDERR_FILENO, file);
    work();
  }
  close(file);
  return read_file(folder / "printed", 1 << 20);
}

std::array<void (*)(int), 3> signal_handlers() {
  const auto handler = [](int signal) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    return action.sa_handler;
  };
  return {handler(SIGINT), handler(SIGTERM), handler(SIGXFSZ)};
}

class Recorder final : public Observer {
 public:
  explicit Recorder(double cancel_at = 2) : cancel_at_(cancel_at) {}

  void message(log::Severity severity, std::string_view text) override {
    ((severity == log::Severity::warning ? warnings : messages) += text) += '\n';
  }
  void progress(double fraction_done) override {
    fractions.push_back(fraction_done);
    if (fraction_done >= cancel_at_) cancelled_ = true;
    trapped_a_signal = trapped_a_signal || signal_handlers() != handlers_;
  }
  bool cancelled() override { return cancelled_; }

  std::string messages;
  std::string warnings;
  std::vector<double> fractions;
  bool trapped_a_signal = false;

 private:
  double cancel_at_;
  std::atomic<bool> cancelled_ = false;
  std::array<void (*)(int), 3> handlers_ = signal_handlers();
};

bool is_stopped(const PlanRequest& request, Observer& observer) {
  try {
    api::search(request, observer);
    return false;
  } catch (const Stopped&) {
    return true;
  }
}

TEST_CASE("two searches run in one process, a third is cancelled, and nothing is printed") {
  const ScratchFolder folder;
  PlanRequest request = small_search();
  Recorder in_memory, on_disk, impatient(0.4), resuming;
  Report first, second, resumed;
  bool stopped = false;
  bool finished_early = false;
  const std::string printed = printed_by([&] {
    first = api::search(request, in_memory);
    request.out = folder / "second";
    second = api::search(request, on_disk);
    request.out = folder / "third";
    stopped = is_stopped(request, impatient);
    finished_early = fs::exists(folder / "third/result.json");
    resumed = api::search(request, resuming);
  });
  CHECK(printed == "");

  REQUIRE(first.findings.detected());
  CHECK(first.solutions.at(0).model.spin.at(0) == doctest::Approx(kSpin).epsilon(1e-8));
  CHECK(first.solutions.at(0).fit.value().h > 100);
  CHECK(second.json == first.json);
  CHECK(read_file(folder / "second/result.json", 1 << 20) == first.json);
  CHECK(read_file(folder / "second/report.html", 1 << 24) == first.page);

  for (const Recorder* recorder : {&in_memory, &on_disk}) {
    CHECK(recorder->messages.find("sensitivity") != std::string::npos);
    CHECK(recorder->warnings == "");
    REQUIRE(recorder->fractions.size() >= 3);
    CHECK(std::ranges::is_sorted(recorder->fractions));
    CHECK(recorder->fractions.back() == 1);
    CHECK_FALSE(recorder->trapped_a_signal);
  }

  CHECK(stopped);
  CHECK_FALSE(finished_early);
  CHECK(resuming.messages.find("of 3 work units were already done") != std::string::npos);
  CHECK(resumed.json == first.json);
}

TEST_CASE("a search without a folder can be cancelled too") {
  Recorder impatient(0.1);
  CHECK(is_stopped(small_search(), impatient));
  CHECK(impatient.fractions.back() < 1);
}

TEST_CASE("a warning reaches the observer") {
  PlanRequest request = small_search();
  request.box.veto_below = 20.22;
  Recorder recorder;
  api::plan(request, recorder);
  CHECK(recorder.warnings == "signals under 20.22 Hz are not searched; see `veto_below`\n");
}

TEST_CASE("units that are planned in memory merge to what a search gives") {
  const ScratchFolder folder;
  const PlanRequest request = small_search();
  Observer deaf;
  const PlanFolder plan = api::plan(request, deaf).plans.front();
  write_file(folder / "any.wu", format_work_unit(plan.unit(0)));
  api::MergeRequest merging{{}, folder / "merged", std::nullopt, folder / "any.wu"};
  for (u32 number = 0; number < plan.summary.units; ++number) {
    const fs::path out = merging.results.emplace_back(folder / std::to_string(number));
    write_file(folder / "unit.wu", format_work_unit(plan.unit(number)));
    api::crunch({folder / "unit.wu", out, request.run}, deaf);
    CHECK(api::validate({out, std::nullopt, folder / "any.wu"}).has_value() == (number > 0));
  }
  const auto merged = std::get<Report>(api::merge(merging, deaf));
  CHECK(merged.json == api::search(request, deaf).json);

  const LastFit& fit = merged.solutions.at(0).fit.value();
  const api::Fold folded =
      api::fold({request.photons, folder / "merged/candidate-1.par", {}, {}, {}}, deaf);
  CHECK(folded.test.h == doctest::Approx(fit.h).epsilon(0.01));
}

}  // namespace
}  // namespace spinseek::testing
