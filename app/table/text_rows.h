// The rows of delimited text. libcsv takes the fields apart.
#pragma once

#include "app/table/table.h"
#include "base/text.h"

struct csv_parser;

namespace spinseek {

// As a separator, this stands for any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

class TextRows {
 public:
  // Throws InputError if the text is binary or UTF-16.
  TextRows(InputBytes bytes, char separator);

  // Returns null at the end. The row holds until the next call. Throws InputError.
  TextRow* next();

 private:
  std::optional<std::string_view> next_line();
  void feed(std::string_view line);
  void finish_quoted_row();

  InputBytes bytes_;
  Lines lines_;  // of the current piece
  char separator_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  std::string buffer_;
  TextRow row_;
  bool row_ended_ = false;
};

}  // namespace spinseek
