#include "app/api/units.h"

#include "app/folder/disk_space.h"
#include "app/folder/plan_file.h"
#include "app/folder/plan_folder.h"
#include "app/unit/envelope.h"
#include "base/text.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

void check(const UnitsRequest& request, const PlanFile& plan) {
  if (request.first > request.last) throw InputError("`range`: it ends before it starts");
  if (request.last >= plan.search().unit_count) {
    throw InputError("`range`: the plan in {} has only units 0 to {}", request.plan.string(),
                     plan.search().unit_count - 1);
  }
  if (request.jobs && plan.first_unit().scoring_version == 1) {
    throw InputError("`jobs`: a unit of scoring version 1 cannot be parted from its photons");
  }
  if (const auto saved = read_saved_plan(request.out); saved && saved->id != plan.search().id) {
    throw InputError("{}: it holds another search; choose another `out`", request.out.string());
  }
}

bool is_whole(FileKind kind, std::string_view file) {
  try {
    unseal(kind, UINT32_MAX, file);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

// Whether it had to be written. Only a damaged file is replaced.
bool put(const fs::path& path, FileKind kind, const std::string& file) {
  if (std::error_code ignored; fs::exists(path, ignored)) {
    const std::string there = read_file(path, kMaxContentBytes);
    if (there == file) return false;
    if (is_whole(kind, there)) {
      // Another zlib packs the same contents into other bytes.
      if (unseal(kind, UINT32_MAX, there).contents == unseal(kind, UINT32_MAX, file).contents)
        return false;
      throw InputError("{}: it belongs to another search; choose another `out`", path.string());
    }
    log::warning("{}: it is damaged, and will be replaced", path.string());
  }
  write_file(path, file);
  return true;
}

}  // namespace

u64 write_units(const UnitsRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  const PlanFile plan = read_plan_file(request.plan);
  check(request, plan);
  const auto file_of = [&](u64 number) {
    return with_file_name(plan_file_path(request.plan).string(), [&] {
      const auto unit = static_cast<u32>(number);
      return request.jobs ? plan.job_file(unit) : format_work_unit(plan.unit(unit));
    });
  };
  const char* extension = request.jobs ? ".job" : ".wu";
  const u64 count = request.last - request.first + 1;
  const std::size_t bytes_each =
      request.jobs ? file_of(request.first).size() : plan.first_unit_file().size();
  const u64 present = std::min<u64>(files_in(request.out, extension).size(), count);
  check_space(request.out, bytes_on_disk(count - present, static_cast<double>(bytes_each)),
              "ask for a shorter `range`");

  make_folder(request.out);
  if (request.jobs) put(request.out / "shared.wu", FileKind::work_unit, plan.first_unit_file());
  u64 written = 0;
  for (u64 number = request.first; number <= request.last; ++number) {
    stop_if_cancelled(observer);
    const fs::path path =
        unit_path(request.out, static_cast<u32>(number)).replace_extension(extension);
    if (put(path, request.jobs ? FileKind::job : FileKind::work_unit, file_of(number))) ++written;
    observer.progress(static_cast<double>(number - request.first + 1) / static_cast<double>(count));
  }
  log::info("wrote {} to {}{}", counted(written, request.jobs ? "job" : "work unit"),
            request.out.string(),
            written < count ? fmt::format("; {} were already there", count - written) : "");
  return written;
}

}  // namespace spinseek::api
