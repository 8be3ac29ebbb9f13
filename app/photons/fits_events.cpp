// Fermi FT1 files, and other missions' OGIP event files.
#include <algorithm>
#include <bit>

#include "app/photons/events.h"
#include "app/photons/fits_file.h"
#include "app/photons/spacecraft.h"
#include "app/timing/numbers.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

bool contains(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

void choose_table(FitsFile& fits) {
  if (find_event_table(fits)) return;
  if (find_orbit_table(fits)) {
    throw InputError(
        "it is a spacecraft (FT2 or orbit) file, not photons; give it with --spacecraft");
  }
  if (!fits.find_table([&fits] { return fits.column("TIME") != nullptr; }))
    throw InputError("it has no table of photons with a TIME column");
  if (fits.text("HDUCLAS1").starts_with("LIGHT") || fits.column("RATE") != nullptr) {
    throw InputError("it is a binned light curve, not a list of photons");
  }
}

TimeFrame read_frame(const FitsFile& fits, const FitsClock& clock) {
  std::string place = fits.text("TIMEREF");
  if (place.empty()) place = fits.text("TREFPOS");
  if (place.empty()) return clock.in_tdb ? TimeFrame::barycentre : TimeFrame::spacecraft;
  TimeFrame frame = TimeFrame::spacecraft;
  if (place.starts_with("GEOCENT")) {
    frame = TimeFrame::geocentre;
  } else if (place == "SOLARSYSTEM" || place.starts_with("BARYCENT")) {
    frame = TimeFrame::barycentre;
  } else if (place != "LOCAL" && !place.starts_with("TOPOCENT")) {
    throw InputError("its TIMEREF, {}, is not LOCAL, GEOCENTRIC or SOLARSYSTEM", excerpt(place));
  }
  if (clock.in_tdb != (frame == TimeFrame::barycentre)) {
    throw InputError("its TIMESYS, {}, does not go with its TIMEREF, {}",
                     excerpt(fits.text("TIMESYS")), excerpt(place));
  }
  return frame;
}

std::optional<SkyPosition> position_from(std::string_view ra_text, std::string_view dec_text) {
  const std::optional<double> ra = parse_ra(ra_text);
  const std::optional<double> dec = parse_dec(dec_text);
  if (!ra || !dec) return std::nullopt;
  return SkyPosition{.ra_degrees = *ra, .dec_degrees = *dec};
}

// The centre of the cone that the data server or gtselect cut out.
std::optional<SkyPosition> selection_centre(const FitsFile& fits) {
  std::optional<SkyPosition> centre;
  double smallest_degrees = 90;  // weekly files have a cone of the whole sky
  for (int n = 1; !fits.text(fmt::format("DSTYP{}", n)).empty(); ++n) {
    const std::string shape = fits.text(fmt::format("DSVAL{}", n));
    const auto words = split_words(shape, "(), ");
    if (words.size() != 4 || words[0] != "CIRCLE" ||
        fits.text(fmt::format("DSTYP{}", n)) != "POS(RA,DEC)")
      continue;
    if (const double radius = parse_number(words[3]).value_or(180); radius < smallest_degrees) {
      smallest_degrees = radius;
      centre = position_from(words[1], words[2]);
    }
  }
  return centre;
}

void read_positions(const FitsFile& fits, EventFile& file) {
  file.centre = selection_centre(fits);
  for (const std::string suffix : {"BARY", "OBJ", "TARG", "NOM", "PNT"}) {
    const auto position = position_from(fits.text("RA_" + suffix), fits.text("DEC_" + suffix));
    if (!file.centre) file.centre = position;
    // gtbary uses RA_NOM. Elsewhere that may be the mere pointing, so we trust only a keyword whose
    // name or comment says that the correction used it.
    const bool was_used = suffix == "BARY" || (suffix == "NOM" && file.is_fermi()) ||
                          contains(fits.comment("RA_" + suffix), "BARYCENT");
    if (was_used && !file.corrected_for && file.frame != TimeFrame::spacecraft) {
      file.corrected_for = position;
    }
  }
  if (file.corrected_for) file.centre = file.corrected_for;
}

// gtsrcprob names its column after the source, so in an FT1 file we go by what a column is not.
bool could_be_weights(FitsFile& fits, const FitsColumn& column, bool is_fermi) {
  const std::string name = upper_case(column.name);
  if (!column.is_number || column.repeat != 1) return false;
  if (contains(name, "WEIGHT")) return true;
  if (!column.is_float || !is_fermi || contains(name, "PHASE") || name.starts_with("DIFRSP") ||
      name.starts_with("CTB") || name.starts_with("MC") || contains(name, "TIME") ||
      is_one_of(name, "ENERGY RA DEC L B THETA PHI ZENITH_ANGLE EARTH_AZIMUTH_ANGLE ANGSEP")) {
    return false;
  }
  std::uint64_t inside = 0;
  std::uint64_t outside = 0;
  fits.scan({&column}, [&](std::uint64_t, std::span<const double> value) {
    inside += value[0] > 0 && value[0] <= 1 ? 1 : 0;
    outside += value[0] < 0 || value[0] > 1 ? 1 : 0;
  });
  // A few bad values must be reported, not make us overlook the column.
  return inside > 10 * outside;
}

std::vector<std::string> find_weights(FitsFile& fits, const WeightChoice& choice,
                                      const EventFile& file) {
  std::vector<std::string> names;
  if (choice.kind == WeightChoice::Kind::column) {
    const FitsColumn* column = fits.column(trim(choice.column));
    if (column == nullptr) {
      throw InputError("it has no column of numbers named {}; it has {}", excerpt(choice.column),
                       listed(file.columns));
    }
    names.push_back(column->name);
  } else if (choice.kind == WeightChoice::Kind::automatic) {
    for (const FitsColumn& column : fits.columns()) {
      if (could_be_weights(fits, column, file.is_fermi())) names.push_back(column.name);
    }
  }
  return names;
}

// 0 if the unit is not known.
double mev_per_unit(const FitsColumn& energy, bool is_fermi) {
  const std::string& unit = energy.unit;
  if (unit == "MEV" || (unit.empty() && is_fermi)) return 1;
  return unit == "GEV" ? 1e3 : unit == "KEV" ? 1e-3 : unit == "EV" ? 1e-6 : 0;
}

// Which column fills which member of an event.
struct Field {
  float Event::*member;
  double scale;
};

}  // namespace

bool find_event_table(FitsFile& fits) {
  return fits.find_table([&fits] {
    return fits.column("TIME") != nullptr && (fits.text("HDUCLAS1").starts_with("EVENT") ||
                                              is_one_of(fits.text("EXTNAME"), "EVENTS XTE_SE"));
  });
}

EventFile read_fits_events(FitsFile& fits, const WeightChoice& weights) {
  choose_table(fits);
  const FitsClock clock = fits.clock(*fits.column("TIME"));
  EventFile file;
  file.telescope = fits.telescope();
  file.format = file.is_fermi() ? "Fermi FT1" : "OGIP events";
  file.frame = read_frame(fits, clock);
  file.rows = fits.rows();
  if (file.rows > kMaxEvents) {
    throw InputError("it has {} rows, over the limit of {} photons", file.rows, kMaxEvents);
  }
  for (const FitsColumn& column : fits.columns()) file.columns.push_back(column.name);
  read_positions(fits, file);
  file.weight_columns = find_weights(fits, weights, file);

  std::vector<const FitsColumn*> columns = {fits.column("TIME")};
  std::vector<Field> fields;
  const auto want = [&](std::string_view name, float Event::*member, double scale = 1) {
    const FitsColumn* column = fits.column(name);
    if (column == nullptr || scale == 0) return false;
    columns.push_back(column);
    fields.push_back({member, scale});
    return true;
  };
  if (file.weight_columns.size() == 1) want(file.weight_columns[0], &Event::weight);
  if (const FitsColumn* energy = fits.column("ENERGY")) {
    file.has_energy = want("ENERGY", &Event::energy_mev, mev_per_unit(*energy, file.is_fermi()));
  }
  file.has_direction = want("RA", &Event::ra_degrees) && want("DEC", &Event::dec_degrees);
  file.has_zenith = want("ZENITH_ANGLE", &Event::zenith_degrees);
  file.has_azimuth = want("EARTH_AZIMUTH_ANGLE", &Event::azimuth_degrees);
  // The LAT never gives two photons one time. Instruments with many detectors or slow frames do.
  if (!file.is_fermi()) {
    for (const auto name : split_words("PI PHA ENERGY DET_ID PCUID ANODEID X Y RAWX RAWY")) {
      if (const FitsColumn* column = fits.column(name)) columns.push_back(column);
    }
  }

  file.events.reserve(file.rows);
  fits.scan(columns, [&](std::uint64_t row, std::span<const double> values) {
    if (!std::isfinite(values[0])) return;
    Event event{.time = clock.at(values[0]), .row = static_cast<std::uint32_t>(row)};
    check_date(event.time, row);
    for (std::size_t f = 0; f < fields.size(); ++f) {
      event.*fields[f].member = static_cast<float>(values[f + 1] * fields[f].scale);
    }
    for (const double value : values.subspan(fields.size() + 1)) {
      constexpr std::uint64_t kMixer = 0x9E3779B97F4A7C15;
      const std::uint64_t bits = std::bit_cast<std::uint64_t>(value);
      event.mark = (bits ^ bits >> 32 ^ event.mark) * kMixer >> 32;
    }
    file.events.push_back(event);
  });
  return file;
}

}  // namespace spinseek
