// spinseek merge: from the results of work units to what `search` writes.
#include <algorithm>
#include <memory>
#include <set>

#include "app/cli/command.h"
#include "app/plan/plan_folder.h"
#include "app/report/publish.h"
#include "app/scoring/open.h"
#include "base/error.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

namespace fs = std::filesystem;

struct MergeFlags {
  std::vector<std::string> results;
  std::string out;
  std::optional<std::string> unit;
  bool json = false;
};

// Sorted; none if there is no such folder.
std::vector<fs::path> files_in(const fs::path& folder, const char* extension) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<fs::path> result_files(const std::vector<std::string>& names) {
  std::vector<fs::path> files;
  for (const std::string& name : names) {
    std::error_code ignored;
    const std::vector<fs::path> named =
        fs::is_directory(name, ignored) ? files_in(name, ".result") : std::vector<fs::path>{name};
    if (named.empty()) throw InputError("{}: this folder has no *.result file", name);
    files.insert(files.end(), named.begin(), named.end());
  }
  return files;
}

// Every unit carries all the photons, so any one will do.
std::vector<Photon> find_photons(const MergeFlags& flags, const std::vector<fs::path>& results,
                                 const SearchInfo& search) {
  if (flags.unit) {
    const UnitPtr unit = read_work_unit(*flags.unit);
    if (unit->search().id != search.id) {
      throw InputError("{}: it is a unit of another search than the results", *flags.unit);
    }
    return all_photons(unit->contents());
  }
  std::set<fs::path> folders{flags.out};
  for (const fs::path& result : results) folders.insert(fs::absolute(result).parent_path());
  for (const fs::path& folder : folders) {
    const std::vector<fs::path> units = files_in(folder, ".wu");
    if (units.empty()) continue;
    try {
      const UnitPtr unit = read_work_unit(units.front());
      if (unit->search().id == search.id) return all_photons(unit->contents());
    } catch (const InputError& error) {
      log::warning("{}", error.what());
    }
  }
  return {};
}

int run(const MergeFlags& flags) {
  const std::vector<fs::path> results = result_files(flags.results);
  Merger merger;
  for (const fs::path& path : results) {
    const Result result = read_result(path);
    if (!merger.add(result, path.string())) {
      log::info("{}: a duplicate of the result of unit {}, counted once", path.string(),
                result.unit_number);
    }
  }
  const Findings findings = merger.findings();
  const std::vector<Photon> photons = find_photons(flags, results, findings.search);
  if (const auto saved = read_saved_plan(flags.out); saved && saved->id != findings.search.id) {
    throw InputError("{}: it holds another search; choose another --out", flags.out);
  }
  make_folder(flags.out);
  publish(findings, photons, flags.out, flags.json);
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<MergeFlags>();
  flags.required("RESULT", values->results, "Result files, or folders of *.result files");
  flags.required("--out", values->out, "The folder for result.json and the report");
  flags.option("--unit", values->unit,
               "Any work unit of the search, for the last fit and the plots (default: one that is "
               "beside the results or in --out)");
  flags.flag("--json", values->json, "Print result.json in place of the table");
  return [values] { return run(*values); };
}

const Command kMerge(40, "merge", "Combine the results of work units", declare);

}  // namespace
}  // namespace spinseek::cli
