#include "app/request/plan_request.h"

#include "base/checks.h"

namespace spinseek {

std::optional<DeviceSpeed> model_named(std::string_view device) {
  if (device == kThisDevice) return std::nullopt;
  return device == kCpuCore.name ? kCpuCore : kH100;
}

std::optional<DeviceSpeed> PlanRequest::budget_model() const {
  return budget_device ? model_named(*budget_device) : std::nullopt;
}

std::vector<std::filesystem::path> PlanRequest::inputs() const {
  std::vector<std::filesystem::path> files = input_files(photons, box.par);
  for (const auto& file : {box.catalogue, box.bank, box.population}) {
    if (file) files.push_back(*file);
  }
  return files;
}

void PlanRequest::check() const {
  box.check();
  if (budget) check_positive("budget", *budget);
  if (box.has_regions() && box.depth.window)
    throw InputError("`window`: each region has its own; give `f0`, and no `by_region`");
  check_between("units", units.value_or(1), 1, 1'000'000'000);
  if (unit_time) check_positive("unit_time", *unit_time);
  const std::string devices = fmt::format("{}|{}|{}", kH100.name, kCpuCore.name, kThisDevice);
  check_choice("unit_device", unit_device, devices);
  if (budget_device) check_choice("budget_device", *budget_device, devices);
  if (budget_device && !budget) throw InputError("`budget_device`: it needs a `budget`");
  if (out && out->empty()) throw InputError("`out`: name a folder");
  run.check();
}

}  // namespace spinseek
