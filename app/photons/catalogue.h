// A Fermi-LAT source catalogue in FITS, such as 3FGL or 4FGL.
#pragma once

#include <string>
#include <vector>

#include "app/timing/sky.h"

namespace spinseek {

struct CatalogueSource {
  SkyPosition position;
  double flux = 1;  // in the catalogue's own band and unit; 1 for all if it has none
};

// Rows with no position are left out. An InputError does not name the file.
std::vector<CatalogueSource> read_catalogue(const std::string& path);

}  // namespace spinseek
