// The end of a search or a merge: its findings, the last fits, and the files that hold them.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/fit/last_fit.h"
#include "app/report/page.h"

namespace spinseek {

struct Report {
  Findings findings;
  std::vector<TimingModel> models;  // of each candidate, as the search left it
  std::vector<LastFit> fits;        // of each significant one
  std::string json;                 // result.json
  std::string page;                 // report.html
};

// result.json and a page with no fits, for a search that goes on.
void write_interim_report(const Findings& findings, const std::filesystem::path& folder,
                          const Provenance& provenance);

// `photons` are a unit's. Without any, nothing is fitted and the page has no plots. With a folder,
// which must exist, it writes result.json, report.html and the files of each fit.
Report make_report(Findings findings, std::span<const Photon> photons,
                   const std::optional<std::filesystem::path>& folder,
                   const Provenance& provenance = {});

// The same, with a start for each candidate's fit.
Report make_report(Findings findings, const std::vector<FitStart>& starts,
                   const std::optional<UnitPhotons>& photons,
                   const std::optional<std::filesystem::path>& folder,
                   const Provenance& provenance);

}  // namespace spinseek
