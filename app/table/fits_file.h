// The tables of a FITS file, through CFITSIO. An InputError from here does not name the file.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/timing/mjd.h"

namespace spinseek {

struct FitsColumn {
  std::string name;
  std::string unit;
  int number = 0;
  std::int64_t repeat = 0;  // values in a row
  bool is_float = false;
  bool is_number = false;
  bool is_packed = false;  // 32 bits, stored as 32X or 4B
  bool is_text = false;
};

// Turns a time column's values into dates.
struct FitsClock {
  Mjd zero;  // on its own scale
  double seconds_per_unit = 1;
  TimeScale scale = TimeScale::tt;

  bool in_tdb() const { return is_barycentric(scale); }
  // The date is in TDB if in_tdb(), and else in TT.
  Mjd at(double value) const;
};

class FitsFile {
 public:
  // The path is only ever a path: never a URL or a filter. A truncated file is refused.
  explicit FitsFile(const std::string& path);
  ~FitsFile();
  FitsFile(const FitsFile&) = delete;
  FitsFile& operator=(const FitsFile&) = delete;

  // Makes the first table for which `wanted` holds the current one, if there is any.
  bool find_table(const std::function<bool()>& wanted);

  // All that follows is about the current table.
  int table_number() const;  // its place among the header units, from 1
  std::uint64_t rows() const { return rows_; }
  const std::vector<FitsColumn>& columns() const { return columns_; }
  // Finds a column of numbers, in any letter case. Returns null if there is none.
  const FitsColumn* column(std::string_view name, std::int64_t repeat = 1) const;
  // Finds a column of 32 flags, however it is stored. `scan` gives them as one number.
  const FitsColumn* flags_column(std::string_view name) const;

  // A keyword that the table lacks is looked for in the primary header. Text is in upper case.
  std::string text(const std::string& keyword) const;
  std::string comment(const std::string& keyword) const;
  std::optional<double> number(const std::string& keyword) const;
  std::vector<std::string> keywords() const;
  std::string telescope() const;
  // Reads a keyword that is a time in TIMEUNIT, such as TIMEDEL. Returns 0 if it is absent.
  double seconds(const std::string& keyword) const;
  FitsClock clock(const FitsColumn& time) const;

  // Calls `take` with each row's number and the values of these columns, in order. Null is NaN.
  void scan(const std::vector<const FitsColumn*>& wanted,
            const std::function<void(std::uint64_t, std::span<const double>)>& take);

  // Returns a cell as text, which is empty for an array. A number parses back to the same value.
  std::string cell(const FitsColumn& column, std::uint64_t row);

 private:
  struct State;
  void enter(int unit);

  std::unique_ptr<State> state_;
  std::uint64_t rows_ = 0;
  std::vector<FitsColumn> columns_;
};

// Returns CFITSIO's words for a status.
std::string fits_complaint(int status);

}  // namespace spinseek
