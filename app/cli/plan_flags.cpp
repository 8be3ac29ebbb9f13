#include "app/cli/plan_flags.h"

#include "app/cli/quantities.h"

namespace spinseek::cli {

void PlanFlags::declare(Flags& flags) {
  photons_.declare(flags);
  declare_search(flags);
}

void PlanFlags::declare_options(Flags& flags) {
  photons_.declare_options(flags);
  declare_search(flags);
}

void PlanFlags::declare_search(Flags& flags) {
  box_.declare(flags);
  box_.declare_source(flags);
  flags.option("--budget", budget_,
               "Choose the most sensitive search that takes this long, such as 2h");
  flags.option("--budget-device", request_.budget_device,
               "The device that --budget is for: h100, cpu-core or this (default: this)");
  flags.flag("--by-region", request_.box.by_region,
             "Go deepest in the regions of f0 and f1 where pulsars are likeliest");
  flags.option("--population", request_.box.population,
               "Take those from this table of pulsars' f0 and f1 (default: the LAT's pulsars)");
  flags.group("Work units");
  flags.option("--units", request_.units, "Make at least so many");
  flags.option("--unit-time", unit_time_, "Make so many that each takes this long, such as 20min");
  flags.choice("--unit-device", request_.unit_device,
               {std::string(kH100.name), std::string(kCpuCore.name), std::string(kThisDevice)},
               "The device that --unit-time is for");
}

PlanRequest PlanFlags::request(const std::optional<std::filesystem::path>& out,
                               const RunOptions& run) const {
  PlanRequest request = request_;
  const ReadOptions options = photons_.options();
  request.photons = options;
  request.box = box_.request();
  request.box.by_region = request_.box.by_region;
  request.box.population = request_.box.population;
  request.box.catalogue = options.catalogue;
  if (budget_) request.budget = seconds_flag("--budget", *budget_);
  if (unit_time_) request.unit_time = seconds_flag("--unit-time", *unit_time_);
  request.out = out;
  request.run = run;
  return request;
}

}  // namespace spinseek::cli
