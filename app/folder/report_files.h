// The last steps of a search, a merge or a refinement, and the files that they leave in its folder:
// result.json, report.html, and those of each fitted candidate.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "app/report/report.h"

namespace spinseek {

// Returns a judge for the photons of any of a search's units. There may be none.
Judge judge_for(std::span<const Photon> photons, const SearchInfo& search);

// Makes the report, and writes its files unless `folder` is empty. Without photons, the page has no
// plots.
Report conclude(Outcome outcome, const std::optional<UnitPhotons>& photons,
                const std::filesystem::path& folder, const Provenance& provenance);
// Judges merged results first. The time for refining is a share of what a GPU took for them.
Report conclude(Findings findings, std::span<const Photon> photons,
                const std::filesystem::path& folder, const Provenance& provenance);
// The same verdict with no files, except that nothing is refined while units are missing.
Outcome judge_merged(Findings findings, std::span<const Photon> photons);
// Writes result.json and a page with no plots, for a search that goes on.
void write_interim_report(const Outcome& outcome, const std::filesystem::path& folder,
                          const Provenance& provenance);

// The text of the folder's result.json, if it has one.
std::optional<std::string> read_result_json(const std::filesystem::path& folder);

// The id in it. Throws InputError if the file is not spinseek's.
std::optional<u64> reported_search(const std::filesystem::path& folder);

// The `signal_frequency` of one of its candidates, counted from 0, if it has that.
std::optional<double> reported_signal(const std::filesystem::path& folder, std::size_t index);
// Whether conclude() has already written the verdict on these same units there, and all that goes
// with it.
bool is_reported(const Findings& findings, const std::filesystem::path& folder);

}  // namespace spinseek
