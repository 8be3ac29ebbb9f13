// Fermi FT1 files, and other missions' OGIP event files.
#include <algorithm>
#include <bit>

#include "app/photons/events.h"
#include "app/photons/spacecraft/spacecraft.h"
#include "app/photons/weights/weighting.h"
#include "app/table/fits_file.h"
#include "app/timing/numbers.h"
#include "base/error.h"
#include "base/fingerprint.h"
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
        "it is a spacecraft (FT2 or orbit) file, not photons; give it with `spacecraft`");
  }
  if (!fits.find_table([&fits] { return fits.column("TIME") != nullptr; }))
    throw InputError("it has no table of photons with a TIME column; give an event file");
  if (fits.text("HDUCLAS1").starts_with("LIGHT") || fits.column("RATE") != nullptr) {
    throw InputError(
        "it is a binned light curve, not a list of photons; give the event file that it was made "
        "from");
  }
}

TimeFrame read_frame(const FitsFile& fits, const FitsClock& clock) {
  std::string place = fits.text("TIMEREF");
  if (place.empty()) place = fits.text("TREFPOS");
  if (place.empty()) return clock.in_tdb() ? TimeFrame::barycentre : TimeFrame::spacecraft;
  TimeFrame frame = TimeFrame::spacecraft;
  if (place.starts_with("GEOCENT")) {
    frame = TimeFrame::geocentre;
  } else if (place == "SOLARSYSTEM" || place.starts_with("BARYCENT")) {
    frame = TimeFrame::barycentre;
  } else if (place != "LOCAL" && !place.starts_with("TOPOCENT")) {
    throw InputError(
        "its TIMEREF, {}, is not LOCAL, GEOCENTRIC or SOLARSYSTEM; give the raw file, or "
        "barycentre it",
        excerpt(place));
  }
  if (clock.in_tdb() != (frame == TimeFrame::barycentre)) {
    throw InputError(
        "its TIMESYS, {}, does not go with its TIMEREF, {}; correct the one that is wrong, or give "
        "the raw file",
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

// TREFDIR names the two keywords that hold the position, or holds the two numbers itself.
std::optional<SkyPosition> reference_direction(const FitsFile& fits, EventFile& file) {
  const std::string names = fits.text("TREFDIR");
  if (names.empty()) return std::nullopt;
  const auto words = split_words(names, ", ");
  const auto value_of = [&](std::string_view word) {
    return parse_number(word) ? std::string(word) : fits.text(std::string(word));
  };
  const auto position =
      words.size() == 2 ? position_from(value_of(words[0]), value_of(words[1])) : std::nullopt;
  if (!position) {
    file.warnings.push_back(
        fmt::format("its TREFDIR, {}, names no position in its header", excerpt(names)));
  }
  return position;
}

// The position in a keyword such as RA_OBJ or BARY_RA, and its twin for the declination.
std::optional<SkyPosition> position_at(const FitsFile& fits, const std::string& ra_keyword) {
  const std::size_t at = ra_keyword.starts_with("RA") ? 0 : ra_keyword.rfind("RA");
  if (at == std::string::npos) return std::nullopt;
  return position_from(fits.text(ra_keyword),
                       fits.text(std::string(ra_keyword).replace(at, 2, "DEC")));
}

void read_positions(const FitsFile& fits, EventFile& file) {
  file.centre = selection_centre(fits);
  std::vector<std::string> keywords = {"RA_BARY", "RA_OBJ", "RA_TARG", "RA_NOM", "RA_PNT"};
  for (const std::string& keyword : keywords) {
    if (!file.centre) file.centre = position_at(fits, keyword);
  }
  if (file.frame == TimeFrame::spacecraft) return;

  file.corrected_for = reference_direction(fits, file);
  std::ranges::copy(fits.keywords(), std::back_inserter(keywords));
  for (const std::string& keyword : keywords) {
    // gtbary uses RA_NOM. Elsewhere that may be the mere pointing, so we trust only a keyword whose
    // name or comment says that the correction used it.
    const bool was_used = contains(keyword, "BARY") || keyword == "RA_TDB" ||
                          (keyword == "RA_NOM" && file.telescope == "FERMI") ||
                          contains(fits.comment(keyword), "BARYCENT");
    if (was_used && !file.corrected_for) file.corrected_for = position_at(fits, keyword);
  }
  if (file.corrected_for) file.centre = file.corrected_for;
}

void read_ephemeris(const FitsFile& fits, EventFile& file) {
  const std::string name = fits.text("PLEPHEM");
  if (file.frame != TimeFrame::barycentre || name.empty()) return;
  const NamedEphemeris found = ephemeris_named(name);
  file.ephemeris = found.nearest;
  if (file.centre) file.centre->ephemeris = found.nearest;
  if (found.is_exact) return;
  file.warnings.push_back(fmt::format("its PLEPHEM, {}, is taken as {}, the nearest that we have",
                                      excerpt(name), ephemeris_name(found.nearest)));
}

// A time marks the fraction TIMEPIXR of a frame of length TIMEDEL. The photon's own time is
// unknown, so the frame's middle is the best guess.
double seconds_to_middle(const FitsFile& fits) {
  const double part = fits.number("TIMEPIXR").value_or(0.5);
  if (part < 0 || part > 1) {
    throw InputError("its TIMEPIXR, {}, is not from 0 to 1; correct it, or remove it", part);
  }
  return part == 0.5 ? 0 : (0.5 - part) * fits.seconds("TIMEDEL");
}

void warn_of_leap_seconds(const FitsClock& clock, EventFile& file) {
  if (clock.scale != TimeScale::utc || clock.seconds_per_unit != 1 || file.events.empty()) return;
  const Mjd last = std::ranges::max(file.events, {}, &Event::time).time;
  const double leaps = leap_seconds_within(clock.zero, last - clock.at(0));
  if (leaps == 0) return;
  file.warnings.push_back(fmt::format(
      "its UTC times are taken to count the leap seconds since MJDREF; if the mission leaves those "
      "out, they are {:g} s early, and you should barycentre it with the mission's own tool",
      leaps));
}

// The LAT never gives two photons one time. Instruments with many detectors or slow frames do.
std::vector<const FitsColumn*> detector_columns(const FitsFile& fits, const EventFile& file) {
  std::vector<const FitsColumn*> columns;
  if (file.is_lat) return columns;
  for (const auto name : split_words("PI PHA ENERGY DET_ID PCUID ANODEID X Y RAWX RAWY")) {
    if (const FitsColumn* column = fits.column(name)) columns.push_back(column);
  }
  for (const FitsColumn& column : fits.columns()) {
    const auto is_in_name = [name = upper_case(column.name)](std::string_view part) {
      return contains(name, part);
    };
    if (column.is_number && column.repeat == 1 &&
        std::ranges::any_of(split_words("DET CCD CHIP PIX CHAN LAYER LAXPC MODULE QUAD TM_NR"),
                            is_in_name)) {
      columns.push_back(&column);
    }
  }
  return columns;
}

// Values that are not flags, such as NaN, have none set.
std::uint32_t flags_of(double value) {
  return std::abs(value) < 0x1p32 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(value))
                                  : 0;
}

// Returns 0 if the unit is not known.
double mev_per_unit(const FitsColumn& energy, bool is_lat) {
  const std::string& unit = energy.unit;
  if (unit == "MEV" || (unit.empty() && is_lat)) return 1;
  return unit == "GEV" ? 1e3 : unit == "KEV" ? 1e-3 : unit == "EV" ? 1e-6 : 0;
}

// Lists the columns to read, and what each one sets in an event.
class EventColumns {
 public:
  using Setter = std::function<void(Event&, double)>;

  explicit EventColumns(FitsFile& fits) : fits_(fits), columns_{fits.column("TIME")} {}

  // Both say whether there is such a column.
  bool want(const FitsColumn* column, Setter set) {
    if (column == nullptr) return false;
    columns_.push_back(column);
    setters_.push_back(std::move(set));
    return true;
  }
  bool want(std::string_view name, float Event::*member, double scale = 1) {
    return scale != 0 && want(fits_.column(name), [=](Event& event, double value) {
             event.*member = static_cast<float>(value * scale);
           });
  }

  // Each event starts as a copy of `like`.
  std::vector<Event> read(const FitsClock& clock, const Event& like) {
    std::vector<Event> events;
    events.reserve(fits_.rows());
    fits_.scan(columns_, [&](std::uint64_t row, std::span<const double> values) {
      if (!std::isfinite(values[0])) return;
      Event& event = events.emplace_back(like);
      event.time = clock.at(values[0]);
      event.row = static_cast<std::uint32_t>(row);
      check_date(event.time, row);
      for (std::size_t c = 0; c < setters_.size(); ++c) setters_[c](event, values[c + 1]);
    });
    return events;
  }

 private:
  FitsFile& fits_;
  std::vector<const FitsColumn*> columns_;
  std::vector<Setter> setters_;
};

void want_lat_columns(const FitsFile& fits, EventFile& file, EventColumns& columns) {
  const std::string pass = fits.text("PASS_VER");
  file.has_event_class =
      !pass.starts_with("P6") && !pass.starts_with("P7") &&
      columns.want(fits.flags_column("EVENT_CLASS"), [](Event& event, double value) {
        event.event_class = static_cast<std::uint16_t>(flags_of(value));
      });
  const bool has_type = columns.want(
      fits.flags_column("EVENT_TYPE"),
      [](Event& event, double value) { event.psf_type = psf_type_of(flags_of(value)); });
  if (has_type) return;
  columns.want(fits.column("CONVERSION_TYPE"), [](Event& event, double value) {
    event.psf_type = value == 0 ? PsfType::front : value == 1 ? PsfType::back : PsfType::any;
  });
}

// In Pass 6, whose files may not name their pass, EVENT_CLASS is a small number and not flags.
bool has_class_levels(const FitsFile& fits, const EventFile& file) {
  constexpr std::uint16_t kHighestLevel = 10;
  return !fits.text("PASS_VER").starts_with("P8") && fits.flags_column("EVENT_TYPE") == nullptr &&
         std::ranges::all_of(file.events,
                             [](const Event& event) { return event.event_class <= kHighestLevel; });
}

}  // namespace

bool find_event_table(FitsFile& fits) {
  return fits.find_table([&fits] {
    return fits.column("TIME") != nullptr && (fits.text("HDUCLAS1").starts_with("EVENT") ||
                                              is_one_of(fits.text("EXTNAME"), "EVENTS XTE_SE"));
  });
}

EventFile read_fits_events(FitsFile& fits, const WeightChoice& weights) {
  choose_table(fits);
  FitsClock clock = fits.clock(*fits.column("TIME"));
  clock.zero = clock.zero + seconds_to_middle(fits);
  EventFile file;
  file.telescope = fits.telescope();
  file.is_lat = file.telescope == "FERMI" && fits.text("INSTRUME") != "GBM";
  file.format = file.is_lat ? "Fermi FT1" : "OGIP events";
  file.time_system = scale_name(clock.scale);
  file.frame = read_frame(fits, clock);
  file.rows = fits.rows();
  if (file.rows > kMaxEvents) {
    throw InputError("it has {} rows, over the limit of {} photons; cut it into parts", file.rows,
                     kMaxEvents);
  }
  for (const FitsColumn& column : fits.columns()) file.columns.push_back(column.name);
  read_positions(fits, file);
  read_ephemeris(fits, file);
  find_weight_columns(fits, weights, file);

  EventColumns columns(fits);
  if (file.weight_columns.size() == 1) columns.want(file.weight_columns[0], &Event::weight);
  if (const FitsColumn* energy = fits.column("ENERGY")) {
    file.has_energy =
        columns.want("ENERGY", &Event::energy_mev, mev_per_unit(*energy, file.is_lat));
  }
  file.has_direction =
      columns.want("RA", &Event::ra_degrees) && columns.want("DEC", &Event::dec_degrees);
  file.has_zenith = columns.want("ZENITH_ANGLE", &Event::zenith_degrees);
  file.has_azimuth = columns.want("EARTH_AZIMUTH_ANGLE", &Event::azimuth_degrees);
  if (file.is_lat) want_lat_columns(fits, file, columns);
  for (const FitsColumn* column : detector_columns(fits, file)) {
    columns.want(column, [](Event& event, double value) {
      event.add_detector(std::bit_cast<std::uint64_t>(value));
    });
  }

  Event like;
  if (!file.is_lat) {
    for (const char* keyword : {"TELESCOP", "INSTRUME", "DETNAM"})
      like.add_detector(fingerprint(fits.text(keyword)));
  }
  file.events = columns.read(clock, like);
  if (file.has_event_class && has_class_levels(fits, file)) file.has_event_class = false;
  warn_of_leap_seconds(clock, file);
  return file;
}

}  // namespace spinseek
