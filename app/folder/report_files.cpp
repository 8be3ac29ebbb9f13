#include "app/folder/report_files.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/fit/solution.h"
#include "app/folder/plan_folder.h"
#include "app/report/result_json.h"
#include "app/report/wording.h"
#include "base/files.h"
#include "base/log.h"
#include "base/outputs.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJsonFile = "result.json";
constexpr const char* kPageFile = "report.html";

fs::path fit_path(const fs::path& folder, std::size_t index, const char* ending = "par") {
  return folder / fmt::format("candidate-{}.{}", index + 1, ending);
}

void write_fits(const Report& report, const fs::path& folder) {
  for (std::size_t i = 0; i < report.fits.size(); ++i) {
    const LastFit& fit = report.fits[i];
    const std::string par = fit_path(folder, i).string();
    write_editable_file(fit_path(folder, i), format_fitted_par(fit));
    write_file(fit_path(folder, i, "json"), fit_json(fit));
    if (fit.is_fitted()) write_file(fit_path(folder, i, "template"), format_template(fit.pulse));
    log::info("{}: {}", par, report.fit_notes[i]);
    for (const std::string& warning : fit.warnings) log::warning("{}: {}", par, warning);
  }
  // Further results can show an earlier candidate to be a duplicate. Its par file stays, since it
  // may have been edited.
  for (std::size_t i = report.fits.size(); is_there(fit_path(folder, i)); ++i) {
    log::warning("{}: it is left from an earlier run, and is none of these candidates",
                 fit_path(folder, i).string());
  }
}

}  // namespace

Report conclude(Findings findings, const std::vector<FitStart>& starts,
                const std::optional<UnitPhotons>& photons, const fs::path& folder,
                const Provenance& provenance) {
  if (!findings.missing.empty()) {
    log::warning("missing {} of {} work units: {}", findings.missing_units(),
                 findings.search.unit_count, format_units(findings.missing));
  }
  // The verdict is saved before the fits, which are long enough to be interrupted.
  if (!folder.empty()) write_file(folder / kJsonFile, result_json(findings));
  Report report =
      make_report(fit_candidates(std::move(findings), starts, photons), photons, provenance);
  if (folder.empty()) return report;
  write_fits(report, folder);
  write_file(folder / kPageFile, report.page);
  log::info("wrote {} and {}", (folder / kJsonFile).string(), (folder / kPageFile).string());
  return report;
}

Report conclude(Findings findings, std::span<const Photon> photons, const fs::path& folder,
                const Provenance& provenance) {
  const std::vector<FitStart> starts = fit_starts(findings);
  std::optional<UnitPhotons> arrivals;
  if (!photons.empty()) arrivals.emplace(photons, findings.search);
  return conclude(std::move(findings), starts, arrivals, folder, provenance);
}

void write_interim_report(const Findings& findings, const fs::path& folder,
                          const Provenance& provenance) {
  write_file(folder / kJsonFile, result_json(findings));
  write_file(folder / kPageFile,
             search_page(known_model(findings.search).name, findings, {}, provenance));
}

std::optional<std::string> read_result_json(const fs::path& folder) {
  constexpr u64 kLargestFile = 1 << 28;
  if (!is_there(folder / kJsonFile)) return std::nullopt;
  return read_file(folder / kJsonFile, kLargestFile);
}

std::optional<u64> reported_search(const fs::path& folder) {
  const std::optional<std::string> text = read_result_json(folder);
  if (!text) return std::nullopt;
  try {
    return std::stoull(nlohmann::json::parse(*text).at("search_id").get<std::string>(), nullptr,
                       16);
  } catch (const std::exception&) {
    throw InputError("{}: it is damaged, or not spinseek's; remove it or choose another `out`",
                     (folder / kJsonFile).string());
  }
}

bool is_reported(const std::string& json, bool has_pulsar, const fs::path& folder) {
  std::error_code absent;
  const auto page_time = fs::last_write_time(folder / kPageFile, absent);
  return !absent && (!has_pulsar || is_there(fit_path(folder, 0))) &&
         page_time >= fs::last_write_time(folder / kJsonFile, absent) &&
         read_result_json(folder) == json;
}

}  // namespace spinseek
