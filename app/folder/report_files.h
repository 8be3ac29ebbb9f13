// The last steps of a search, a merge or a refinement, and the files that they leave in its folder:
// result.json, report.html, and those of each fitted candidate.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "app/report/report.h"

namespace spinseek {

// Fits the significant candidates and makes the report. `starts` has a solution for each candidate.
// Without photons, nothing is fitted and the page has no plots. With an empty `folder`, nothing is
// written.
Report conclude(Findings findings, const std::vector<FitStart>& starts,
                const std::optional<UnitPhotons>& photons, const std::filesystem::path& folder,
                const Provenance& provenance);

// The same for a search, with the photons of any of its units.
Report conclude(Findings findings, std::span<const Photon> photons,
                const std::filesystem::path& folder, const Provenance& provenance);

// Writes result.json and a page with no fits, for a search that goes on.
void write_interim_report(const Findings& findings, const std::filesystem::path& folder,
                          const Provenance& provenance);

// The text of the folder's result.json, if it has one.
std::optional<std::string> read_result_json(const std::filesystem::path& folder);

// The id in it. Throws InputError if the file is not spinseek's.
std::optional<u64> reported_search(const std::filesystem::path& folder);

// Whether conclude() has already written this result.json there, and all that goes with it.
bool is_reported(const std::string& json, bool has_pulsar, const std::filesystem::path& folder);

}  // namespace spinseek
