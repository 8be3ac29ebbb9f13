// A survey's table of sources. docs/how-to/survey.md has its columns.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "app/table/unpack.h"

namespace spinseek {

struct SourceRow {
  std::string name;
  std::string photons;
  double share = 1;
  std::map<std::string, std::string> cells;  // those that have a value, by flag
  std::string fault;                         // why the row cannot be used, if so
};

// `flags` are those that may be columns, such as "sky-radius". Throws InputError for a fault that
// is not one row's.
std::vector<SourceRow> parse_source_table(InputBytes bytes, const std::vector<std::string>& flags);

// Spells a source's name in ASCII, so that it is safe in a path, a link or a shell.
std::string folder_name(std::string_view source);

}  // namespace spinseek
