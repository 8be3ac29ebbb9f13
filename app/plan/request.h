// What the user asks of a search, apart from its photons.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/plan/bank_file.h"
#include "app/screen/cost_model.h"
#include "app/space/parameters.h"

namespace spinseek {

// docs/searching.md has the injections that chose the defaults.
struct SearchRequest {
  Box box{};  // east and north run from minus to plus the sky's radius
  std::vector<u32> harmonics{1, 2};
  std::optional<double> max_companion_solar_masses;
  std::shared_ptr<const BankFile> bank_file;  // in place of the box's orbits, which hold it

  double mismatch = 0.7;
  double oversample = 1.5;     // cells in each 1/T of frequency
  double band_fraction = 0.8;  // of a transform's cells; those near its edges are weak
  std::optional<u32> log2_cells;
  u32 followed = 32;  // in each unit
  // The spacecraft's orbit and survey pattern put power below this.
  double lowest_hertz = 0.01;

  u64 least_units = 1;
  std::optional<double> unit_seconds;  // the longest that one should take on `unit_device`
  DeviceSpeed unit_device = kH100;
};

inline constexpr Range kMismatches{0.01, 2};
inline constexpr Range kCombWidths{1.0 / 1024, 0.5};
inline constexpr Range kEntries{0, 100};

inline bool is_comb_width(double width) { return width == 1 || kCombWidths.holds(width); }

// The choices that trade time for sensitivity.
struct Depth {
  double window_seconds = 0;
  std::size_t max_photons = SIZE_MAX;  // to screen
  u64 max_pairs = 10'000'000;
  u32 scoring = 1;

  // Only for scoring version 2.
  double comb_width = 1;  // epsilon; 1 for no comb
  double entry = 0;       // the S at which a cell enters the cascade; 0 for none
  // In place of the request's own.
  std::optional<double> mismatch{};
  std::optional<u32> log2_cells{};
};

}  // namespace spinseek
