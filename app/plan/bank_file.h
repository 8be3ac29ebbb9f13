// The user's own bank of orbits: a text file with a period in days, an axis in light-seconds and an
// ascending node as an MJD on each line. It is read a piece at a time, so it may be of any length.
#pragma once

#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

#include "app/space/parameters.h"
#include "app/table/text_table.h"
#include "app/timing/mjd.h"

namespace spinseek {

struct BankOrbit {
  double period_days = 0;
  double a1_light_seconds = 0;
  Mjd ascending_node;

  // Sets the orbit's three Parameters.
  void put(Parameters& at, Mjd epoch) const;
};

inline constexpr double kShortestPeriodDays = 1e-3;
inline constexpr double kLongestPeriodDays = 1e5;
inline constexpr double kLargestAxisLightSeconds = 3e4;

// Takes a file's pieces in order. The first rows set the layout.
class BankParser {
 public:
  // Whole lines. Throws InputError.
  std::vector<BankOrbit> parse(std::string_view text);

 private:
  bool find_layout(const TextRow& row);
  BankOrbit orbit_in(const TextRow& row);

  char separator_ = 0;
  u64 lines_ = 0;
  std::vector<TextRow> before_;  // the titles and comments so far
  Fields header_;
  std::size_t width_ = 0;                 // 0 until the data starts
  std::array<std::size_t, 3> columns_{};  // of pb, a1 and tasc
  DecimalReader decimals_;
};

class BankFile {
 public:
  // Reads it through once. Throws InputError, naming the file.
  BankFile(std::filesystem::path path, Mjd epoch);

  u64 size() const { return size_; }
  u64 fingerprint() const { return fingerprint_; }
  // Sets a box's orbit to the smallest that holds the bank.
  void put_hull(Box& box) const;

  // Sets the orbit's three Parameters. Rows that are near each other are the fastest.
  void put(Parameters& at, u64 row) const;

 private:
  struct Piece {
    u64 offset = 0;
    u64 first_row = 0;
    u64 fingerprint = 0;
    BankParser parser;  // as the earlier pieces left it
  };

  std::filesystem::path path_;
  Mjd epoch_;
  std::vector<Piece> pieces_;
  u64 size_ = 0;
  u64 fingerprint_ = 0;
  Box hull_{};

  mutable u64 first_held_ = 0;
  mutable std::vector<BankOrbit> held_;
};

}  // namespace spinseek
