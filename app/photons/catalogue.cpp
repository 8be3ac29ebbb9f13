#include "app/photons/catalogue.h"

#include "app/photons/fits_file.h"
#include "base/error.h"

namespace spinseek {

std::vector<CatalogueSource> read_catalogue(const std::string& path) {
  FitsFile fits(path);
  if (!fits.find_table(
          [&] { return fits.column("RAJ2000") != nullptr && fits.column("DEJ2000") != nullptr; })) {
    throw InputError("it is not a source catalogue: no table has RAJ2000 and DEJ2000");
  }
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
