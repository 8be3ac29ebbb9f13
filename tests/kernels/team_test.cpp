#include "kernels/team.h"

#include <algorithm>
#include <deque>

#include "tests/support/testing.h"

using namespace spinseek;

namespace {

// Screens so many trials in each tick of a shared clock.
class PacedCard : public Backend {
 public:
  PacedCard(const double& now, double speed) : now_(now), speed_(speed) {}

  std::string description() const override { return "a card"; }
  bool runs_unattended() const override { return true; }
  void load(const Workload& /*workload*/, const Pairing& /*pairing*/) override {}
  u64 memory_used() const override { return 0; }
  void submit(Job job) override {
    const auto trials = static_cast<double>(std::get<ScreenJob>(job).batch.trials());
    ends_.push_back(std::max(now_, ends_.empty() ? 0 : ends_.back()) + trials / speed_);
  }
  bool done() override { return now_ >= ends_.front(); }
  void wait() override {}
  JobResult take() override {
    ends_.pop_front();
    return ScreenResult{};
  }

 private:
  const double& now_;
  double speed_;
  std::deque<double> ends_;
};

}  // namespace

TEST_CASE("unequal cards come to work at the sum of their speeds") {
  double now = 0;
  std::vector<std::unique_ptr<Backend>> cards;
  for (const double speed : {1, 10, 4}) cards.push_back(std::make_unique<PacedCard>(now, speed));
  const std::unique_ptr<Backend> team = make_team(std::move(cards));

  ScreenJob job;
  job.batch = {.templates = 300, .f1_count = 10};
  team->submit(job);
  double settled_at = 0;
  for (int i = 0; i < 200; ++i) {
    if (i == 100) settled_at = now;
    team->submit(job);
    while (!team->done()) ++now;
    team->take();
  }
  CHECK(100 * 3000 / (now - settled_at) > 0.95 * 15);
}
