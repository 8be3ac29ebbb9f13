// One file's rows as it gives them, before weights, cuts and barycentring.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "app/photons/read_photons.h"

namespace spinseek {

inline constexpr std::uint64_t kMaxEvents = 50'000'000;
inline constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();

struct Event {
  Mjd time;  // TT, or TDB if barycentred
  std::uint32_t row = 0;
  std::uint32_t mark = 0;  // tells apart two photons that a coarse clock gave one time
  float weight = 1;
  float energy_mev = kUnknown;
  float ra_degrees = kUnknown;
  float dec_degrees = kUnknown;
  float zenith_degrees = kUnknown;
  float azimuth_degrees = kUnknown;
};

struct EventFile {
  std::string format;     // in words
  std::string telescope;  // upper case; the LAT's is always FERMI
  std::vector<std::string> columns;
  TimeFrame frame = TimeFrame::barycentre;
  std::optional<SkyPosition> centre;
  std::optional<SkyPosition> corrected_for;  // only where the header says so for certain

  // The columns that could be weights. If there is just one, the events hold it.
  std::vector<std::string> weight_columns;
  bool has_energy = false;
  bool has_direction = false;
  bool has_zenith = false;
  bool has_azimuth = false;

  std::uint64_t rows = 0;
  std::vector<Event> events;  // in file order, less the rows whose time is NaN
  std::vector<std::string> warnings;

  bool is_fermi() const { return telescope == "FERMI"; }
};

// What --weights asks for.
struct WeightChoice {
  enum class Kind { automatic, column, psf, none };
  Kind kind = Kind::automatic;
  std::string column;

  WeightChoice() = default;
  explicit WeightChoice(const std::optional<std::string>& flag);
};

// FITS or text, gzipped or not. Throws InputError, which does not name the file.
EventFile read_events(const std::string& path, const WeightChoice& weights,
                      const TextOptions& text);

class FitsFile;
// Makes the table that is labelled as events the current one, if there is any.
bool find_event_table(FitsFile& fits);
EventFile read_fits_events(FitsFile& fits, const WeightChoice& weights);
EventFile parse_text_events(std::string_view text, const WeightChoice& weights,
                            const TextOptions& options);

// Throws InputError unless the time is within the ephemeris.
void check_date(Mjd time, std::uint64_t row);

}  // namespace spinseek
