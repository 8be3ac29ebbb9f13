// spinseek survey: a table of sources in, and a table of verdicts out.
#include "app/api/survey.h"

#include <algorithm>
#include <cstdio>

#include "app/cli/print_report.h"
#include "app/cli/request_flags.h"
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

// Each flag that may be a column, and whether it is a switch.
std::map<std::string, bool> possible_columns() {
  PlanRequest any;
  std::map<std::string, bool> columns;
  for (const FlagHelp& flag :
       describe_flags([&](Flags& flags) { declare_plan_options(flags, any); }))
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

PlanRequest request_of(const SourceRow& row, const fs::path& table, PlanRequest request) {
  static const std::map<std::string, bool> is_switch = possible_columns();
  std::map<std::string, std::string> texts;
  for (const auto& [column, cell] : row.cells) {
    const bool is_file =
        is_one_of(column, "par spacecraft catalogue bank population") && cell != "none";
    texts["--" + column] = is_file                ? beside(table, cell)
                           : is_switch.at(column) ? switch_text(column, cell)
                                                  : cell;
  }
  request.budget.reset();  // The flag's budget is the whole survey's.
  set_flags([&](Flags& flags) { declare_plan_options(flags, request); }, texts);
  std::get<ReadOptions>(request.photons).files = {beside(table, row.photons)};
  return request;
}

std::vector<api::SurveySource> sources_of(const fs::path& path, const PlanRequest& each,
                                          Step step) {
  std::vector<std::string> columns;
  for (const auto& [column, is_switch] : possible_columns()) columns.push_back(column);
  const std::string table = path.string();
  std::vector<api::SurveySource> sources;
  std::map<std::string, std::size_t> filled;
  for (const SourceRow& row : with_file_name(
           table, [&] { return parse_source_table(InputBytes::of_file(table), columns); })) {
    api::SurveySource& source = sources.emplace_back(api::SurveySource{row.name, {}, row.share});
    for (const auto& [column, cell] : row.cells) ++filled[column];
    try {
      if (!row.fault.empty()) throw InputError("{}", row.fault);
      if (step != Step::merge) source.request = request_of(row, path, each);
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

struct SurveyCommand {
  fs::path table;
  fs::path out;
  PlanRequest each;  // what the flags say of every source
  bool plan = false;
  bool merge = false;
  std::optional<fs::path> results;
  bool json = false;

  void declare(Flags& flags) {
    flags.required(
        "TABLE", table,
        "A row for each source, with the columns name, photons, share of the --budget, and "
        "any flag for photons, box or depth");
    flags.required("--out", out, "The folder for the results; the same one resumes");
    flags.flag("--json", json, "Print survey.json in place of the table");
    flags.flag("--plan", plan, "Only write each source's work units, for other machines");
    flags.flag("--lazy", each.lazy, "With --plan, write the plans but no units");
    flags.flag("--merge", merge, "Only gather the results that those machines returned");
    flags.option("--results", results,
                 "With --merge, a folder that has a folder of results for each search id");
    declare_plan_options(flags, each);
    declare_run(flags, each.run);
  }

  int run() const {
    if (plan && merge) throw InputError("give --plan or --merge, but not both");
    if (each.lazy && !plan) throw InputError("--lazy: it goes with --plan");
    if (each.budget) check_positive("budget", *each.budget);
    each.run.check();
    const Step step = plan ? Step::plan : merge ? Step::merge : Step::search;
    TerminalObserver terminal;
    api::SurveyRequest request{sources_of(table, each, step), out, step, each.budget, table};
    if (results) request.results = {*results};
    request.command = command_line();
    return print_report(api::survey(request, terminal), json);
  }
};

const Command<SurveyCommand> kSurveyCommand(15, "survey",
                                            "Search a table of sources, with one budget for all");

}  // namespace
}  // namespace spinseek::cli
