// Pulsars that have been found: a search's prior is fitted to them, and its candidates are matched
// against them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/table/unpack.h"
#include "app/timing/sky.h"

namespace spinseek {

struct KnownPulsar {
  double f0 = 0;
  double f1 = 0;
  std::string name{};
  // A table with no positions gives them by its names, such as J0633+1746, and so only roughly.
  std::optional<SkyPosition> position{};
  double position_error_degrees = 0;

  bool is_recycled() const { return f0 > 20 && -f1 < 1e-14 * f0; }
};

// Reads a table whose headings name f0 and f1, and perhaps a name, ra and dec. Rows with no f0 are
// left out. Throws InputError, which does not name the file.
std::vector<KnownPulsar> parse_pulsars(InputBytes bytes);

// The LAT's brightest and best known pulsars.
std::vector<KnownPulsar> famous_pulsars();
// Returns those of the table that the variable SPINSEEK_PULSARS names, then the famous ones, and
// then those of any table that was built in. Throws InputError.
std::vector<KnownPulsar> catalogued_pulsars();

// Returns the nearest pulsar that has this spin, and is near enough for the LAT to mix its photons
// with those of this position.
const KnownPulsar* find_pulsar(std::span<const KnownPulsar> pulsars, double f0,
                               const SkyPosition& position);

}  // namespace spinseek
