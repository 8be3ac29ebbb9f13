#include "app/folder/plan_summary.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace spinseek {

PlanSummary summary_of(const Plan& plan) {
  const SearchInfo& search = plan.search();
  const SearchSummary& summary = search.summary;
  nlohmann::ordered_json json = {{"search_id", format_id(search.id)},
                                 {"scoring", kScoringVersion},
                                 {"units", search.unit_count},
                                 {"photons", summary.photons},
                                 {"screened_photons", summary.screened_photons},
                                 {"pairs", static_cast<u64>(plan.layout().shape.pairs)}};
  for_each_setting([&](const char* name, auto value) { json[name] = value; }, plan.depth());
  json["bands"] = plan.layout().bands.size();
  json["trials"] = std::round(summary.trials);
  json["cells"] = std::round(summary.cells);
  json["seconds"] = {{kH100.name, plan.seconds(kH100)}, {kCpuCore.name, plan.seconds(kCpuCore)}};
  json["amplitude"] = plan.least_amplitude();
  json["sensitivity"] = {{"sinusoid", summary.sensitivity.sinusoid},
                         {"narrow", summary.sensitivity.narrow},
                         {"double", summary.sensitivity.double_peak}};
  return parse_plan_summary(json.dump(2) + "\n");
}

PlanSummary parse_plan_summary(std::string_view text) {
  PlanSummary summary{.depth = {}, .json = std::string(text)};
  try {
    const auto json = nlohmann::ordered_json::parse(text);
    const auto count = [](double value) { return Range{1, 4e9}.holds(value) ? u32(value) : 0; };
    summary.id = std::stoull(json.at("search_id").get<std::string>(), nullptr, 16);
    summary.scoring = count(json.value("scoring", 1.0));
    for_each_setting(
        [&]<class T>(const char* name, std::optional<T>& setting) {
          if (json.contains(name)) setting = T(std::clamp(json[name].get<double>(), 0.0, 1e18));
        },
        summary.depth);
    if (summary.scoring <= kScoringVersion) check_depth(summary.depth);
    summary.units = count(json.at("units"));
  } catch (const std::exception&) {
    summary.units = 0;
  }
  if (summary.units == 0 || summary.scoring == 0 || !summary.depth.window) {
    throw InputError("it is damaged, or not spinseek's; remove it or choose another `out`");
  }
  if (summary.scoring > kScoringVersion) {
    throw InputError("it needs scoring version {}, and this spinseek knows only up to {}",
                     summary.scoring, kScoringVersion);
  }
  return summary;
}

}  // namespace spinseek
