// The files whose names a user gives: no command may replace one of its inputs or other outputs,
// and a name's ending decides the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace spinseek {

inline constexpr std::string_view kFitsEndings = ".fits .fit .fts .ft1 .evt";
inline constexpr std::string_view kPageEndings = ".html .htm";

struct Output {
  std::optional<std::filesystem::path> path;  // nothing if the user did not ask for it
  // The endings that suit what is written, such as ".tim .txt". If there are any, a name is refused
  // whose ending stands for some other format.
  std::string_view endings{};
};

// A command calls this before any work. It throws InputError, naming the file, if an output is an
// input or another output, by any link or spelling and whether or not it exists yet; or if an
// output has an ending that does not suit it.
void check_collisions(const std::vector<Output>& outputs,
                      const std::vector<std::filesystem::path>& inputs);
// This also demands that each output names a file in a folder that exists.
void check_outputs(const std::vector<Output>& outputs,
                   const std::vector<std::filesystem::path>& inputs = {});

// Returns the name without a last ".gz", in either letter case.
std::filesystem::path without_gz(const std::filesystem::path& path);
// Says whether the ending before any ".gz" is one of these, in any letter case.
bool has_ending(const std::filesystem::path& path, std::string_view endings);

// Works as write_file does, but gzips the bytes if the name ends in ".gz".
void write_output(const std::filesystem::path& path, std::string_view bytes,
                  const std::filesystem::path& previous = {});

// Works as write_file does. If the path holds other contents, they move to PATH.old, or PATH.old2
// and so on, with a warning.
void write_editable_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace spinseek
