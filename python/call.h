// One call of the library from Python. Its keywords arrive as the texts of the command's own flags,
// so that the two take the same values and mean the same by them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/api/fold.h"
#include "app/api/simulate.h"
#include "app/cli/command.h"
#include "app/report/report.h"
#include "python/inbox.h"

namespace spinseek::python {

// The flags of "read", or of the command of that name.
std::vector<cli::FlagHelp> flags_of(const std::string& name);

struct Simulated {
  std::string truth_json;
  std::string par;
  std::optional<Photons> photons;  // unless they went to a file
};

struct Call {
  std::map<std::string, std::string> flags;
  std::vector<std::string> files;
  std::vector<std::string> spacecraft;  // of which the flag takes only one
  const Photons* photons = nullptr;     // in place of the files
  std::string command;                  // for the report
  Inbox inbox;

  Photons read();
  Photons read_arrays(const PhotonArrays& arrays);
  Report search();
  std::string plan();  // as JSON
  api::Fold fold();
  Report refine();
  Simulated simulate();
};

}  // namespace spinseek::python
