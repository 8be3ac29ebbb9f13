#include "app/api/cruncher/selftest.h"

#include <algorithm>
#include <functional>

#include "app/api/cruncher/local_run.h"
#include "app/scoring/version1.h"
#include "app/synthetic/verify_device.h"
#include "base/error.h"

namespace spinseek::api {
namespace {

// The check throws InputError, or says what it saw.
SelfTest::Check attempt(const char* name, const std::function<std::string()>& check) {
  SelfTest::Check outcome;
  try {
    outcome = {name, true, check()};
  } catch (const InputError& error) {
    outcome = {name, false, error.what()};
  }
  log::info("{:<8}{}: {}", outcome.passed ? "ok" : "FAILED", name, outcome.seen);
  return outcome;
}

}  // namespace

bool SelfTest::passed() const { return std::ranges::all_of(checks, &Check::passed); }

SelfTest selftest(const RunOptions& run, Observer& observer) {
  const log::Scope messages = listen(observer);
  run.check();
  LocalRun local(run, observer);
  local.options().log_pacing = false;
  local.expect(known_answers().size() + 2);
  SelfTest test;
  for (const KnownAnswer& known : known_answers()) {
    test.checks.push_back(attempt(known.name, [&] {
      const SyntheticUnit made = synthetic_unit(known.shape);
      const Result result = local.run(*make_v1_unit(made.unit)).result;
      verify_known_answer(known, made, result);
      return fmt::format("2^{} cells, {} trials, S = {:.2f}", known.shape.log2_cells,
                         made.unit.workload.trials(), result.peaks.front().s);
    }));
  }
  for (const bool comb : {false, true}) {
    test.checks.push_back(attempt(comb ? "the orbit comb" : "the cascade", [&] {
      const UnitPtr unit = synthetic_cascade_unit(comb);
      verify_against_host(*unit, local.run(*unit).result);
      return "the same result as on the host";
    }));
  }
  test.checks.push_back(attempt("the follow-up", [&] {
    verify_follow_scores(local.backend());
    return "semicoherent and coherent scores";
  }));
  test.device = local.backend().description();
  return test;
}

}  // namespace spinseek::api
