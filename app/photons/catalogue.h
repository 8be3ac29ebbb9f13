// A Fermi-LAT source catalogue, such as 3FGL or 4FGL, in any format that app/table reads.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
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

  double energy_flux = 0;  // in erg/cm²/s above 100 MeV; 0 if unknown

  bool has_ellipse() const;
};

// Rows with no position are left out. An InputError does not name the file.
std::vector<CatalogueSource> read_catalogue(const std::string& path);
std::vector<NamedSource> read_named_sources(const std::string& path);

class TableReader;
// Returns the position in a table's row, if it has one. An angle is in degrees, or sexagesimal.
std::optional<SkyPosition> position_in(TableReader& table, std::size_t ra_column,
                                       std::size_t dec_column);
std::string printable_name(std::string_view cell);
// Reads the coordinates in a name such as 4FGL J0030.4+0451 or PSR J0030+0451.
std::optional<SkyPosition> place_in_name(std::string_view name);

// Finds a source by a name as people type it.
// Case, spaces and the kind of dash do not count, and a prefix such as 4FGL or PSR may be left out.
// A source's own name comes before the other names of any. Throws InputError unless exactly one
// source fits, and then suggests the nearest.
NamedSource find_source(std::span<const NamedSource> catalogue, std::string_view typed);

}  // namespace spinseek
