#include "app/task/watchdog.h"

#include "tests/support/testing.h"

namespace spinseek {
namespace {

struct Rounds {
  // The first alarm in that time.
  std::optional<Emergency> pass(Seconds duration, Request request = Request::run) {
    for (const Seconds end = now + duration; now < end; now += Deadline::kRound) {
      if (const auto emergency = deadline.check(now, request)) return emergency;
    }
    return std::nullopt;
  }

  Deadline deadline;
  Seconds now = 1000;
};

TEST_CASE("a call that outlasts its allowance is a hang, and each call starts afresh") {
  Rounds rounds;
  for (int call = 0; call < 5; ++call) {
    rounds.deadline.allow(30);
    CHECK_FALSE(rounds.pass(29));
  }
  CHECK(rounds.pass(2) == Emergency::hang);
}

TEST_CASE("a task without an allowance cannot hang") {
  Rounds rounds;
  rounds.deadline.allow(30);
  rounds.deadline.allow(std::nullopt);
  CHECK_FALSE(rounds.pass(1000));
}

TEST_CASE("a laptop's sleep or a stopped process is no hang") {
  Rounds rounds;
  rounds.deadline.allow(30);
  for (int night = 0; night < 5; ++night) {
    CHECK_FALSE(rounds.pass(1));
    rounds.now += 8 * 3600;
  }
  CHECK_FALSE(rounds.pass(1));
  CHECK(rounds.pass(30) == Emergency::hang);
}

TEST_CASE("a task that does not stop when asked is ended within 2 s") {
  Rounds rounds;
  CHECK_FALSE(rounds.pass(100, Request::pause));
  CHECK_FALSE(rounds.pass(1, Request::stop));
  CHECK(rounds.pass(0.6, Request::stop) == Emergency::slow_to_stop);
}

}  // namespace
}  // namespace spinseek
