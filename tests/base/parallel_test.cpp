#include "base/parallel.h"

#include <doctest/doctest.h>

#include <atomic>
#include <string>
#include <thread>

#include "base/error.h"

namespace spinseek {
namespace {

TEST_CASE("a parallel loop keeps to its own thread unless it is allowed more") {
  for (const auto thread : parallel_map(50, [](std::size_t) { return std::this_thread::get_id(); }))
    CHECK(thread == std::this_thread::get_id());
}

TEST_CASE("a parallel loop gives its values in order, and shares out its threads") {
  const ThreadAllowance threads(7);
  const auto squares = parallel_map(1000, [](std::size_t i) { return i * i; });
  for (std::size_t i = 0; i < squares.size(); ++i) REQUIRE(squares[i] == i * i);
  CHECK(parallel_map(2, [](std::size_t) { return ThreadAllowance::now(); }) == std::vector{3U, 3U});
  CHECK(parallel_map(0, [](std::size_t i) { return i; }).empty());
  CHECK(ThreadAllowance::now() == 7);
}

TEST_CASE("a parallel loop throws what a plain loop would") {
  const ThreadAllowance threads(4);
  for (int round = 0; round < 50; ++round) {
    CHECK_THROWS_WITH(parallel_for(100,
                                   [](std::size_t i) {
                                     if (i >= 13) throw InputError("at {}", i);
                                   }),
                      "at 13");
  }
}

TEST_CASE("work in the background logs and stops as its starter would") {
  std::string heard;
  std::atomic<bool> is_cancelled = false;
  const log::Scope messages([&](log::Severity, std::string_view text) { heard = text; });
  const StopScope stops([&] { return is_cancelled.load(); });
  auto work = in_background([] {
    log::line("begun");
    while (true) stop_point();
  });
  is_cancelled = true;
  CHECK_THROWS_AS(work.get(), Stopped);
  CHECK(heard == "begun");
}

}  // namespace
}  // namespace spinseek
