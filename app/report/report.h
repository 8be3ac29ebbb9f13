// Shows a search's outcome as result.json and as a page.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/report/page.h"
#include "app/verdict/outcome.h"

namespace spinseek {

struct Report : Outcome {
  std::string json;                    // result.json
  std::string page;                    // report.html
  std::vector<std::string> fit_notes;  // a sentence about each fit
};

// Without photons, the page has no plots.
Report make_report(Outcome outcome, const std::optional<UnitPhotons>& photons,
                   const Provenance& provenance);

}  // namespace spinseek
