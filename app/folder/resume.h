// Going on from the plan and the units that an earlier run left in a folder.
#pragma once

#include <filesystem>

#include "app/folder/plan_folder.h"
#include "app/run/observer.h"

namespace spinseek {

[[noreturn]] void refuse_other_search(const std::filesystem::path& folder);

// Makes `plan`, which has its id, continue the saved one: the units that it makes from now on merge
// with those in the folder. Throws InputError if the folder holds another search.
void take_over(const std::filesystem::path& folder, const SavedPlan& saved, Plan& plan,
               Observer& observer);

// The unit in the folder, if it is whole and of this search. If another file has its name, that is
// warned of and removed.
std::optional<WorkUnit> saved_unit(const std::filesystem::path& folder, const SearchInfo& search,
                                   u32 number);

}  // namespace spinseek
