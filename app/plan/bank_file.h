// The user's own bank of orbits: a table with a period in days, a projected semi-major axis in
// light-seconds and a time of ascending node as an MJD in each row.
#pragma once

#include <array>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "app/space/parameters.h"
#include "app/table/unpack.h"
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

// Hands each orbit to `take`, in order. Throws InputError.
void read_bank(InputBytes bytes, const std::function<void(const BankOrbit&)>& take);

// A bank may be of any length. Memory holds one block of its orbits, and a temporary file holds
// them all if there is more than one block.
class BankFile {
 public:
  // Reads it through once. Throws InputError, naming the file, or MachineError.
  BankFile(const std::filesystem::path& path, Mjd epoch);

  u64 size() const { return size_; }
  u64 fingerprint() const { return fingerprint_; }
  // Sets a box's orbit to the smallest that holds the bank.
  void put_hull(Box& box) const;

  // Sets the orbit's three Parameters. Rows that are near each other are the fastest.
  void put(Parameters& at, u64 row) const;

 private:
  void store_block();

  Mjd epoch_;
  u64 size_ = 0;
  u64 fingerprint_ = 0;
  Box hull_{};
  std::shared_ptr<std::FILE> stored_;
  mutable std::mutex mutex_;  // guards the block
  mutable u64 first_in_block_ = 0;
  mutable std::vector<BankOrbit> block_;
};

}  // namespace spinseek
