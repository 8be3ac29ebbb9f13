#include "app/request/source_table.h"

#include <algorithm>

#include "app/table/text_table.h"
#include "base/range.h"

namespace spinseek {
namespace {

constexpr std::size_t kMostSources = 100'000;
constexpr std::size_t kLongestFolderName = 200;

// As a flag is spelt. It is empty for a column that is only the user's.
std::string column_of(std::string_view heading) {
  if (heading.starts_with('_')) return "";
  std::string name(heading.substr(std::min(heading.find_first_not_of('-'), heading.size())));
  for (char& c : name) {
    if (c == '_' || c == ' ') c = '-';
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return is_one_of(name, "note notes comment comments remark remarks") ? "" : name;
}

bool heads_sources(const TextRow& row) {
  return std::ranges::any_of(
      row.fields, [](const std::string& field) { return column_of(field) == "photons"; });
}

// It may follow a title. Without one, it may be the last comment before the sources.
std::optional<TextRow> heading_row(std::string_view text, char separator) {
  constexpr int kMostTitleRows = 10;
  TextTable table(text, separator);
  std::optional<TextRow> comment;
  for (int rows = 0; rows <= kMostTitleRows;) {
    const TextRow* row = nullptr;
    try {
      row = table.next();
    } catch (const InputError&) {  // quotes look wrong under another file's separator
      break;
    }
    if (row == nullptr) break;
    if (!row->is_comment && heads_sources(*row)) return *row;
    if (!row->is_comment) ++rows;
    if (rows == 0) comment = *row;
  }
  return comment && heads_sources(*comment) ? comment : std::nullopt;
}

std::pair<TextRow, char> find_headings(std::string_view text) {
  for (const char separator : {',', '\t', ';', '|', kBlanks}) {
    if (const std::optional<TextRow> row = heading_row(text, separator)) return {*row, separator};
  }
  throw InputError("it needs a line of headings, and one must be 'photons'");
}

Fields columns_of(const TextRow& headings, const std::vector<std::string>& flags) {
  Fields columns;
  for (const std::string& heading : headings.fields) {
    const std::string& column = columns.emplace_back(column_of(heading));
    if (column.empty()) continue;
    if (std::ranges::count(columns, column) > 1)
      throw InputError("it has two columns {}", excerpt(heading));
    if (!is_one_of(column, "name photons share") && std::ranges::count(flags, column) == 0) {
      throw InputError(
          "the column {} is no flag for photons, box or depth; to leave it out, start its heading "
          "with _",
          excerpt(heading));
    }
  }
  return columns;
}

void put_cell(const std::string& column, std::string text, char separator, SourceRow& row) {
  // A spreadsheet's error is not among these, and 'none' is a value.
  const bool is_blank = text.empty() || is_one_of(upper_case(text), "NA N/A NAN NULL - --");
  if (column.empty() || (is_blank && column != "name")) return;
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

std::string default_name(const SourceRow& row, std::size_t line) {
  if (row.cells.contains("source")) return row.cells.at("source");
  return row.photons.empty() ? fmt::format("line {}", line) : row.photons;
}

SourceRow source_of(const TextRow& text, const Fields& columns, char separator) {
  SourceRow row;
  for (std::size_t i = 0; i < std::min(columns.size(), text.fields.size()); ++i)
    put_cell(columns[i], text.fields[i], separator, row);
  if (row.name.empty()) row.name = default_name(row, text.line);
  if (row.photons.empty()) row.fault = "it names no photons";
  if (text.fields.size() != columns.size()) {
    row.fault = fmt::format("it has {}, under {}", counted(text.fields.size(), "field"),
                            counted(columns.size(), "heading"));
  }
  if (!row.fault.empty()) row.fault = fmt::format("line {}: {}", text.line, row.fault);
  return row;
}

}  // namespace

std::vector<SourceRow> parse_source_table(std::string_view text,
                                          const std::vector<std::string>& flags) {
  const auto [headings, separator] = find_headings(text);
  const Fields columns = columns_of(headings, flags);
  std::vector<SourceRow> rows;
  std::map<std::string, std::size_t> line_of_folder;
  TextTable table(text, separator);
  while (const TextRow* row = table.next()) {
    if (row->is_comment || row->line <= headings.line) continue;
    if (rows.size() == kMostSources) throw InputError("it has over {} sources", kMostSources);
    const std::string& name = rows.emplace_back(source_of(*row, columns, separator)).name;
    const auto [first, is_new] = line_of_folder.emplace(upper_case(folder_name(name)), row->line);
    if (!is_new) {
      throw InputError("line {}: {} would share a folder with line {}; give it another name",
                       row->line, excerpt(name), first->second);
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
