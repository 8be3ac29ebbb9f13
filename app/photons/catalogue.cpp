#include "app/photons/catalogue.h"

#include <algorithm>
#include <cmath>

#include "app/table/fits_file.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

void enter_sources(FitsFile& fits) {
  if (!fits.find_table(
          [&] { return fits.column("RAJ2000") != nullptr && fits.column("DEJ2000") != nullptr; })) {
    throw InputError("it is not a source catalogue: no table has RAJ2000 and DEJ2000");
  }
}

std::vector<std::string> names_in(FitsFile& fits, std::string_view column) {
  std::vector<std::string> names = fits.texts(column);
  for (std::string& name : names) {
    std::ranges::replace_if(
        name, [](char c) { return c < ' ' || c > '~'; }, '?');
  }
  return names;
}

// Such as ASSOC1, ASSOC_FGL, 2FGL_Name and Extended_Source_Name.
bool holds_other_names(const FitsColumn& column) {
  const std::string name = upper_case(column.name);
  return name.starts_with("ASSOC") || (name.ends_with("_NAME") && name != "SOURCE_NAME");
}

void read_numbers(FitsFile& fits, std::vector<NamedSource>& sources) {
  std::vector<const FitsColumn*> columns;
  for (const char* name :
       {"RAJ2000", "DEJ2000", "Conf_95_SemiMajor", "Conf_95_SemiMinor", "Conf_95_PosAng"}) {
    if (const FitsColumn* column = fits.column(name)) columns.push_back(column);
  }
  fits.scan(columns, [&](std::uint64_t number, std::span<const double> row) {
    NamedSource& source = sources.at(number);
    source.position = {.ra_degrees = row[0], .dec_degrees = row[1]};
    if (row.size() < 5) return;
    source.major_degrees = row[2];
    source.minor_degrees = row[3];
    source.angle_degrees = row[4];
  });
}

}  // namespace

bool NamedSource::has_ellipse() const {
  return major_degrees > 0 && minor_degrees > 0 &&
         std::isfinite(major_degrees + minor_degrees + angle_degrees);
}

std::vector<NamedSource> read_named_sources(const std::string& path) {
  FitsFile fits(path);
  enter_sources(fits);
  std::vector<NamedSource> sources;
  for (std::string& name : names_in(fits, "Source_Name")) {
    sources.emplace_back().name = std::move(name);
  }
  if (sources.empty()) throw InputError("it has no names in a Source_Name column");
  for (const FitsColumn& column : fits.columns()) {
    if (!holds_other_names(column)) continue;
    for (std::size_t row = 0; std::string & name : names_in(fits, column.name)) {
      NamedSource& source = sources.at(row++);
      if (name.empty()) continue;
      source.is_extended |= upper_case(column.name) == "EXTENDED_SOURCE_NAME";
      source.other_names.push_back(std::move(name));
    }
  }
  read_numbers(fits, sources);
  std::erase_if(sources, [](const NamedSource& source) {
    const SkyPosition& at = source.position;
    return !(std::abs(at.dec_degrees) <= 90 && at.ra_degrees >= 0 && at.ra_degrees <= 360);
  });
  return sources;
}

std::vector<CatalogueSource> read_catalogue(const std::string& path) {
  FitsFile fits(path);
  enter_sources(fits);
  std::vector<const FitsColumn*> columns = {fits.column("RAJ2000"), fits.column("DEJ2000")};
  for (const char* name : {"Flux1000", "Energy_Flux100", "Flux"}) {
    if (const FitsColumn* flux = fits.column(name)) columns.push_back(flux);
  }
  std::vector<CatalogueSource> sources;
  fits.scan(columns, [&](std::uint64_t, std::span<const double> row) {
    if (!std::isfinite(row[0] + row[1])) return;
    const double flux = row.size() > 2 ? row[2] : 1;
    sources.push_back({{.ra_degrees = row[0], .dec_degrees = row[1]}, flux > 0 ? flux : 0});
  });
  return sources;
}

}  // namespace spinseek
