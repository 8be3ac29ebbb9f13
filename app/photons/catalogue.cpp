#include "app/photons/catalogue.h"

#include <algorithm>
#include <cmath>

#include "app/table/table.h"
#include "app/timing/numbers.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr std::string_view kNotDegrees = "RAD HOURS HOURANGLE ARCMIN ARCSEC MAS";
constexpr Range kAnyNumber{-HUGE_VAL, HUGE_VAL};

// VizieR adds columns such as _RAJ2000, in degrees, and heads the names by their prefix.
const TableKind kCatalogue{{{"RAJ2000 in degrees", "RAJ2000 _RAJ2000", "", kNotDegrees},
                            {"DEJ2000 in degrees", "DEJ2000 _DEJ2000", "", kNotDegrees}},
                           "it is not a source catalogue: no table has RAJ2000 and DEJ2000"};
constexpr Quantity kSourceName{"Source_Name", "SOURCE_NAME NAME 4FGL 3FGL"};
constexpr Quantity kFlux{"the flux", "FLUX1000 ENERGY_FLUX100 FLUX"};

// Other names are under headings such as ASSOC1, ASSOC_FGL, 2FGL_Name and Extended_Source_Name.
bool holds_other_names(std::string_view heading) {
  const std::string name = upper_case(heading);
  return name.starts_with("ASSOC") || (name.ends_with("_NAME") && name != "SOURCE_NAME");
}

}  // namespace

std::optional<SkyPosition> position_in(TableReader& table, std::size_t ra_column,
                                       std::size_t dec_column) {
  if (lacks_number(table.cell(ra_column)) || lacks_number(table.cell(dec_column))) return {};
  const std::string ra_text = table.decimal(ra_column);
  const std::string dec_text = table.decimal(dec_column);
  const std::optional<double> plain = parse_number(ra_text);
  if (plain && mentions(table.units[ra_column], "H")) throw InputError("give RAJ2000 in degrees");
  const std::optional<double> ra = plain && std::abs(*plain) <= 360 ? plain : parse_ra(ra_text);
  const std::optional<double> dec = parse_dec(dec_text);
  if (!ra || !dec) throw InputError("{} is no place in the sky", excerpt(ra_text + " " + dec_text));
  return SkyPosition{.ra_degrees = *ra < 0 ? *ra + 360 : *ra, .dec_degrees = *dec};
}

std::string printable_name(std::string_view cell) {
  std::string name(is_missing(cell) ? "" : cell);
  std::ranges::replace_if(
      name, [](char c) { return c < ' ' || c > '~'; }, '?');
  return name;
}

bool NamedSource::has_ellipse() const {
  return major_degrees > 0 && minor_degrees > 0 &&
         std::isfinite(major_degrees + minor_degrees + angle_degrees);
}

std::vector<NamedSource> read_named_sources(const std::string& path) {
  const auto table = open_table(InputBytes::of_file(path), kCatalogue);
  const std::vector<std::size_t> place = table->find_needed(kCatalogue);
  const std::optional<std::size_t> name = table->find(kSourceName);
  if (!name) throw InputError("it has no names in a Source_Name column");
  const std::string& heading = table->headings[*name];
  const std::string prefix = heading.ends_with("FGL") ? heading + " " : "";
  const std::vector<std::size_t> others = columns_that(table->headings, holds_other_names);
  const auto major =
      table->find({"Conf_95_SemiMajor in degrees", "CONF_95_SEMIMAJOR", "", kNotDegrees});
  const auto minor =
      table->find({"Conf_95_SemiMinor in degrees", "CONF_95_SEMIMINOR", "", kNotDegrees});
  const auto angle = table->find({"Conf_95_PosAng in degrees", "CONF_95_POSANG", "", kNotDegrees});
  const auto flux = table->find({"Energy_Flux100", "ENERGY_FLUX100 EF100 FG100"});
  const auto degrees = [&](std::optional<std::size_t> column) {
    return column ? table->number(*column, kAnyNumber, "an angle in degrees").value_or(NAN) : NAN;
  };

  std::vector<NamedSource> sources;
  table->for_each_row([&] {
    const std::optional<SkyPosition> position = position_in(*table, place[0], place[1]);
    if (!position) return;
    NamedSource& source = sources.emplace_back();
    source.name = printable_name(table->cell(*name));
    if (!source.name.starts_with(prefix)) source.name.insert(0, prefix);
    source.position = *position;
    source.major_degrees = degrees(major);
    source.minor_degrees = degrees(minor);
    source.angle_degrees = degrees(angle);
    if (flux) source.energy_flux = table->number(*flux, kAnyNumber, "a flux").value_or(0);
    for (const std::size_t c : others) {
      const std::string other = printable_name(table->cell(c));
      if (other.empty() || is_number(other)) continue;  // ASSOC_PROB_BAY, for one, is no name.
      source.is_extended |= upper_case(table->headings[c]) == "EXTENDED_SOURCE_NAME";
      source.other_names.push_back(other);
    }
  });
  return sources;
}

std::vector<CatalogueSource> read_catalogue(const std::string& path) {
  const auto table = open_table(InputBytes::of_file(path), kCatalogue);
  const std::vector<std::size_t> place = table->find_needed(kCatalogue);
  const std::optional<std::size_t> column = table->find(kFlux);
  std::vector<CatalogueSource> sources;
  table->for_each_row([&] {
    const double flux = column ? table->number(*column, kAnyNumber, "a flux").value_or(0) : 1;
    if (const auto at = position_in(*table, place[0], place[1]))
      sources.push_back({*at, std::max(flux, 0.0)});
  });
  return sources;
}

}  // namespace spinseek
