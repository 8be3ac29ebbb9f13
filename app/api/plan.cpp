#include "app/api/plan.h"

#include <map>
#include <nlohmann/json.hpp>

#include "app/folder/output_folder.h"
#include "app/request/plan_search.h"
#include "base/fingerprint.h"
#include "base/parallel.h"
#include "base/text.h"
#include "kernels/devices.h"

namespace spinseek::api {
namespace {

using Json = nlohmann::ordered_json;

u64 units_in(const PlannedSearch& search) {
  u64 units = 0;
  for (const PlanFolder& plan : search.plans) units += plan.summary.units;
  return units;
}

void check_room_for_units(const PlannedSearch& search, const std::filesystem::path& folder) {
  double all = 0;
  double to_write = 0;
  for (const PlanFolder& plan : search.plans) {
    const u64 units = plan.summary.units;
    const double each = plan.unit_bytes();
    all += bytes_on_disk(units, each);
    to_write +=
        bytes_on_disk(units - std::min<u64>(files_in(plan.path, ".wu").size(), units), each);
  }
  log::info("on disk: about {} for {}", format_bytes(all), counted(units_in(search), "work unit"));
  check_space(folder, to_write,
              "with `lazy`, only the plan is written, and 'units' then makes any of them");
}

void write_all_units(const PlannedSearch& search, const std::filesystem::path& folder,
                     Observer& observer) {
  const u64 units = units_in(search);
  u64 written = 0;
  double done = 0;
  for (const PlanFolder& plan : search.plans) {
    for (u32 number = 0; number < plan.summary.units; ++number) {
      stop_if_cancelled(observer);
      if (plan.write_unit(number)) ++written;
      observer.progress(++done / static_cast<double>(units));
    }
  }
  log::info("wrote {} to {}{}", counted(written, "work unit"), folder.string(),
            written < units ? fmt::format("; {} were already there", units - written) : "");
}

Json json_of(const PlannedSearch& search) {
  const auto plan_json = [&](std::size_t i) {
    Json json = Json::parse(search.plans[i].summary.json);
    json["scoring"] = search.plans[i].summary.scoring;
    json["seconds"][std::string(kThisDevice)] = search.seconds_here[i];
    return json;
  };
  if (!search.regions) return plan_json(0);
  Json rows = Json::array();
  std::map<std::string, double> seconds;
  for (const Region& region : search.regions->regions) {
    const Json plan = region.is_searched() ? plan_json(rows.size()) : Json();
    if (region.is_searched()) {
      for (const auto& device : plan["seconds"].items()) {
        seconds[device.key()] += device.value().get<double>();
      }
    }
    rows.push_back({{"f0", {region.f0.low, region.f0.high}},
                    {"f1", {region.f1.low, region.f1.high}},
                    {"harmonic", region.harmonic},
                    {"prior", region.prior},
                    {"plan", plan}});
  }
  log::info(
      "cost: {}; about {} on this machine, {}", counted(units_in(search), "work unit"),
      format_duration(seconds[std::string(kThisDevice)]),
      format_seconds({seconds[std::string(kH100.name)], seconds[std::string(kCpuCore.name)]}));
  return {{"search_id", format_id(search.id)},
          {"scoring", search.plans.front().summary.scoring},
          {"units", units_in(search)},
          {"seconds", seconds},
          {"regions", rows}};
}

}  // namespace

PlanReport plan(const PlanRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  request.check();
  const ThreadAllowance threads(request.run.threads());
  std::optional<OutputFolder> out;
  if (request.out) out.emplace(*request.out, request.inputs(), observer);
  std::unique_ptr<Backend> opened;
  const Machine machine{[&]() -> Backend& {
    if (!opened) opened = open_backend(request.run.device_choice());
    return *opened;
  }};
  const Source source = read_source(request);
  stop_if_cancelled(observer);
  PlannedSearch search = plan_search(request, source, out, machine, observer);
  std::string json = json_of(search).dump(2) + "\n";
  if (out) {
    if (!request.lazy) check_room_for_units(search, out->path());
    search.store(*out, observer);
    if (request.lazy) {
      log::info("wrote the plan to {}; 'units' writes any of its units, 0 to {}",
                out->path().string(), units_in(search) - 1);
    } else {
      write_all_units(search, out->path(), observer);
    }
  }
  return {std::move(search.plans), std::move(json)};
}

}  // namespace spinseek::api
