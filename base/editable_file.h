// Files that a user may have edited since we wrote them.
#pragma once

#include <filesystem>
#include <string_view>

namespace spinseek {

// As write_file. If the path holds anything else, that moves to PATH.old, or PATH.old2 and so on,
// with a warning.
void write_editable_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace spinseek
