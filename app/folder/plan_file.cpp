#include "app/folder/plan_file.h"

#include <algorithm>
#include <utility>

#include "app/unit/codec.h"
#include "app/unit/envelope.h"
#include "app/unit/job_file.h"
#include "app/unit/result.h"
#include "base/log.h"

namespace spinseek {
namespace {

constexpr u32 kPlanFormat = 1;

// The a1, fb and tasc of each row of a bank file.
using Rows = std::vector<std::array<double, 3>>;

// The patches, the bands and the cascade are written as a unit of version 2 writes them.
using Writer = UnitEncoder;
using Reader = UnitDecoder;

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
void check_bands(const PlanParts& parts) {
  constexpr double kMostTrials = 0x1p62;
  constexpr double kMostCost = 1e100;
  const auto fits = [](const PlannedBand& planned) {
    const Band& band = planned.band;
    const double f1_reach = std::abs(static_cast<double>(band.f1_first)) +
                            std::abs(static_cast<double>(band.f1_step)) * band.f1_count;
    const double trials = static_cast<double>(planned.slots) * band.f1_count;
    return trials > 0 && trials < kMostTrials && f1_reach < 0x1p63 && planned.bank_mismatch > 0;
  };
  const std::vector<double>& costs = parts.cost_before;
  if (parts.bands.empty() || !std::ranges::all_of(parts.bands, fits) ||
      costs.size() != parts.bands.size() + 1 || costs.front() != 0 ||
      !std::ranges::is_sorted(costs) || !Range{1 / kMostCost, kMostCost}.holds(costs.back())) {
    throw InputError("its bands are out of range");
  }
}

}  // namespace

std::string format_plan_file(const Plan& plan) {
  const PlanParts parts = plan.parts();
  UnitMethod method = parts.method;
  method.tiling = *parts.tiling;
  std::vector<u64> slots;  // which may be more than a unit's band can have
  for (const PlannedBand& band : parts.bands) {
    method.bands.push_back({band.band, band.top_hertz, band.bank_mismatch, 0, 0, {}});
    slots.push_back(band.slots);
  }
  Writer writer;
  writer(format_work_unit(parts.unit(0)), method, slots, rows_of(*parts.tiling), parts.cost_before);
  return seal(FileKind::plan, kPlanFormat, writer.bytes());
}

struct PlanFile::Contents {
  explicit Contents(std::string_view file) {
    const Unsealed opened = unseal(FileKind::plan, kPlanFormat, file);
    Reader reader(opened.contents);
    UnitMethod& method = parts.method;
    std::vector<u64> slots;
    Rows rows;
    reader(first_file, method, slots, rows, parts.cost_before);
    reader.finish();
    if (slots.size() != method.bands.size()) throw InputError("its bands are out of range");
    for (const SlotBand& band : std::exchange(method.bands, {})) {
      parts.bands.push_back({band.band, band.top_hertz, band.mismatch, slots[parts.bands.size()]});
    }
    check_bands(parts);

    first = parse_work_unit(first_file);
    parts.scoring = first.scoring_version;
    parts.blank = first;
    parts.blank.workload.bands.clear();
    parts.tiling = with_rows(std::exchange(method.tiling, {}), std::move(rows));
  }

  std::string first_file;
  WorkUnit first;
  PlanParts parts;
};

PlanFile::PlanFile(std::string_view file) : PlanFile(Contents(file)) {}

PlanFile::PlanFile(Contents contents)
    : first_file_(std::move(contents.first_file)),
      first_(std::move(contents.first)),
      plan_(std::move(contents.parts)) {}

std::string PlanFile::job_file(u32 number) const {
  return format_job(first_, number, plan_.bands_of(number));
}

std::filesystem::path plan_file_path(const std::filesystem::path& folder) {
  return folder / "plan.bin";
}

bool has_plan_file(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::exists(plan_file_path(folder), ignored);
}

PlanFile read_plan_file(const std::filesystem::path& folder) {
  if (!has_plan_file(folder)) {
    throw InputError("{}: it has no plan.bin; 'plan' with `lazy` writes one", folder.string());
  }
  return parse_file(plan_file_path(folder), [](std::string_view file) { return PlanFile(file); });
}

PlanFile stored_plan(const std::filesystem::path& folder, const Plan& plan) {
  if (has_plan_file(folder)) {
    try {
      PlanFile saved = read_plan_file(folder);
      if (saved.search() == plan.search()) return saved;
      log::warning("{}: it is another plan; it will be replaced", plan_file_path(folder).string());
    } catch (const InputError& error) {
      log::warning("{}; it will be replaced", error.what());
    }
  }
  const std::string file = format_plan_file(plan);
  write_file(plan_file_path(folder), file);
  return PlanFile(file);
}

}  // namespace spinseek
