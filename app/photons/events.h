// An EventFile holds one file's rows as it gives them, before weights, cuts and barycentring.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "app/photons/read_photons.h"
#include "app/photons/weights/lat_psf.h"
#include "app/table/unpack.h"

namespace spinseek {

inline constexpr std::uint64_t kMaxEvents = 50'000'000;
inline constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();

// `fold` writes the weights that it used in this column, which is read only if there is no other.
inline constexpr const char* kOwnWeightColumn = "SPINSEEK_WEIGHT";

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
  std::uint16_t event_class = 0;  // the low bits of the LAT's EVENT_CLASS
  PsfType psf_type = PsfType::any;

  // Mixes a detector's number, a channel or the like into `mark`.
  void add_detector(std::uint64_t bits) {
    constexpr std::uint64_t kMixer = 0x9E3779B97F4A7C15;
    mark = (bits ^ bits >> 32 ^ mark) * kMixer >> 32;
  }
};

struct EventFile {
  std::string format;       // such as "Fermi FT1"
  std::string telescope;    // upper case; the LAT's is always FERMI
  bool is_lat = false;      // Fermi also carries the GBM
  std::string time_system;  // the file's own; its events are in TT or TDB
  std::vector<std::string> columns;
  TimeFrame frame = TimeFrame::barycentre;
  std::optional<SkyPosition> centre;
  std::optional<Ephemeris> ephemeris;        // that a barycentred file names
  std::optional<SkyPosition> corrected_for;  // only where the header says so for certain

  // These columns could be weights. If there is just one, the events hold its values.
  std::vector<std::string> weight_columns;
  bool has_source_columns = false;  // whether any such column was named for a place in the sky
  bool has_energy = false;
  bool has_direction = false;
  bool has_zenith = false;
  bool has_azimuth = false;
  bool has_event_class = false;  // as Pass 8 defines it

  std::uint64_t rows = 0;
  std::vector<Event> events;  // in file order, less the rows whose time is NaN
  std::vector<std::string> warnings;
};

// What --weights asks for.
struct WeightChoice {
  enum class Kind { automatic, column, fit, psf, none };
  Kind kind = Kind::automatic;
  std::string column;
  std::optional<SkyPosition> source;  // It chooses among columns that are named for sources.

  WeightChoice() = default;
  explicit WeightChoice(const std::optional<std::string>& flag, std::optional<SkyPosition> at = {});
};

// Reads a file in any format. Throws InputError, which does not name the file.
EventFile read_events(const std::string& path, const WeightChoice& weights,
                      const TextOptions& text);

// Weights, cuts and locates events that are already in memory.
PhotonList read_photons(const std::string& name, EventFile file, const ReadOptions& options);

class FitsFile;
// Makes the table that is labelled as events the current one, if there is any.
bool find_event_table(FitsFile& fits);
EventFile read_fits_events(FitsFile& fits, const WeightChoice& weights);
EventFile parse_text_events(InputBytes bytes, const WeightChoice& weights,
                            const TextOptions& options);

// Throws InputError unless the time is within the ephemeris.
void check_date(Mjd time, std::uint64_t row);

}  // namespace spinseek
