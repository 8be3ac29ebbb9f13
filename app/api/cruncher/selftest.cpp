#include "app/api/cruncher/selftest.h"

#include <algorithm>
#include <functional>
#include <map>

#include "app/run/local_run.h"
#include "app/synthetic/verify_device.h"
#include "base/error.h"

namespace spinseek::api {
namespace {

// The check throws InputError, or says what it saw.
SelfTest::Check attempt(const std::string& name, const std::function<std::string()>& check) {
  SelfTest::Check outcome;
  try {
    outcome = {name, true, check()};
  } catch (const InputError& error) {
    outcome = {name, false, error.what()};
  }
  log::info("{:<8}{}: {}", outcome.passed ? "ok" : "FAILED", name, outcome.seen);
  return outcome;
}

std::string check_known_answer(LocalRun& local, const KnownAnswer& known) {
  const SyntheticUnit made = synthetic_unit(known.shape);
  const Result result = local.run(made.unit).result;
  verify_known_answer(known, made, result);
  return fmt::format("2^{} cells, {} trials, S = {:.2f}", known.shape.log2_cells,
                     made.unit.workload.trials(), result.listed.front().s);
}

// Each of the device's variants, with the largest transform that it takes.
std::map<std::string, KnownAnswer> variant_tests(const Backend& backend) {
  std::map<std::string, KnownAnswer> tests;
  for (const KnownAnswer& known : known_answers()) {
    const Workload workload = synthetic_unit(known.shape).unit.workload;
    for (const std::string& name : backend.variants(workload, Pairing(workload))) {
      tests.insert_or_assign(name, known);
    }
  }
  return tests;
}

// Short units would otherwise never meet the variants that long ones use.
void check_variants(LocalRun& local, const std::map<std::string, KnownAnswer>& tests,
                    SelfTest& test) {
  for (const auto& [name, known] : tests) {
    local.backend().insist_on(name);
    try {
      test.checks.push_back(attempt("variant " + name, [&local, &answer = known] {
        verify_bounds(local.backend(), synthetic_unit(answer.shape).unit.workload);
        return check_known_answer(local, answer);
      }));
    } catch (const DeviceUnavailable& error) {
      log::info("Leaving out variant {}: {}", name, error.what());
    }
  }
}

}  // namespace

bool SelfTest::passed() const { return std::ranges::all_of(checks, &Check::passed); }

SelfTest selftest(const RunOptions& run, Observer& observer) {
  const log::Scope messages = listen(observer);
  run.check();
  LocalRun local(run, observer);
  local.options().log_pacing = false;
  const std::map<std::string, KnownAnswer> variants = variant_tests(local.backend());
  local.expect(known_answers().size() + 2 + variants.size());
  SelfTest test;
  for (const KnownAnswer& known : known_answers()) {
    test.checks.push_back(attempt(known.name, [&] { return check_known_answer(local, known); }));
  }
  for (const bool comb : {false, true}) {
    test.checks.push_back(attempt(comb ? "the orbit comb" : "the cascade", [&] {
      const WorkUnit unit = synthetic_cascade_unit(comb);
      verify_against_host(unit, local.run(unit).result);
      return "the same result as on the host";
    }));
  }
  check_variants(local, variants, test);
  test.device = local.backend().description();
  return test;
}

}  // namespace spinseek::api
