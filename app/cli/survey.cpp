// spinseek survey: a table of sources in, and a table of verdicts out.
#include "app/api/survey.h"

#include <algorithm>
#include <cstdio>
#include <memory>

#include "app/cli/command_line.h"
#include "app/cli/plan_flags.h"
#include "app/cli/print_report.h"
#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "app/request/source_table.h"
#include "base/checks.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

namespace fs = std::filesystem;
using Step = api::SurveyRequest::Step;

struct SurveyFlags {
  fs::path table;
  fs::path out;
  PlanFlags planning;
  RunOptions run;
  bool plan = false;
  bool lazy = false;
  bool merge = false;
  std::optional<fs::path> results;
  bool json = false;
};

// Each flag that may be a column, and whether it is a switch.
std::map<std::string, bool> possible_columns() {
  PlanFlags any;
  std::map<std::string, bool> columns;
  for (const FlagHelp& flag : describe_flags([&](Flags& flags) { any.declare_options(flags); }))
    columns[flag.name.substr(2)] = flag.value.empty();
  return columns;
}

// A list of files keeps its mark.
std::string beside(const fs::path& table, const std::string& name) {
  const std::string mark = name.starts_with('@') ? "@" : "";
  return mark + (table.parent_path() / path_of(name.substr(mark.size()))).string();
}

std::string switch_text(const std::string& column, const std::string& cell) {
  if (is_one_of(upper_case(cell), "TRUE YES 1")) return "true";
  if (is_one_of(upper_case(cell), "FALSE NO 0")) return "false";
  throw InputError("--{}: {} is not yes or no", column, excerpt(cell));
}

PlanRequest request_of(const SourceRow& row, const SurveyFlags& flags) {
  static const std::map<std::string, bool> is_switch = possible_columns();
  std::map<std::string, std::string> texts;
  for (const auto& [column, cell] : row.cells) {
    const bool is_file =
        is_one_of(column, "par spacecraft catalogue bank population") && cell != "none";
    texts["--" + column] = is_file                ? beside(flags.table, cell)
                           : is_switch.at(column) ? switch_text(column, cell)
                                                  : cell;
  }
  PlanFlags own = flags.planning;
  set_flags([&](Flags& declared) { own.declare_options(declared); }, texts);
  PlanRequest request = own.request({}, flags.run);
  std::get<ReadOptions>(request.photons).files = {beside(flags.table, row.photons)};
  if (!row.cells.contains("budget")) request.budget.reset();
  request.lazy = flags.lazy;
  return request;
}

std::vector<api::SurveySource> sources_of(const SurveyFlags& flags) {
  std::vector<std::string> columns;
  for (const auto& [column, is_switch] : possible_columns()) columns.push_back(column);
  const std::string table = flags.table.string();
  std::vector<api::SurveySource> sources;
  std::map<std::string, std::size_t> filled;
  for (const SourceRow& row : with_file_name(
           table, [&] { return parse_source_table(InputBytes::of_file(table), columns); })) {
    api::SurveySource& source = sources.emplace_back(api::SurveySource{row.name, {}, row.share});
    for (const auto& [column, cell] : row.cells) ++filled[column];
    try {
      if (!row.fault.empty()) throw InputError("{}", row.fault);
      if (!flags.merge) source.request = request_of(row, flags);
    } catch (const InputError& error) {
      source.fault = fmt::format("{}: {}", table, error.what());
    }
  }
  std::vector<std::string> own;
  own.reserve(filled.size());
  for (const auto& [column, count] : filled) own.push_back("--" + column);
  log::info("{}: {}{}", table, counted(sources.size(), "source"),
            own.empty() ? "" : "; filled cells take the place of " + listed(own));
  return sources;
}

int run(const SurveyFlags& flags) {
  if (flags.plan && flags.merge) throw InputError("give --plan or --merge, but not both");
  if (flags.lazy && !flags.plan) throw InputError("--lazy: it goes with --plan");
  const std::optional<Seconds> budget = flags.planning.request({}, flags.run).budget;
  if (budget) check_positive("budget", *budget);
  flags.run.check();
  const Step step = flags.plan ? Step::plan : flags.merge ? Step::merge : Step::search;
  TerminalObserver terminal;
  api::SurveyRequest request{sources_of(flags), flags.out, step, budget, flags.table};
  if (flags.results) request.results = {*flags.results};
  request.command = command_line();
  return print_report(api::survey(request, terminal), flags.json);
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<SurveyFlags>();
  flags.required(
      "TABLE", values->table,
      "A row for each source, with the columns name, photons, share of the --budget, and "
      "any flag for photons, box or depth");
  flags.required("--out", values->out, "The folder for the results; the same one resumes");
  flags.flag("--json", values->json, "Print survey.json in place of the table");
  flags.flag("--plan", values->plan, "Only write each source's work units, for other machines");
  flags.flag("--lazy", values->lazy, "With --plan, write the plans but no units");
  flags.flag("--merge", values->merge, "Only gather the results that those machines returned");
  flags.option("--results", values->results,
               "With --merge, a folder that has a folder of results for each search id");
  values->planning.declare_options(flags);
  declare_run(flags, values->run);
  return [values] { return run(*values); };
}

const Command kSurvey(15, "survey", "Search a table of sources, with one budget for all", declare);

}  // namespace
}  // namespace spinseek::cli
