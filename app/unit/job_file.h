// A unit in a few hundred bytes: how it differs from a whole unit of the same
// search, which a host then needs only once.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/unit/result.h"

namespace spinseek {

std::string format_job(const WorkUnit& shared, u32 number, const std::vector<SlotBand>& bands);

// The whole unit, with the id that it has as a file of its own. Throws InputError.
WorkUnit parse_job(std::string_view job_file, std::string_view shared_file);

// `shared` is read only if the other is a job. Throws InputError, naming the file at fault.
WorkUnit read_unit_or_job(const std::filesystem::path& path, const std::filesystem::path& shared);

}  // namespace spinseek
