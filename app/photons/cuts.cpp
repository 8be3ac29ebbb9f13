#include "app/photons/cuts.h"

#include <algorithm>
#include <array>
#include "app/photons/weights/field.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

struct EventClass {
  const char* name;
  std::uint16_t flag;
};
constexpr std::uint16_t kSourceClass = 128;
constexpr std::array<EventClass, 5> kClasses = {{{"source", kSourceClass},
                                                 {"clean", 256},
                                                 {"ultraclean", 512},
                                                 {"ultracleanveto", 1024},
                                                 {"sourceveto", 2048}}};

// The Earth's limb, at 113°, outshines the sky. No common cut keeps photons beyond this.
constexpr double kLimbDegrees = 105;

// Looks up the data quality at times that rise from call to call.
class QualityCursor {
 public:
  explicit QualityCursor(std::span<const QualitySpan> spans) : spans_(spans) {}

  // Returns nothing if no span covers the time. Where files overlap and disagree, bad wins.
  std::optional<bool> is_good(Mjd time) {
    const double seconds = time - SpacecraftTrack::kOrigin;
    for (; !spans_.empty() && spans_.front().start_seconds <= seconds; spans_ = spans_.subspan(1)) {
      double& until = spans_.front().is_good ? good_until_ : bad_until_;
      until = std::max(until, spans_.front().stop_seconds);
    }
    if (seconds < bad_until_) return false;
    return seconds <= good_until_ ? std::optional(true) : std::nullopt;
  }

 private:
  std::span<const QualitySpan> spans_;
  double good_until_ = -std::numeric_limits<double>::infinity();
  double bad_until_ = good_until_;
};

std::uint16_t flag_of_class(const std::string& name) {
  std::vector<std::string> names;
  for (const EventClass& some : kClasses) {
    if (upper_case(name) == upper_case(some.name)) return some.flag;
    names.emplace_back(some.name);
  }
  throw InputError("`event_class`: {} is none of {}", excerpt(name), listed(names));
}

void keep_heavy(std::vector<Event>& events, double least) {
  std::erase_if(
      events, [least](const Event& event) { return !(event.weight >= static_cast<float>(least)); });
}

void keep_near(std::vector<Event>& events, Vec3 source, double degrees) {
  std::erase_if(events,
                [=](const Event& event) { return !(offset_degrees(event, source) <= degrees); });
}

}  // namespace

void check_event_class(const std::string& name) { flag_of_class(name); }

void keep_event_class(EventFile& file, const std::string& name) {
  const std::uint16_t wanted = flag_of_class(name);
  if (!file.has_event_class) {
    throw InputError(
        "`event_class` needs the EVENT_CLASS column of a Pass 8 LAT file, which it lacks");
  }
  std::erase_if(file.events,
                [wanted](const Event& event) { return (event.event_class & wanted) == 0; });
}

std::size_t keep_good_times(std::vector<Event>& events, std::span<const QualitySpan> spans) {
  QualityCursor cursor(spans);
  std::size_t uncovered = 0;
  std::size_t kept = 0;
  for (const Event& event : events) {
    const std::optional<bool> is_good = cursor.is_good(event.time);
    uncovered += is_good ? 0 : 1;
    if (is_good.value_or(false)) events[kept++] = event;
  }
  events.resize(kept);
  return uncovered;
}

void MissingCuts::count_in(const EventFile& file) {
  if (!file.is_lat) return;
  for (const Event& event : file.events) {
    below_source_class_ += file.has_event_class && (event.event_class & kSourceClass) == 0 ? 1 : 0;
    near_limb_ += event.zenith_degrees > kLimbDegrees ? 1 : 0;
  }
}

void MissingCuts::count_bad_times(std::span<const Event> events,
                                  std::span<const QualitySpan> spans) {
  QualityCursor cursor(spans);
  for (const Event& event : events)
    in_bad_times_ += cursor.is_good(event.time).value_or(true) ? 0 : 1;
}

std::vector<std::string> MissingCuts::advice() const {
  std::vector<std::string> lines;
  const auto add = [&lines](std::size_t count, std::string_view which, std::string_view flag) {
    if (count == 0) return;
    lines.push_back(
        fmt::format("it has {} {}; {} drops them", counted(count, "photon"), which, flag));
  };
  add(below_source_class_, "below the SOURCE class", "`event_class` source");
  add(near_limb_, "from near the Earth's limb", fmt::format("`max_zenith` {}", kLimbDegrees));
  add(in_bad_times_, "at times that the FT2 file's DATA_QUAL or LAT_CONFIG marks as bad",
      "`good_times`");
  return lines;
}

double offset_degrees(const Event& event, Vec3 source) {
  return angle_radians(direction_of(event.ra_degrees, event.dec_degrees), source) /
         kRadiansPerDegree;
}

void require(bool condition, std::string_view flag, std::string_view need) {
  if (!condition) throw InputError("{} needs {}, which it lacks", flag, need);
}

Vec3 source_direction(const EventFile& file, const std::optional<SkyPosition>& source,
                      std::string_view flag) {
  require(file.has_direction, flag, "RA and DEC columns");
  if (!source) throw InputError("{} needs the source's position, and the file names none", flag);
  return sky_axes(*source).toward;
}

void apply_cuts(EventFile& file, const PhotonCuts& cuts, const std::optional<SkyPosition>& source) {
  const auto keep = [&file](auto passes) {
    std::erase_if(file.events, [&](const Event& event) { return !passes(event); });
  };
  if (const auto range = cuts.time_mjd) {
    keep([&](const Event& event) { return range->holds(event.time.days()); });
  }
  if (const auto range = cuts.energy_mev) {
    require(file.has_energy, "`energy`", "an ENERGY column");
    keep([&](const Event& event) { return range->holds(event.energy_mev); });
  }
  if (const auto most = cuts.max_zenith_degrees) {
    require(file.has_zenith, "`max_zenith`", "a ZENITH_ANGLE column");
    keep([&](const Event& event) { return event.zenith_degrees <= *most; });
  }
  if (cuts.event_class) keep_event_class(file, *cuts.event_class);
  if (cuts.min_weight) keep_heavy(file.events, *cuts.min_weight);
  if (cuts.radius_degrees)
    keep_near(file.events, source_direction(file, source, "`radius`"), *cuts.radius_degrees);
}

PhotonCuts cuts_before_fit(PhotonCuts cuts) {
  cuts.min_weight.reset();
  if (cuts.radius_degrees) cuts.radius_degrees = std::max(*cuts.radius_degrees, kFieldDegrees);
  return cuts;
}

void apply_cuts_after_fit(std::vector<Event>& events, const PhotonCuts& cuts,
                          const SkyPosition& source) {
  if (cuts.min_weight) keep_heavy(events, *cuts.min_weight);
  if (cuts.radius_degrees) keep_near(events, sky_axes(source).toward, *cuts.radius_degrees);
}

}  // namespace spinseek
