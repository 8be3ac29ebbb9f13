// Par files, as tempo, tempo2 and PINT write them. docs/photons.md lists the terms.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "app/timing/timing_model.h"

namespace spinseek {

inline constexpr std::uint64_t kMaxParBytes = 1 << 24;

struct ParsedPar {
  TimingModel model;  // in TDB and the ICRS, whatever the file used
  std::vector<std::string> warnings;
};

// Any of position, spin and orbit may be absent. Throws InputError. `changes` are added to the
// terms that they name, in the unit of their uncertainties.
ParsedPar parse_par(std::string_view text, const std::map<std::string, double>& changes = {});

// Of the terms that have one, by name.
std::map<std::string, double> par_uncertainties(std::string_view text);

// Logs the warnings. They and any InputError name the file.
TimingModel read_par(const std::filesystem::path& path);

// Text that we read back as the same model. Work units and their ids hold it, so it cannot change.
std::string format_par(const TimingModel& model);

// The same for users: as tempo2 and PINT read it too, with CLK and the radio lines.
std::string format_portable_par(const TimingModel& model);
// Whether that gives PB and PBDOT, and not FBn, which tempo2 takes only in ELL1.
bool is_written_by_period(const Orbit& orbit);

}  // namespace spinseek
