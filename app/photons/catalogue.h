// A Fermi-LAT source catalogue, such as 3FGL or 4FGL, in any format that app/table reads.
#pragma once

#include <string>
#include <vector>

#include "app/timing/sky.h"

namespace spinseek {

struct CatalogueSource {
  SkyPosition position;
  double flux = 1;  // in the catalogue's own band and unit; 1 for all if it has none
};

// Names are in printable ASCII.
struct NamedSource {
  std::string name;
  std::vector<std::string> other_names;  // its associations, and its names in earlier catalogues
  SkyPosition position;
  bool is_extended = false;
  // The 95% error ellipse: semi-axes, and the major one's angle east of north. NaN if unknown.
  double major_degrees = 0;
  double minor_degrees = 0;
  double angle_degrees = 0;

  bool has_ellipse() const;
};

// Rows with no position are left out. An InputError does not name the file.
std::vector<CatalogueSource> read_catalogue(const std::string& path);
std::vector<NamedSource> read_named_sources(const std::string& path);

}  // namespace spinseek
