#include "app/table/text_rows.h"

#include <csv.h>

#include <algorithm>
#include <new>

namespace spinseek {

TextRows::TextRows(InputBytes bytes, char separator)
    : bytes_(std::move(bytes)),
      lines_(bytes_.piece()),
      separator_(separator),
      parser_(new csv_parser{}, [](csv_parser* parser) {
        csv_free(parser);
        delete parser;
      }) {
  csv_init(parser_.get(), CSV_EMPTY_IS_NULL);
  csv_set_delim(parser_.get(), separator);
}

std::optional<std::string_view> TextRows::next_line() {
  std::optional<std::string_view> line = lines_.next();
  for (; !line && bytes_.advance(); line = lines_.next()) {
    lines_ = Lines(bytes_.piece(), lines_.number());
  }
  return line;
}

void TextRows::feed(std::string_view line) {
  buffer_.assign(line);
  if (separator_ == kBlanks) std::ranges::replace(buffer_, '\t', kBlanks);
  buffer_ += '\n';
  const auto take_field = [](void* start, std::size_t size, void* self) {
    TextRows& rows = *static_cast<TextRows*>(self);
    if (start == nullptr && rows.separator_ == kBlanks) return;
    rows.row_.fields.emplace_back(trim({static_cast<const char*>(start), size}));
  };
  const auto end_row = [](int, void* self) { static_cast<TextRows*>(self)->row_ended_ = true; };
  if (csv_parse(parser_.get(), buffer_.data(), buffer_.size(), take_field, end_row, this) !=
      buffer_.size()) {
    throw std::bad_alloc();
  }
}

// A spreadsheet's cell may hold line ends. But one stray quote must not swallow rows.
void TextRows::finish_quoted_row() {
  for (std::size_t bytes = 0; !row_ended_;) {
    const std::optional<std::string_view> line = next_line();
    const std::string_view text = line.value_or("");
    const auto inside = split_words(text.substr(0, text.find('"')), std::string{separator_, '\t'});
    bytes += text.size() + 1;
    if (!line || bytes > kMaxLineBytes || std::ranges::any_of(inside, is_number)) {
      throw InputError("line {}: a quote is not closed", row_.line);
    }
    feed(*line);
  }
}

TextRow* TextRows::next() {
  for (bool gap = false; const std::optional<std::string_view> whole = next_line(); gap = true) {
    std::string_view line = *whole;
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
    row_.line = lines_.number();
    row_.follows_gap = gap;
    row_ended_ = false;
    feed(line);
    if (!row_ended_ && row_.is_comment) feed("\"");
    finish_quoted_row();
    if (std::ranges::any_of(row_.fields, is_filled)) return &row_;
  }
  return nullptr;
}

}  // namespace spinseek
