#include "app/plan/known_pulsars.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "app/photons/catalogue.h"
#include "app/table/table.h"
#include "base/error.h"

namespace spinseek {
namespace {

// The spins are those of about 2010.
constexpr std::string_view kFamousPulsars = R"(name,f0,f1,ra,dec
J0007+7303,3.1658,-3.6e-12,00:07:01.6,+73:03:08
J0030+0451,205.531,-4.3e-16,00:30:27.4,+04:51:40
J0218+4232,430.461,-1.4e-14,02:18:06.4,+42:32:17
J0437-4715,173.688,-1.7e-15,04:37:15.9,-47:15:09
J0534+2200,29.72,-3.7e-10,05:34:32.0,+22:00:52
J0614-3329,317.594,-1.8e-15,06:14:10.3,-33:29:54
J0633+1746,4.2176,-2.0e-13,06:33:54.3,+17:46:13
J0835-4510,11.19,-1.6e-11,08:35:20.6,-45:10:35
J1057-5226,5.0732,-1.5e-13,10:57:59.0,-52:26:56
J1231-1411,271.453,-1.7e-15,12:31:11.3,-14:11:44
J1311-3430,390.568,-3.2e-15,13:11:45.7,-34:30:30
J1513-5908,6.60,-6.7e-11,15:13:55.8,-59:08:10
J1709-4429,9.756,-8.9e-12,17:09:42.7,-44:29:08
J1824-2452A,327.406,-1.7e-13,18:24:32.0,-24:52:11
J1836+5925,5.7716,-5.0e-14,18:36:13.7,+59:25:30
J1939+2134,641.928,-4.3e-14,19:39:38.6,+21:34:59
J1952+3252,25.295,-3.7e-12,19:52:58.2,+32:52:41
J1959+2048,622.122,-6.5e-15,19:59:36.8,+20:48:15
J2021+3651,9.639,-8.9e-12,20:21:05.5,+36:51:05
J2021+4026,3.7690,-7.8e-13,20:21:30.0,+40:26:45
)";

constexpr std::string_view kBuiltInPulsars =
#include "built_in_pulsars.inc"
    ;

constexpr std::string_view kNotHertz = "K M KHZ MHZ RAD D DAY YR";
constexpr std::string_view kNotAnAngle = "RAD";
constexpr Quantity kPulsarName{"the name", "PSRJ JNAME NAME PSR PULSAR"};
constexpr Quantity kPulsarRa{"ra", "RAJD RAJ2000 RA RAJ", "", kNotAnAngle};
constexpr Quantity kPulsarDec{"dec", "DECJD DEJ2000 DEC DECJ", "", kNotAnAngle};

// A name gives the right ascension to a minute of time.
constexpr double kNameErrorDegrees = 0.26;

}  // namespace

std::vector<KnownPulsar> parse_pulsars(InputBytes bytes) {
  const TableKind kind{{{"f0 in Hz", "F0", "F0", kNotHertz}, {"f1 in Hz/s", "F1", "F1", kNotHertz}},
                       "its headings must name f0 and f1"};
  const auto table = open_table(std::move(bytes), kind);
  const std::vector<std::size_t> columns = table->find_needed(kind);
  const auto name = table->find(kPulsarName);
  const auto ra = table->find(kPulsarRa);
  const auto dec = table->find(kPulsarDec);
  std::vector<KnownPulsar> pulsars;
  table->for_each_row([&] {
    KnownPulsar pulsar{table->number(columns[0], {1e-6, 2e4}, "an f0 in Hz").value_or(0),
                       table->number(columns[1], {-1e-6, 1e-6}, "an f1 in Hz/s").value_or(0)};
    if (name) pulsar.name = printable_name(table->cell(*name));
    if (ra && dec) pulsar.position = position_in(*table, *ra, *dec);
    if (!pulsar.position) {
      pulsar.position = place_in_name(pulsar.name);
      pulsar.position_error_degrees = kNameErrorDegrees;
    }
    if (pulsar.f0 > 0) pulsars.push_back(std::move(pulsar));
  });
  return pulsars;
}

std::vector<KnownPulsar> famous_pulsars() { return parse_pulsars(kFamousPulsars); }

std::vector<KnownPulsar> catalogued_pulsars() {
  std::vector<KnownPulsar> pulsars;
  if (const char* path = std::getenv("SPINSEEK_PULSARS"); path != nullptr && *path != 0) {
    pulsars = with_file_name(fmt::format("SPINSEEK_PULSARS: {}", path), [&] {
      std::vector<KnownPulsar> given = parse_pulsars(InputBytes::of_file(path));
      std::erase_if(given, [](const auto& some) { return some.name.empty() || !some.position; });
      if (given.empty()) throw InputError("none of its pulsars has a name and a position");
      return given;
    });
  }
  for (const std::string_view table : {kFamousPulsars, kBuiltInPulsars}) {
    if (!table.empty()) std::ranges::move(parse_pulsars(table), std::back_inserter(pulsars));
  }
  return pulsars;
}

const KnownPulsar* find_pulsar(std::span<const KnownPulsar> pulsars, double f0,
                               const SkyPosition& position) {
  // A table's epoch is not known, but it is taken to be within this of the candidate's.
  constexpr double kEpochSeconds = 20 * kSecondsPerYear;
  // Glitches and rounding change a spin by less than this part of it.
  constexpr double kSpinTolerance = 3e-5;
  constexpr double kFarthestDegrees = 5;
  const KnownPulsar* nearest = nullptr;
  double least_degrees = kFarthestDegrees;
  for (const KnownPulsar& pulsar : pulsars) {
    const double tolerance = std::abs(pulsar.f1) * kEpochSeconds + kSpinTolerance * f0;
    if (!pulsar.position || std::abs(pulsar.f0 - f0) > tolerance) continue;
    // A later table may list the same pulsar, so it must be clearly nearer.
    const double degrees = separation_degrees(*pulsar.position, position);
    if (degrees >= least_degrees) continue;
    nearest = &pulsar;
    least_degrees = degrees - kNameErrorDegrees;
  }
  return nearest;
}

}  // namespace spinseek
