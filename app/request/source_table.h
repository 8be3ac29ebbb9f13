// A survey's table of sources, as text. docs/survey.md has its columns.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace spinseek {

struct SourceRow {
  std::string name;
  std::string photons;
  double share = 1;
  std::map<std::string, std::string> cells;  // the filled ones, by flag
  std::string fault;                         // if the row cannot be used
};

// `flags` are those that may be columns, such as "sky-radius". Throws InputError for a fault that
// is not one row's.
std::vector<SourceRow> parse_source_table(std::string_view text,
                                          const std::vector<std::string>& flags);

// One name in ASCII, safe in a path, a link or a shell.
std::string folder_name(std::string_view source);

}  // namespace spinseek
