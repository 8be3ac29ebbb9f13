#include "app/timing/ephemeris.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "app/timing/numbers.h"
#include "app/timing/solar_system.h"
#include "base/text.h"

namespace spinseek {
namespace {

#include "app/timing/ephemeris_offsets.inc"

// Follows the cubic through the four nearest entries of a table.
Vec3 interpolated(std::span<const std::int16_t> table, Mjd date) {
  constexpr double kMetresPerUnit = 10;
  const std::size_t steps = table.size() / 3 - 1;
  const double place = std::clamp((date.days() - kFirstOffsetDay) / kOffsetDays, 0.0, 1.0) *
                       static_cast<double>(steps);
  const std::size_t second = std::clamp<std::size_t>(static_cast<std::size_t>(place), 1, steps - 2);
  const double u = place - static_cast<double>(second);
  const std::array weights{-u * (u - 1) * (u - 2) / 6, (u + 1) * (u - 1) * (u - 2) / 2,
                           -(u + 1) * u * (u - 2) / 2, (u + 1) * u * (u - 1) / 6};
  Vec3 sum;
  for (std::size_t at = 3 * (second - 1); const double weight : weights) {
    sum = sum + Vec3{weight * table[at], weight * table[at + 1], weight * table[at + 2]};
    at += 3;
  }
  return kMetresPerUnit / kMetresPerLightSecond * sum;
}

}  // namespace

const char* ephemeris_name(Ephemeris ephemeris) {
  constexpr std::array kNames{"DE405", "DE421", "DE440"};
  return kNames.at(static_cast<std::size_t>(ephemeris));
}

// From DE440 on, and in INPOP from 2019 on, the Kuiper belt's mass moves the barycentre by 100 km.
NamedEphemeris ephemeris_named(std::string_view name) {
  const std::string upper = upper_case(name);
  const std::size_t digits = std::min(upper.find_first_of("0123456789"), upper.size());
  const std::string kind = upper.substr(0, digits);
  if (kind == "INPOP")
    return {upper.substr(digits) >= "19" ? Ephemeris::de440 : Ephemeris::de421, false};
  const double number =
      kind.find("DE") != std::string::npos ? parse_number(upper.substr(digits, 3)).value_or(0) : 0;
  if (number == 0) return {Ephemeris::de421, false};
  return {number < 413   ? Ephemeris::de405
          : number < 440 ? Ephemeris::de421
                         : Ephemeris::de440,
          number == 405 || number == 421 || number == 440};
}

Vec3 earth_offset(Ephemeris ephemeris, Mjd date) {
  const Vec3 de405 = interpolated(kDe405LessErfa, date);
  if (ephemeris == Ephemeris::de405) return de405;
  return de405 + (ephemeris == Ephemeris::de421 ? interpolated(kDe421LessDe405, date)
                                                : interpolated(kDe440LessDe405, date));
}

}  // namespace spinseek
