#include "app/folder/search_folder.h"

#include <utility>

#include "app/folder/disk_space.h"
#include "app/folder/resume.h"
#include "base/files.h"

namespace spinseek {
namespace {

bool is_short(const Plan& plan) {
  constexpr u32 kMostUnitsKept = 100;
  constexpr double kMostBytesKept = 100e6;
  const u32 units = plan.search().unit_count;
  return units == 1 || (units <= kMostUnitsKept && units * mean_unit_bytes(plan) <= kMostBytesKept);
}

}  // namespace

SearchFolder::SearchFolder(std::filesystem::path folder, const Plan& plan)
    : folder_(std::move(folder)), plan_(plan), keeps_all_units_(is_short(plan)) {
  save_plan(plan, folder_);
  if (!keeps_all_units_ || has_plan_file(folder_)) saved_.emplace(stored_plan(folder_, plan));
}

WorkUnit SearchFolder::unit(u32 number) const {
  if (auto there = saved_unit(folder_, plan_.search(), number)) return *there;
  WorkUnit made = saved_ ? saved_->unit(number) : plan_.unit(number);
  if (keeps_all_units_ || number == 0)
    write_file(unit_path(folder_, number), format_work_unit(made));
  return made;
}

std::filesystem::path SearchFolder::result_path(u32 number) const {
  return spinseek::result_path(folder_, number);
}

}  // namespace spinseek
