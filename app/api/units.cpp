#include "app/api/units.h"

#include "app/folder/output_folder.h"
#include "app/folder/plan_folder.h"
#include "app/unit/envelope.h"
#include "app/unit/job_file.h"
#include "app/unit/old_format.h"
#include "base/files.h"
#include "base/text.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

// One plan's part of the range, in its own numbers.
struct PlanRange {
  PlanFolder plan;
  fs::path out;
  UnitRun numbers;
  std::optional<PlanFile> file{};

  std::string bytes(u32 number, bool as_job) const {
    if (!as_job) return format_work_unit(plan.unit(number));
    return format_job(file.value().first_unit, number, file->units.bands_of(number));
  }
};

// A region that is not planned yet counts as one unit, as it does in result.json.
std::vector<PlanRange> plans_in_range(const UnitsRequest& request, const StoredSearch& search) {
  std::vector<PlanRange> ranges;
  u64 first = 0;
  for (const StoredSource& source : search.sources) {
    if (!source.fault.empty()) throw InputError("{}", source.fault);
    for (const auto& [place, summary] : source.plans) {
      const fs::path folder = search.folder / place;
      const u64 start = std::exchange(first, first + (summary ? summary->units : 1));
      if (request.last < start || request.first >= first) continue;
      std::optional<PlanFile> file = read_plan_file(folder);
      if (!summary || (!file && request.jobs)) {
        throw InputError("{}: it has no plan.bin; repeat the command that began it",
                         folder.string());
      }
      if (request.jobs && file->first_unit.scoring_version < kOldestCodecFormat) {
        throw InputError("`jobs`: {} is of scoring 1, so it gives only whole units",
                         folder.string());
      }
      PlanFolder plan{folder, *summary};
      if (file) plan.units = file->units;
      const auto own = [&](u64 n) {
        return static_cast<u32>(std::clamp(n, start, first - 1) - start);
      };
      ranges.push_back({std::move(plan),
                        request.out / place,
                        {own(request.first), own(request.last)},
                        std::move(file)});
    }
  }
  if (first == 0) {
    throw InputError("{}: it has no plan; 'plan' with `lazy` writes one", request.plan.string());
  }
  if (request.last >= first) {
    throw InputError("`range`: the plan in {} has only units 0 to {}", request.plan.string(),
                     first - 1);
  }
  return ranges;
}

// Returns whether the file had to be written. Only a damaged one is replaced.
bool put(const fs::path& path, FileKind kind, const std::string& file) {
  // Another zlib packs the same contents into other bytes.
  const auto contents = [&](std::string_view some) {
    return unseal(kind, UINT32_MAX, some).contents;
  };
  if (const auto there = is_there(path) ? parse_if_whole(path, contents) : std::nullopt) {
    if (*there != contents(file)) throw OtherSearch(path);
    return false;
  }
  write_file(path, file);
  return true;
}

}  // namespace

u64 write_units(const UnitsRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  if (request.first > request.last) throw InputError("`range`: it ends before it starts");
  const StoredSearch search = load_search(request.plan);
  const std::vector<PlanRange> ranges = plans_in_range(request, search);
  const OutputFolder out(request.out, {}, observer);
  search.is_survey ? out.claim_for_survey() : out.claim(search.sources.front().id());

  const char* extension = request.jobs ? ".job" : ".wu";
  double bytes = 0;
  for (const PlanRange& range : ranges) {
    const std::optional<PlanSummary> there = read_plan_summary(range.out);
    if (there && there->id != range.plan.summary.id) throw OtherSearch(range.out);
    const u64 count = u64{range.numbers.last} - range.numbers.first + 1;
    const u64 present = std::min<u64>(files_in(range.out, extension).size(), count);
    bytes +=
        bytes_on_disk(count - present,
                      static_cast<double>(range.bytes(range.numbers.first, request.jobs).size()));
  }
  check_space(request.out, bytes, "ask for a shorter `range`");

  const u64 count = request.last - request.first + 1;
  u64 written = 0;
  double done = 0;
  for (const PlanRange& range : ranges) {
    make_folder(range.out);
    if (request.jobs)
      put(range.out / "shared.wu", FileKind::work_unit, range.file.value().first_unit_file);
    for (u32 number = range.numbers.first; number <= range.numbers.last; ++number) {
      stop_if_cancelled(observer);
      const fs::path path = unit_path(range.out, number).replace_extension(extension);
      const FileKind kind = request.jobs ? FileKind::job : FileKind::work_unit;
      if (put(path, kind, range.bytes(number, request.jobs))) ++written;
      observer.progress(++done / static_cast<double>(count));
    }
  }
  log::info("wrote {} to {}{}", counted(written, request.jobs ? "job" : "work unit"),
            request.out.string(),
            written < count ? fmt::format("; {} were already there", count - written) : "");
  return written;
}

}  // namespace spinseek::api
