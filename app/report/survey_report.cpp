#include "app/report/survey_report.h"

#include <csv.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "app/report/html.h"
#include "app/statistics/significance.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

using SourceRecord = nlohmann::ordered_json;
using SourceVerdict = SourceOutcome::Verdict;

constexpr std::array kVerdictNames{"pulsar", "marginal", "unexplained", "neighbour",
                                   "failed", "waiting",  "nothing"};
// In a summary, this comes between what the survey says and what the source's own verdict does.
constexpr std::string_view kOwnSummary = "The search in its folder says: ";

double log10_chance_among(std::size_t sources, double log10_chance) {
  return std::min(log10_chance + std::log10(static_cast<double>(sources)), 0.0);
}

// Every source has the same keys, which are the table's columns.
SourceRecord record_of(const SourceOutcome& source, std::size_t sources) {
  SourceRecord result = source.result.empty() ? SourceRecord() : SourceRecord::parse(source.result);
  SourceRecord best = result["best"];
  const bool has_peak = !best.is_null();
  SourceRecord record = {{"name", source.name}, {"verdict", name_of(source.verdict)}};
  for (const char* key : {"f0", "f1", "epoch", "ra", "dec", "pb", "a1", "tasc", "h"})
    record[key] = best[key];
  SourceRecord& chance = record["log10_false_alarm_probability"];
  if (has_peak) {
    chance =
        std::round(100 * log10_chance_among(sources, best["log10_false_alarm_probability"])) / 100;
  }
  for (const std::string profile : {"sinusoid", "narrow", "double"})
    record["limit_" + profile] = result["upper_limit"][profile];
  record["photons"] = result["photons"];
  record["folder"] = source.folder;
  record["summary"] = source.summary;
  record["warnings"] = source.warnings;
  record["known_pulsar"] = best["known_pulsar"];
  return record;
}

// A spreadsheet would take some first characters for the start of a formula.
std::string csv_text(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

std::string csv_cell(const SourceRecord& value) {
  if (value.is_array())
    return csv_text(fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), " | ")));
  if (value.is_string()) return csv_text(value);
  return value.is_null() ? "" : value.dump();
}

std::vector<std::string> shown_cells(const SourceOutcome& source, std::size_t sources) {
  const SourceRecord record = record_of(source, sources);
  const auto number = [&](const char* key, fmt::format_string<double> format) {
    return record[key].is_null() ? "-" : fmt::format(format, record[key].get<double>());
  };
  const SourceRecord& limit = record["limit_narrow"];
  return {source.name,
          name_of(source.verdict),
          number("f0", "{:.7f}"),
          number("f1", "{:.3e}"),
          number("h", "{:.0f}"),
          limit.is_null() ? "-" : format_fraction(limit)};
}

std::vector<std::string> shown_headings() {
  return {"source", "verdict", "f0 (Hz)", "f1 (Hz/s)", "H", "limit (narrow)"};
}

std::string source_html(const SourceOutcome& source, std::size_t sources) {
  std::vector<std::string> cells = shown_cells(source, sources);
  cells.push_back(source.summary);
  std::ranges::transform(cells, cells.begin(), markup_escaped);
  if (!source.result.empty()) {
    cells.front() = fmt::format("<a href=\"{}/report.html\">{}</a>", markup_escaped(source.folder),
                                cells.front());
  }
  for (const std::string& warning : source.warnings)
    cells.back() += fmt::format("<p class=\"warning\">{}</p>", markup_escaped(warning));
  return fmt::format("<tr><td>{}</td></tr>\n", fmt::join(cells, "</td><td>"));
}

}  // namespace

void SourceOutcome::take(std::string_view result_json, std::size_t sources,
                         const std::string& said) {
  const SourceRecord all = SourceRecord::parse(result_json);
  const std::string own_summary = all.value("summary", said);
  SourceRecord kept = {{"upper_limit", all.at("upper_limit")}, {"photons", all.at("photons")}};
  SourceVerdict found = verdict_named(all.at("verdict").get<std::string>());
  if (found == SourceVerdict::nothing && !all.at("missing_units").empty())
    found = SourceVerdict::waiting;
  summary = own_summary;
  if (found == SourceVerdict::pulsar || found == SourceVerdict::neighbour)
    kept["best"] = all.at("candidates").at(0);
  if (found == SourceVerdict::pulsar) {
    const SourceRecord& best = kept["best"];
    const double chance =
        std::pow(10, log10_chance_among(sources, best.at("log10_false_alarm_probability")));
    if (chance >= kSignificantProbability) {
      found = SourceVerdict::marginal;
      summary = fmt::format(
          "Among {} sources, noise would give such a peak with a chance of up to {:.2g}, so "
          "confirm "
          "it with other photons. {}{}",
          sources, chance, kOwnSummary, own_summary);
    }
  }
  verdict = found;
  result = kept.dump();
}

void SourceOutcome::recall(std::string_view result_json, const SourceOutcome* earlier,
                           std::size_t sources) {
  std::string said =
      earlier != nullptr && earlier->is_finished() ? earlier->summary : "See its report.";
  if (const std::size_t at = said.rfind(kOwnSummary); at != std::string::npos) {
    said.erase(0, at + kOwnSummary.size());
  }
  try {
    take(result_json, sources, said);
  } catch (const std::exception&) {
    summary = "Its result.json is damaged.";  // The source's own step writes it again.
  }
}

void SourceOutcome::fail(const std::string& cause) {
  if (is_finished()) return warnings.push_back(cause);
  verdict = SourceVerdict::failed;
  summary = cause;
}

void SourceOutcome::disown(const std::string& cause) {
  fail(cause);
  if (!is_finished()) return;
  SourceRecord kept = SourceRecord::parse(result);
  kept["upper_limit"] = nullptr;
  result = kept.dump();
  summary = fmt::format("This row was not searched: {}. {}{}", cause, kOwnSummary, summary);
}

const char* name_of(SourceVerdict verdict) {
  return kVerdictNames.at(static_cast<std::size_t>(verdict));
}

SourceVerdict verdict_named(std::string_view name) {
  const auto found = std::ranges::find(kVerdictNames, name);
  if (found == kVerdictNames.end()) throw InputError("{} is no verdict", excerpt(name));
  return static_cast<SourceVerdict>(found - kVerdictNames.begin());
}

std::string survey_summary(const std::vector<SourceOutcome>& sources) {
  std::map<SourceVerdict, int> counts;
  for (const SourceOutcome& source : sources) ++counts[source.verdict];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  return fmt::format("Verdicts on {}: {}.", counted(sources.size(), "source"),
                     fmt::join(parts, ", "));
}

Table survey_table(const std::vector<SourceOutcome>& sources) {
  Table table{shown_headings()};
  for (const SourceOutcome& source : sources) table.push_back(shown_cells(source, sources.size()));
  return table;
}

std::string survey_csv(const std::vector<SourceOutcome>& sources) {
  std::string headings;
  std::string rows;
  for (const SourceOutcome& source : sources) {
    const SourceRecord record = record_of(source, sources.size());
    std::vector<std::string> keys, cells;
    for (const auto& item : record.items()) {
      keys.push_back(item.key());
      cells.push_back(csv_cell(item.value()));
    }
    headings = fmt::format("{}\n", fmt::join(keys, ","));
    rows += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return headings + rows;
}

std::string survey_json(const std::vector<SourceOutcome>& sources) {
  SourceRecord json;
  for (const SourceOutcome& source : sources)
    json["sources"].push_back(record_of(source, sources.size()));
  return json.dump(2, ' ', false, SourceRecord::error_handler_t::replace) + "\n";
}

std::string survey_page(const std::vector<SourceOutcome>& sources, const std::string& command) {
  std::vector<SourceOutcome> sorted = sources;
  std::ranges::stable_sort(sorted, {}, &SourceOutcome::verdict);
  std::string rows;
  for (const SourceOutcome& source : sorted) rows += source_html(source, sources.size());
  const std::string body = fmt::format(
      "<h2>Sources</h2><p>A limit is on the pulsed fraction of one narrow peak, at 90% confidence, "
      "over the whole box. A name leads to its report.</p>\n"
      "<div class=\"wide\"><table class=\"sources\"><tr><th>{}</th><th></th></tr>\n{}</table></div>"
      "<h2>The command</h2><pre>{}</pre>\n",
      fmt::join(shown_headings(), "</th><th>"), rows, markup_escaped(command));
  return html_document("Pulsar survey", survey_summary(sources),
                       sorted.front().verdict == SourceVerdict::pulsar, body);
}

}  // namespace spinseek
