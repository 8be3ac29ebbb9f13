// Files that a user may have edited since we wrote them.
#pragma once

#include <filesystem>
#include <string_view>

namespace spinseek {

// Works as write_file does. If the path holds other contents, they move to PATH.old, or PATH.old2
// and so on, with a warning.
void write_editable_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace spinseek
