#include "app/folder/plan_file.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include "app/unit/codec.h"
#include "app/unit/envelope.h"
#include "app/unit/old_format.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr u32 kPlanFormat = 1;

// The a1, fb and tasc of each row of a bank file.
using Rows = std::vector<std::array<double, 3>>;

Rows rows_of(const Tiling& tiling) {
  if (tiling.rows > kMaxContentBytes / sizeof(Rows::value_type)) {
    throw InputError("`bank`: its {} orbits are too many for a saved plan", tiling.rows);
  }
  Rows rows(tiling.rows);
  for (u64 row = 0; row < tiling.rows; ++row) {
    Parameters at{};
    tiling.put_row(at, row);
    rows[row] = {at[kA1], at[kFb], at[kTasc]};
  }
  return rows;
}

std::shared_ptr<const Tiling> with_rows(Tiling tiling, Rows rows) {
  check_tiling(tiling);
  if (rows.size() != tiling.rows) throw InputError("it does not list the orbits of its bank");
  tiling.put_row = [all = std::make_shared<const Rows>(std::move(rows))](Parameters& at, u64 row) {
    std::ranges::copy(all->at(row), at.begin() + kA1);
  };
  return std::make_shared<const Tiling>(std::move(tiling));
}

// The rest is checked in each unit, when that is made.
void check_bands(const PlanUnits& units) {
  constexpr double kMostTrials = 0x1p62;
  constexpr double kMostCost = 1e100;
  const auto fits = [](const PlannedBand& planned) {
    const Band& band = planned.band;
    const double f1_reach = std::abs(static_cast<double>(band.f1_first)) +
                            std::abs(static_cast<double>(band.f1_step)) * band.f1_count;
    const double trials = static_cast<double>(planned.slots) * band.f1_count;
    return trials > 0 && trials < kMostTrials && f1_reach < 0x1p63 && planned.bank_mismatch > 0 &&
           planned.f2.count > 0;
  };
  const std::vector<double>& costs = units.cost_before;
  if (units.bands.empty() || !std::ranges::all_of(units.bands, fits) ||
      costs.size() != units.bands.size() + 1 || costs.front() != 0 ||
      !std::ranges::is_sorted(costs) || !Range{1 / kMostCost, kMostCost}.holds(costs.back())) {
    throw InputError("its bands are out of range");
  }
}

}  // namespace

std::string format_seconds(const ModelSeconds& seconds) {
  return fmt::format("{} on an H100, or {} on one CPU core", format_duration(seconds.h100),
                     format_duration(seconds.cpu_core));
}

PlanSummary summary_of(const Plan& plan, std::optional<double> default_sky_radius) {
  const SearchInfo& search = plan.search();
  const SearchSummary& summary = search.summary;
  nlohmann::ordered_json json = {{"search_id", format_id(search.id)},
                                 {"scoring", kScoringVersion},
                                 {"units", search.unit_count},
                                 {"photons", summary.photons},
                                 {"screened_photons", summary.screened_photons},
                                 {"pairs", static_cast<u64>(plan.pairs())}};
  for_each_setting([&](const char* name, auto value) { json[name] = value; }, plan.depth());
  json["default_sky_radius"] = nullptr;
  if (default_sky_radius) json["default_sky_radius"] = *default_sky_radius;
  json["bands"] = plan.layout().bands.size();
  json["trials"] = std::round(summary.trials);
  json["cells"] = std::round(summary.cells);
  json["seconds"] = {{kH100.name, plan.seconds(kH100)}, {kCpuCore.name, plan.seconds(kCpuCore)}};
  const auto fractions = [](const Sensitivity& some) -> nlohmann::ordered_json {
    return {{"sinusoid", some.sinusoid}, {"narrow", some.narrow}, {"double", some.double_peak}};
  };
  json["amplitude"] = plan.least_amplitude();
  json["sensitivity"] = fractions(summary.sensitivity);
  json["steady_amplitude"] = plan.steady_amplitude();
  json["steady_sensitivity"] = fractions(summary.steady_sensitivity);
  return parse_plan_summary(json.dump(2) + "\n");
}

PlanSummary parse_plan_summary(std::string_view text) {
  PlanSummary summary{.depth = {}, .json = std::string(text)};
  try {
    const auto json = nlohmann::ordered_json::parse(text);
    const auto count = [](double value) { return Range{1, 4e9}.holds(value) ? u32(value) : 0; };
    summary.id = std::stoull(json.at("search_id").get<std::string>(), nullptr, 16);
    summary.has_defaults = json.contains("default_sky_radius");
    if (summary.has_defaults && !json["default_sky_radius"].is_null())
      summary.default_sky_radius =
          std::clamp(json["default_sky_radius"].get<double>(), 0.0, 3600.0);
    summary.scoring = count(json.value("scoring", 1.0));
    for_each_setting(
        [&]<class T>(const char* name, std::optional<T>& setting) {
          if (json.contains(name)) setting = T(std::clamp(json[name].get<double>(), 0.0, 1e18));
        },
        summary.depth);
    summary.depth.taps = summary.depth.taps.value_or(1);
    summary.depth.eras = summary.depth.eras.value_or(1);
    if (summary.scoring <= kScoringVersion) check_depth(summary.depth);
    const auto size = [&](const char* key) {
      return std::clamp(json.value(nlohmann::ordered_json::json_pointer(key), 0.0), 1e-3, 1e15);
    };
    summary.seconds = {size("/seconds/h100"), size("/seconds/cpu-core")};
    summary.photons = static_cast<u64>(size("/photons"));
    summary.pairs = static_cast<u64>(size("/pairs")) * *summary.depth.taps;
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

// The patches, the bands and the cascade are written as a unit writes them.
std::string format_plan_file(const PlanUnits& units) {
  UnitMethod method = units.blank.method;
  method.tiling = *units.tiling;
  std::vector<u64> slots;  // These may be more than a unit's band can have.
  for (const PlannedBand& band : units.bands) {
    method.bands.push_back({band.band, band.top_hertz, band.bank_mismatch, 0, 0, {}, band.f2});
    slots.push_back(band.slots);
  }
  UnitEncoder encoder;
  encoder.version = units.blank.scoring_version;
  encoder(format_work_unit(units.unit(0)), method, slots, rows_of(*units.tiling),
          units.cost_before);
  return seal(FileKind::plan, kPlanFormat, encoder.bytes());
}

PlanFile parse_plan_file(std::string_view file) {
  const Unsealed opened = unseal(FileKind::plan, kPlanFormat, file);
  PlanFile plan;
  PlanUnits& units = plan.units;
  UnitMethod method;
  std::vector<u64> slots;
  Rows rows;
  UnitDecoder decoder(opened.contents);
  decoder(plan.first_unit_file);
  units.blank = plan.first_unit = parse_work_unit(plan.first_unit_file);
  decoder.version = plan.first_unit.scoring_version;
  decoder(method, slots, rows, units.cost_before);
  decoder.finish();
  if (slots.size() != method.bands.size()) throw InputError("its bands are out of range");
  for (const SlotBand& band : method.bands) {
    units.bands.push_back(
        {band.band, band.top_hertz, band.mismatch, slots[units.bands.size()], band.f2});
  }
  check_bands(units);
  units.tiling = with_rows(std::move(method.tiling), std::move(rows));

  units.blank.scoring_version = std::max(units.blank.scoring_version, kOldestCodecFormat);
  units.blank.workload.bands.clear();
  units.blank.method = {{}, {}, plan.first_unit.method.cascade};
  return plan;
}

}  // namespace spinseek
