#include "app/api/plan.h"

#include <algorithm>

#include <map>
#include <nlohmann/json.hpp>
#include "app/folder/disk_space.h"
#include "app/folder/plan_file.h"
#include "app/folder/resume.h"
#include "app/plan/measure_speed.h"
#include "app/request/planning.h"
#include "app/request/regional_plan.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/devices.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

void check_room_for_units(const Plan& plan, const fs::path& folder) {
  const u32 units = plan.search().unit_count;
  const double each = mean_unit_bytes(plan);
  log::info("on disk: about {} for {}", format_bytes(bytes_on_disk(units, each)),
            counted(units, "work unit"));
  const u64 present = std::min<u64>(files_in(folder, ".wu").size(), units);
  check_space(folder, bytes_on_disk(units - present, each),
              "with `lazy`, only the plan is written, and 'units' then makes any of them");
}

void write_all_units(const PlanFile& plan, const fs::path& folder, Observer& observer) {
  const u32 units = plan.search().unit_count;
  u32 written = 0;
  for (u32 number = 0; number < units; ++number) {
    stop_if_cancelled(observer);
    if (!saved_unit(folder, plan.search(), number)) {
      write_file(unit_path(folder, number), format_work_unit(plan.unit(number)));
      ++written;
    }
    observer.progress((number + 1.0) / units);
  }
  log::info("wrote {} to {}{}", counted(written, "work unit"), folder.string(),
            written < units ? fmt::format("; {} were already there", units - written) : "");
}

void write_plan(const Plan& plan, const fs::path& folder, bool lazy, Observer& observer) {
  if (!lazy) check_room_for_units(plan, folder);
  save_plan(plan, folder);
  const PlanFile saved = stored_plan(folder, plan);
  if (lazy) {
    log::info("wrote the plan to {}; 'units' writes any of its units, 0 to {}", folder.string(),
              plan.search().unit_count - 1);
  } else {
    write_all_units(saved, folder, observer);
  }
}

PlanReport plan_regions(const PlanRequest& request, const Source& source, const Machine& machine,
                        Observer& observer) {
  using Json = nlohmann::ordered_json;
  RegionalPlan regional(request, source, machine, observer);
  const RegionsFile& file = regional.file();
  PlanReport report;
  Json rows = Json::array();
  std::map<std::string, double> seconds;
  u64 units = 0;
  for (const Region& region : file.regions) {
    const std::size_t index = rows.size();
    rows.push_back({{"f0", {region.f0.low, region.f0.high}},
                    {"f1", {region.f1.low, region.f1.high}},
                    {"harmonic", region.harmonic},
                    {"prior", region.prior},
                    {"plan", nullptr}});
    if (!region.is_searched()) continue;
    auto [plan, here] = regional.plan(index);
    if (!here) here = measure_speed(machine.backend(), plan);
    for (const DeviceSpeed& speed : {kH100, kCpuCore, *here})
      seconds[std::string(speed.name)] += plan.seconds(speed);
    units += plan.search().unit_count;
    rows.back()["plan"] = Json::parse(plan_json(plan, here));
    if (const auto folder = regional.folder(index))
      write_plan(plan, *folder, request.lazy, observer);
    report.plans.push_back(std::move(plan));
  }
  log::info("cost: {}; about {} on this machine", counted(units, "work unit"),
            format_duration(seconds["this"]));
  regional.warn_if_budget_missed(seconds[request.budget_device.value_or("this")]);
  const Json json = {{"search_id", fmt::format("{:016x}", file.id)},
                     {"scoring", report.plans.front().scoring_version()},
                     {"units", units},
                     {"seconds", seconds},
                     {"regions", rows}};
  report.json = json.dump(2) + "\n";
  return report;
}

}  // namespace

PlanReport plan(const PlanRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  std::unique_ptr<Backend> opened;
  const Machine machine{[&]() -> Backend& {
    if (!opened) opened = open_backend(request.run.device_choice());
    return *opened;
  }};
  const Source source = read_source(request, observer);
  if (request.box.has_regions()) return plan_regions(request, source, machine, observer);

  auto [chosen, here] = plan_for(request, source.target, source.photons, machine, observer);
  if (!here) here = measure_speed(machine.backend(), chosen);
  describe(chosen, *here);
  if (request.out) write_plan(chosen, *request.out, request.lazy, observer);
  PlanReport report{{}, plan_json(chosen, here)};
  report.plans.push_back(std::move(chosen));
  return report;
}

}  // namespace spinseek::api
