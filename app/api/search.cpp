#include "app/api/search.h"

#include "app/api/cruncher/local_run.h"
#include "app/api/planning.h"
#include "app/api/provenance.h"
#include "app/api/search_folder.h"
#include "app/plan/measure_speed.h"
#include "app/timing/par_file.h"
#include "base/files.h"

namespace spinseek::api {
namespace {

Findings crunch_all(const Plan& plan, const PlanRequest& request, LocalRun& local) {
  const u32 units = plan.search().unit_count;
  std::optional<SearchFolder> folder;
  if (request.out) folder.emplace(*request.out, plan);

  local.expect(units);
  Merger merger;
  for (u32 number = 0; number < units; ++number) {
    if (folder) {
      const std::filesystem::path result = folder->result_path(number);
      merger.add(local.run(*folder->unit(number), result), result.string());
    } else {
      merger.add(local.run(*plan.unit(number)).result, fmt::format("unit {}", number));
    }
  }
  if (local.units_already_done() > 0) {
    log::info("resumed: {} of {} work units were already done", local.units_already_done(), units);
  }
  return merger.findings();
}

}  // namespace

Report search(const PlanRequest& request, Observer& observer, const std::string& command) {
  const log::Scope messages = listen(observer);
  const Seconds start = system_clock().now();
  DeviceChoice choice = request.run.device_choice();
  choice.all_gpus = true;
  std::optional<LocalRun> local;
  const auto backend = [&]() -> Backend& {
    if (!local) local.emplace(request.run, choice, observer);
    return local->backend();
  };
  PhotonOrigin origin;
  const auto [plan, here] =
      plan_for(request, {backend, [&] { return system_clock().now() - start; }}, observer, &origin);
  std::vector<std::string> radio_lines;
  // Planning has warned of whatever is odd in it, and a pipe can be read only once.
  if (const auto& par = request.box.par; par && std::filesystem::is_regular_file(*par)) {
    radio_lines = parse_par(read_file(*par, kMaxParBytes)).model.radio_lines;
  }
  backend();
  describe(plan, here ? *here : measure_speed(backend(), plan));
  const Findings findings = crunch_all(plan, request, *local);
  local.reset();
  Provenance provenance = provenance_of(request.photons, origin, command);
  provenance.radio_lines = std::move(radio_lines);
  return make_report(findings, plan.photons(), request.out, provenance);
}

}  // namespace spinseek::api
