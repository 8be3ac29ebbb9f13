// Describes any FITS or text file, even one that cannot be read as photons.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spinseek {

struct FileOutline {
  std::string format;      // "FITS" or "text"
  std::uint64_t rows = 0;  // lines, or rows in the table of times or else in the first table
  std::vector<std::string> columns;
  std::vector<std::string> tables;    // each one's name and rows
  std::vector<std::string> keywords;  // those that bear on reading it, as NAME = VALUE
  std::string telescope;
};

// Throws InputError, which does not name the file, if it cannot be opened as either.
FileOutline outline_of(const std::string& path);

}  // namespace spinseek
