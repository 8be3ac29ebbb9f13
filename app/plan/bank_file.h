// The user's own bank of orbits: a text file with a period in days, an axis in light-seconds and an
// ascending node as an MJD on each line. It is read a piece at a time, so it may be of any length.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "app/space/parameters.h"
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

// `lines_before` counts the file's earlier lines, and is moved past these. Throws InputError.
std::vector<BankOrbit> parse_bank(std::string_view text, u64& lines_before);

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
