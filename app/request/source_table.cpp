#include "app/request/source_table.h"

#include <algorithm>

#include "app/table/table.h"
#include "app/timing/numbers.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr std::size_t kMostSources = 100'000;
constexpr std::size_t kLongestFolderName = 200;

// Spells a heading as a flag is spelt. A column that is only for the user gets an empty name.
std::string column_of(std::string_view heading) {
  if (heading.starts_with('_')) return "";
  std::string name(heading.substr(std::min(heading.find_first_not_of('-'), heading.size())));
  for (char& c : name) {
    if (c == '_' || c == ' ') c = '-';
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return is_one_of(name, "note notes comment comments remark remarks") ? "" : name;
}

bool is_known(const std::string& column, const std::vector<std::string>& flags) {
  return is_one_of(column, "name photons share") || std::ranges::count(flags, column) > 0;
}

Fields columns_of(const Fields& headings, const std::vector<std::string>& flags) {
  Fields columns;
  for (const std::string& heading : headings) {
    const std::string& column = columns.emplace_back(column_of(heading));
    if (column.empty()) continue;
    if (std::ranges::count(columns, column) > 1)
      throw InputError("it has two columns {}", excerpt(heading));
    if (!is_known(column, flags)) {
      throw InputError(
          "the column {} is no flag for photons, box or depth; to leave it out, start its heading "
          "with _",
          excerpt(heading));
    }
  }
  return columns;
}

void put_cell(const std::string& column, std::string text, char separator, SourceRow& row) {
  if (column.empty() || (is_missing(text) && column != "name")) return;
  // Semicolons are how a spreadsheet with decimal commas saves a table.
  constexpr std::string_view kNotNumbers =
      "name source photons par spacecraft catalogue bank population weights harmonics sky-ellipse";
  if (separator == ';' && !is_one_of(column, kNotNumbers)) std::ranges::replace(text, ',', '.');
  if (column == "name") {
    std::ranges::replace_if(
        text, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    row.name = text;
  } else if (column == "photons") {
    row.photons = text;
  } else if (column != "share") {
    row.cells[column] = text;
  } else if (const auto share = parse_number(text); share && Range{1e-30, 1e30}.holds(*share)) {
    row.share = *share;
  } else {
    row.fault = fmt::format("its share, {}, is not a number over 0", excerpt(text));
  }
}

SourceRow source_in(TableReader& table, const Fields& columns) {
  SourceRow row;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    put_cell(columns[c], std::string(table.cell(c)), table.separator, row);
  }
  if (row.name.empty()) row.name = row.cells.contains("source") ? row.cells["source"] : row.photons;
  if (row.name.empty()) row.name = table.place();
  if (row.photons.empty()) row.fault = "it names no photons";
  if (const std::string misfit = table.misfit(); !misfit.empty()) row.fault = misfit;
  if (!row.fault.empty()) row.fault = fmt::format("{}: {}", table.place(), row.fault);
  return row;
}

}  // namespace

std::vector<SourceRow> parse_source_table(InputBytes bytes, const std::vector<std::string>& flags) {
  const auto is_usual = [&](const std::string& heading) {
    return is_filled(heading) &&
           (column_of(heading).empty() || is_known(column_of(heading), flags));
  };
  const auto table =
      open_table(std::move(bytes), {{{"photons", "PHOTONS"}},
                                    "it needs a line of headings, and one must be 'photons'",
                                    {},
                                    is_usual});
  const Fields columns = columns_of(table->headings, flags);
  std::vector<SourceRow> rows;
  std::map<std::string, std::string> place_of_folder;
  while (table->next()) {
    if (rows.size() == kMostSources) throw InputError("it has over {} sources", kMostSources);
    const std::string& name = rows.emplace_back(source_in(*table, columns)).name;
    const auto [first, is_new] =
        place_of_folder.emplace(upper_case(folder_name(name)), table->place());
    if (!is_new) {
      throw InputError("{}: {} would share a folder with {}; give it another name", table->place(),
                       excerpt(name), first->second);
    }
  }
  if (rows.empty()) throw InputError("it has no sources");
  return rows;
}

std::string folder_name(std::string_view source) {
  std::string name;
  for (const char c : source) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    const bool is_mark = !name.empty() && (c == '+' || c == '-' || c == '.');
    if ((c & 0x80) != 0) {
      name += fmt::format("{:02x}", static_cast<unsigned char>(c));
    } else {
      name += is_letter || is_mark || (c >= '0' && c <= '9') ? c : '_';
    }
  }
  return name.substr(0, kLongestFolderName);
}

}  // namespace spinseek
