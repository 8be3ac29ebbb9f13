#include "app/photons/selection.h"

#include "app/photons/lat_cuts.h"
#include "app/photons/weights/field.h"
#include "base/error.h"

namespace spinseek {
namespace {

void keep_heavy(std::vector<Event>& events, double least) {
  std::erase_if(
      events, [least](const Event& event) { return !(event.weight >= static_cast<float>(least)); });
}

void keep_near(std::vector<Event>& events, Vec3 source, double degrees) {
  std::erase_if(events,
                [=](const Event& event) { return !(offset_degrees(event, source) <= degrees); });
}

}  // namespace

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
