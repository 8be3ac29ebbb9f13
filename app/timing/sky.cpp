#include "app/timing/sky.h"

#include <fmt/core.h>

#include <cmath>

#include "app/timing/numbers.h"
#include "base/text.h"

namespace spinseek {
namespace {

struct Angle {
  double value = 0;
  bool sexagesimal = false;
};

std::optional<Angle> parse_angle(std::string_view text) {
  text = trim(text);
  const auto parts = split_words(text, ": hdms'\"");
  if (parts.empty() || parts.size() > 3) return std::nullopt;
  if (parts.size() == 1) {
    const std::optional<double> degrees = parse_number(text);
    return degrees ? std::optional(Angle{*degrees, false}) : std::nullopt;
  }
  double value = 0;
  double scale = 1;
  for (std::size_t i = 0; i < parts.size(); ++i, scale /= 60) {
    const std::optional<double> part = parse_number(parts[i]);
    if (!part || (i > 0 && (std::signbit(*part) || *part > 60))) return std::nullopt;
    if (i + 1 < parts.size() && *part != std::floor(*part)) return std::nullopt;
    value += std::abs(*part) * scale;
  }
  return Angle{parts[0].starts_with('-') ? -value : value, true};
}

constexpr long long kPartsPerSecond = 100'000'000;

long long to_parts(double value) { return std::llround(std::abs(value) * 3600 * kPartsPerSecond); }

std::string sexagesimal(long long parts) {
  const long long seconds = parts / kPartsPerSecond;
  return fmt::format("{:02}:{:02}:{:02}.{:08}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                     parts % kPartsPerSecond);
}

}  // namespace

Vec3 direction_of(double ra_degrees, double dec_degrees) {
  const double ra = ra_degrees * kRadiansPerDegree;
  const double dec = dec_degrees * kRadiansPerDegree;
  return {std::cos(dec) * std::cos(ra), std::cos(dec) * std::sin(ra), std::sin(dec)};
}

SkyAxes sky_axes(const SkyPosition& position) {
  const double ra = position.ra_degrees * kRadiansPerDegree;
  const Vec3 toward = direction_of(position.ra_degrees, position.dec_degrees);
  const Vec3 east{-std::sin(ra), std::cos(ra), 0};
  return {east, cross(toward, east), toward};
}

Vec3 motion_per_second(const SkyPosition& position) {
  const SkyAxes axes = sky_axes(position);
  return kRadiansPerMas / kSecondsPerYear *
         (position.pm_ra_mas_per_year * axes.east + position.pm_dec_mas_per_year * axes.north);
}

SkyPosition position_toward(Vec3 direction, const SkyPosition& like) {
  SkyPosition position = like;
  const double ra = std::atan2(direction.y, direction.x) / kRadiansPerDegree;
  position.ra_degrees = ra < 0 ? ra + 360 : ra;
  position.dec_degrees =
      std::atan2(direction.z, std::hypot(direction.x, direction.y)) / kRadiansPerDegree;
  return position;
}

SkyPosition at_epoch(const SkyPosition& position, Mjd epoch) {
  SkyPosition moved = position;
  if (position.moves()) {
    const Vec3 shift = (epoch - position.epoch) * motion_per_second(position);
    moved = position_toward(sky_axes(position).toward + shift, position);
  }
  moved.epoch = epoch;
  return moved;
}

double separation_degrees(const SkyPosition& a, const SkyPosition& b) {
  return angle_radians(sky_axes(a).toward, sky_axes(b).toward) / kRadiansPerDegree;
}

std::optional<double> parse_ra(std::string_view text) {
  const std::optional<Angle> angle = parse_angle(text);
  if (!angle) return std::nullopt;
  const bool in_hours = angle->sexagesimal && text.find('d') == std::string_view::npos;
  const double degrees = angle->value * (in_hours ? 15 : 1);
  return degrees >= 0 && degrees <= 360 ? std::optional(degrees) : std::nullopt;
}

std::optional<double> parse_dec(std::string_view text) {
  const std::optional<Angle> angle = parse_angle(text);
  if (!angle || text.find('h') != std::string_view::npos) return std::nullopt;
  return std::abs(angle->value) <= 90 ? std::optional(angle->value) : std::nullopt;
}

std::string format_ra(double degrees) {
  const double hours = (degrees - 360 * std::floor(degrees / 360)) / 15;
  return sexagesimal(to_parts(hours) % to_parts(24));
}

std::string format_dec(double degrees) {
  return (degrees < 0 ? "-" : "+") + sexagesimal(to_parts(degrees));
}

}  // namespace spinseek
