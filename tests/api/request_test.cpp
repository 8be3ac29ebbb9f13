// A bad request is refused in its own field names, also where no flag could have made it.
#include <cmath>
#include <functional>

#include "app/api/plan.h"
#include "base/error.h"
#include "tests/api/small_search.h"
#include "tests/support/testing.h"

namespace spinseek::testing {
namespace {

using Request = PlanRequest;

std::vector<ObservedPhoton>& photons(Request& request) {
  return std::get<Photons>(request.photons).list.photons;
}

std::string complaint(const Request& request) {
  Observer deaf;
  try {
    api::plan(request, deaf);
    return "none";
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST_CASE("a bad field is named in backticks") {
  const std::vector<std::pair<std::string, std::function<void(Request&)>>> faults{
      {"f0",
       [](Request& r) {
         r.box.f0 = {3, 2};
       }},
      {"f0",
       [](Request& r) {
         r.box.f0 = {1, NAN};
       }},
      {"harmonics", [](Request& r) { r.box.harmonics = {}; }},
      {"harmonics", [](Request& r) { r.box.harmonics = {0}; }},
      {"dec", [](Request& r) { r.box.dec = 91; }},
      {"sky_radius", [](Request& r) { r.box.sky_radius = -1; }},
      {"tasc",
       [](Request& r) {
         r.box.tasc = {Mjd{55001, 0}, Mjd{55000, 0}};
       }},
      {"mismatch", [](Request& r) { r.box.depth.mismatch = NAN; }},
      {"window", [](Request& r) { r.box.depth.window = 0.001; }},
      {"epoch",
       [](Request& r) {
         r.box.epoch = Mjd{5500, 0};
       }},
      {"budget", [](Request& r) { r.budget = INFINITY; }},
      {"unit_device", [](Request& r) { r.unit_device = "abacus"; }},
      {"out", [](Request& r) { r.out = ""; }},
      {"backend", [](Request& r) { r.run.backend = "cpu|cuda"; }},
      {"gpu_duty", [](Request& r) { r.run.gpu_duty = 0; }},
      {"files", [](Request& r) { r.photons = ReadOptions{}; }},
      {"photons", [](Request& r) { photons(r).clear(); }},
      {"photons", [](Request& r) { std::swap(photons(r)[0], photons(r)[1]); }},
      {"photons", [](Request& r) { photons(r)[5].weight = 2; }},
      {"photons", [](Request& r) { photons(r)[5].row = photons(r)[6].row; }},
  };
  const Request good = small_search();
  CHECK(complaint(good) == "none");
  for (const auto& [field, spoil] : faults) {
    Request request = good;
    spoil(request);
    const std::string text = complaint(request);
    CHECK_MESSAGE(text.starts_with("`" + field + "`: "), text);
    CHECK_MESSAGE(text.find("--") == std::string::npos, text);
  }
}

}  // namespace
}  // namespace spinseek::testing
