// Par files, as tempo, tempo2 and PINT write them. docs/reference/photons.md lists the terms.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "app/timing/timing_model.h"

namespace spinseek {

inline constexpr std::uint64_t kMaxParBytes = 1 << 24;

// Numbers by a term's key, in the unit that a par file gives the term's uncertainty in.
using ParValues = std::map<std::string, double>;

struct ParsedPar {
  TimingModel model;  // in TDB and the ICRS, whatever the file used
  std::vector<std::string> warnings;
};

// Any of position, spin and orbit may be absent. `changes` are added to the terms that they name.
// Throws InputError.
ParsedPar parse_par(std::string_view text, const ParValues& changes = {});

// Returns those of the terms that bear on a photon's phase.
ParValues par_uncertainties(std::string_view text);

// Logs the warnings. They and any InputError name the file.
TimingModel read_par(const std::filesystem::path& path);
// The same, for a model that must have a spin.
TimingModel read_solution(const std::filesystem::path& path);

// Returns text that we read back as the same model. A search's id hashes it, so it cannot change.
std::string format_par(const TimingModel& model);

// One term of a model, as a par file writes it.
struct ParLine {
  struct Angle {
    double degrees = 0;
    bool in_hours = false;
  };
  std::string key;
  std::variant<double, Mjd, Angle, std::string> value;
  std::string further_values{};   // only WAVE and IFUNC terms have them
  std::optional<double> sigma{};  // only a fitted term has one

  std::string value_text() const;
  std::string text() const;
  // Returns this value less that of the same term in another model, in the unit of `sigma`.
  double change_from(const ParLine& other) const;
};

// These are for users: tempo2 and PINT read them too. The text keeps every line of the model's own
// par file that still holds, and its uncertainty.
std::vector<ParLine> portable_par_lines(const TimingModel& model, const ParValues& sigmas = {});
std::string format_portable_par(const TimingModel& model, const ParValues& sigmas = {});
// Says whether they give PB and PBDOT instead of FBn, which tempo2 takes only in ELL1.
bool is_written_by_period(const TimingModel& model);

}  // namespace spinseek
