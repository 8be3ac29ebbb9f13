#include "app/folder/report_files.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/fit/template_file.h"
#include "app/folder/plan_folder.h"
#include "app/report/result_json.h"
#include "app/report/wording.h"
#include "app/screen/cost_model.h"
#include "base/files.h"
#include "base/fingerprint.h"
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

double refining_after_merge(const Findings& findings) {
  return refining_seconds(1e-9 * kH100.cell * findings.search.summary.cells);
}

void write_fits(const Report& report, const fs::path& folder) {
  for (std::size_t i = 0; i < report.fit_notes.size(); ++i) {
    const LastFit& fit = report.solutions[i].fit.value();
    const std::string par = fit_path(folder, i).string();
    write_editable_file(fit_path(folder, i), report.solutions[i].par());
    write_file(fit_path(folder, i, "json"), fit_json(fit));
    if (fit.is_fitted()) write_file(fit_path(folder, i, "template"), format_template(fit.pulse));
    log::info("{}: {}", par, report.fit_notes[i]);
    for (const std::string& warning : fit.warnings) log::warning("{}: {}", par, warning);
  }
  // Further results can show an earlier candidate to be a duplicate. Its par file stays, since it
  // may have been edited.
  for (std::size_t i = report.fit_notes.size(); is_there(fit_path(folder, i)); ++i) {
    log::warning("{}: it is left from an earlier run, and is none of these candidates",
                 fit_path(folder, i).string());
  }
}

}  // namespace

Judge judge_for(std::span<const Photon> photons, const SearchInfo& search) {
  return Judge(photons.empty() ? std::nullopt : std::optional(UnitPhotons(photons, search)));
}

Report conclude(Outcome outcome, const std::optional<UnitPhotons>& photons, const fs::path& folder,
                const Provenance& provenance) {
  const Findings& findings = outcome.findings;
  if (!findings.missing.empty()) {
    log::warning("missing {} of {} work units: {}", findings.missing_units(),
                 findings.search.unit_count, format_units(findings.missing));
  }
  Report report = make_report(std::move(outcome), photons, provenance);
  if (folder.empty()) return report;
  write_file(folder / kJsonFile, report.json);
  write_fits(report, folder);
  write_file(folder / kPageFile, report.page);
  log::info("wrote {} and {}", (folder / kJsonFile).string(), (folder / kPageFile).string());
  return report;
}

Report conclude(Findings findings, std::span<const Photon> photons, const fs::path& folder,
                const Provenance& provenance) {
  Judge judge = judge_for(photons, findings.search);
  const double seconds = refining_after_merge(findings);
  return conclude(judge.judge(std::move(findings), seconds), judge.photons(), folder, provenance);
}

Outcome judge_merged(Findings findings, std::span<const Photon> photons) {
  Judge judge = judge_for(photons, findings.search);
  const double seconds = findings.missing.empty() ? refining_after_merge(findings) : 0;
  return judge.judge(std::move(findings), seconds);
}

void write_interim_report(const Outcome& outcome, const fs::path& folder,
                          const Provenance& provenance) {
  write_file(folder / kJsonFile, result_json(outcome));
  write_file(folder / kPageFile, search_page(outcome, {}, provenance));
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

std::optional<double> reported_signal(const fs::path& folder, std::size_t index) {
  try {
    const auto json = nlohmann::json::parse(read_result_json(folder).value_or(""));
    return json.at("candidates").at(index).at("signal_frequency").get<double>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

bool is_reported(const Findings& findings, const fs::path& folder) {
  std::error_code absent;
  const auto page_time = fs::last_write_time(folder / kPageFile, absent);
  if (absent || page_time < fs::last_write_time(folder / kJsonFile, absent)) return false;
  auto json = nlohmann::json::parse(read_result_json(folder).value_or(""), nullptr, false);
  nlohmann::json missing = nlohmann::json::array();
  for (const UnitRun& run : findings.missing) missing.push_back({run.first, run.last});
  // Earlier releases wrote no box, and judged before they fitted.
  return json.is_object() && json.contains("box") &&
         json["search_id"] == format_id(findings.search.id) && json["missing_units"] == missing &&
         ((json["verdict"] != "pulsar" && json["verdict"] != "neighbour") ||
          is_there(fit_path(folder, 0)));
}

}  // namespace spinseek
