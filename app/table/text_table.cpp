#include "app/table/text_table.h"

#include <csv.h>

#include <algorithm>
#include <map>
#include <new>

#include "base/error.h"

namespace spinseek {
namespace {

void free_parser(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

// What a spreadsheet leaves in a cell that it could not compute. It is no comment.
bool starts_with_error(std::string_view text) {
  static const auto errors =
      split_words("#N/A #DIV/0! #VALUE! #REF! #NUM! #NULL! #NAME? #SPILL! #CALC! #ERROR!");
  return std::ranges::any_of(errors,
                             [text](std::string_view error) { return text.starts_with(error); });
}

std::string pointed(std::string_view field) {
  std::string text(field);
  std::replace(text.begin(), text.end(), ',', '.');
  return text;
}

// How well a separator suits the rows of one width. More is better, and the first member counts
// most.
struct Suitability {
  std::size_t numeric_characters = 0;
  std::size_t rows = 0;
  auto operator<=>(const Suitability&) const = default;  // NOLINT(modernize-use-nullptr)
};

Suitability suitability(std::string_view text, char separator) {
  constexpr std::size_t kSampleRows = 200;
  Suitability found;
  std::map<std::size_t, Suitability> by_width;
  bool one_heading = false;
  try {
    TextTable table(text, separator);
    for (std::size_t rows = 0; rows < kSampleRows;) {
      const TextRow* row = table.next();
      if (row == nullptr) break;
      if (row->is_comment) continue;
      ++rows;
      const bool is_lone = row->fields.size() == 1;
      std::size_t characters = 0;
      for (const std::string& field : row->fields) {
        // With nothing beside it, 55000,5 is one number only under a lone heading.
        const bool is_doubtful = is_lone && !one_heading && field.find(',') != std::string::npos;
        if (is_number(field) && !is_doubtful) characters += field.size();
      }
      if (found.numeric_characters == 0 && !is_number(row->fields[0])) {
        one_heading = is_lone && row->text.find(',') == std::string_view::npos;
      }
      Suitability& alike = by_width[row->fields.size()];
      alike = {alike.numeric_characters + characters, alike.rows + 1};
      found = std::max(found, alike);
    }
  } catch (const InputError&) {
    ++found.numeric_characters;  // so that reading meets the fault again, if no other can do better
  }
  return found;
}

// Between blanks, "time (s)" is one heading.
Fields with_units_joined(const Fields& words) {
  Fields headings;
  for (const std::string& word : words) {
    if (!headings.empty() && (word.starts_with('(') || word.starts_with('['))) {
      headings.back() += " " + word;
    } else {
      headings.push_back(word);
    }
  }
  return headings;
}

std::size_t filled_width(const Fields& fields) {
  std::size_t width = fields.size();
  while (width > 0 && fields[width - 1].empty()) --width;
  return width;
}

}  // namespace

TextTable::TextTable(std::string_view text, char separator, std::size_t lines_before)
    : lines_(text),
      separator_(separator),
      lines_before_(lines_before),
      parser_(new csv_parser{}, free_parser) {
  csv_init(parser_.get(), CSV_EMPTY_IS_NULL);
  csv_set_delim(parser_.get(), separator);
}

void TextTable::feed(std::string_view line) {
  buffer_.assign(line);
  if (separator_ == kBlanks) std::replace(buffer_.begin(), buffer_.end(), '\t', kBlanks);
  buffer_ += '\n';
  const auto take_field = [](void* start, std::size_t size, void* self) {
    TextTable& table = *static_cast<TextTable*>(self);
    if (start == nullptr && table.separator_ == kBlanks) return;
    table.row_.fields.emplace_back(trim({static_cast<const char*>(start), size}));
  };
  const auto end_row = [](int, void* self) { static_cast<TextTable*>(self)->row_ended_ = true; };
  if (csv_parse(parser_.get(), buffer_.data(), buffer_.size(), take_field, end_row, this) !=
      buffer_.size()) {
    throw std::bad_alloc();
  }
}

// A spreadsheet's cell may hold line ends. But one stray quote must not swallow rows.
void TextTable::finish_quoted_row() {
  for (std::size_t bytes = 0; !row_ended_;) {
    const std::optional<std::string_view> line = lines_.next();
    const std::string_view text = line.value_or("");
    const auto inside = split_words(text.substr(0, text.find('"')), std::string{separator_, '\t'});
    bytes += text.size() + 1;
    if (!line || bytes > kMaxLineBytes || std::ranges::any_of(inside, is_number)) {
      throw InputError("line {}: a quote is not closed", row_.line);
    }
    feed(*line);
  }
}

const TextRow* TextTable::next() {
  for (bool gap = false; const std::optional<std::string_view> whole = lines_.next(); gap = true) {
    std::string_view line = *whole;
    if (trim(line).empty()) continue;
    row_.is_comment = trim(line).starts_with('#') && !starts_with_error(trim(line));
    if (row_.is_comment) {
      line = trim(line.substr(line.find('#') + 1));
    } else if (const std::size_t remark = line.find(" #");
               remark < line.find('"') && !starts_with_error(line.substr(remark + 1))) {
      line = line.substr(0, remark);
    }
    if (trim(line).empty()) continue;
    row_.fields.clear();
    row_.text = trim(line);
    row_.line = lines_read();
    row_.follows_gap = gap;
    row_ended_ = false;
    feed(line);
    if (!row_ended_ && row_.is_comment) feed("\"");
    finish_quoted_row();
    if (filled_width(row_.fields) > 0) return &row_;
  }
  return nullptr;
}

char find_separator(std::string_view text) {
  char best = '\t';
  Suitability most = suitability(text, best);
  for (const char separator : {';', ',', '|', kBlanks}) {
    if (const Suitability found = suitability(text, separator); found > most) {
      most = found;
      best = separator;
    }
  }
  return best;
}

std::string DecimalReader::with_point(std::string_view field) {
  const std::size_t at = field.find_first_of(".,");
  if (at == std::string_view::npos || field[at] == mark_ || !is_number(field))
    return pointed(field);
  if (mark_ != 0) {
    throw InputError(
        "{} has a '{}' where earlier numbers have a '{}'; use one decimal mark, and none for "
        "thousands",
        excerpt(field), field[at], mark_);
  }
  mark_ = field[at];
  return pointed(field);
}

bool is_number(std::string_view field) { return parse_number(pointed(field)).has_value(); }

bool is_missing(std::string_view field) {
  return field.empty() || starts_with_error(field) ||
         is_one_of(upper_case(field), "NAN -NAN NA N/A NULL NONE INF -INF - --");
}

bool mentions(std::string_view heading, std::string_view words) {
  std::string spaced;
  for (char last = ' '; const char c : heading) {
    if (is_lower(last) && is_upper(c)) spaced += ' ';
    spaced += is_lower(c) || is_upper(c) || is_digit(c) || (c & 0x80) != 0 ? c : ' ';
    last = c;
  }
  spaced = upper_case(spaced + " " + std::string(heading));  // whole too, for the likes of ToA
  return std::ranges::any_of(split_words(spaced),
                             [words](std::string_view word) { return is_one_of(word, words); });
}

std::optional<Fields> as_headings(const TextRow& row, const TextRow& data) {
  std::vector<Fields> readings = {row.fields, with_units_joined(row.fields)};
  if (row.is_comment) {  // numpy puts its header there as it was typed, whatever the separator
    const auto words = split_words(row.text, " \t,;");
    readings.push_back(with_units_joined({words.begin(), words.end()}));
  }
  if (row.fields.size() != data.fields.size() || row.text.find_first_of(",;|\t") == row.text.npos) {
    std::swap(readings[0], readings[1]);
  }
  for (Fields& headings : readings) {
    const bool has_row_names =
        !row.is_comment && headings.size() + 1 == data.fields.size() &&
        (data.text.starts_with('"') ? data.fields[0].find_first_of(".,") == std::string::npos
                                    : data.fields[0] == "1");
    if (has_row_names) headings.insert(headings.begin(), "");
    if (filled_width(headings) <= data.fields.size() &&
        filled_width(data.fields) <= headings.size()) {
      headings.resize(data.fields.size());
      return headings;
    }
  }
  return std::nullopt;
}

}  // namespace spinseek
