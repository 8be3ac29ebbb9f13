#include "app/photons/lat_cuts.h"

#include <algorithm>
#include <array>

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

}  // namespace spinseek
