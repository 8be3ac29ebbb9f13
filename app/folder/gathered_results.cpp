#include "app/folder/gathered_results.h"

#include <cstdlib>

#include "app/folder/file_merger.h"
#include "app/folder/plan_folder.h"
#include "app/merge/regions.h"
#include "app/unit/envelope.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

fs::path one_spelling(const fs::path& folder) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(folder / "", ignored), ignored) / "";
}

// A limit is stated for a region's ranges, so the results must really be of those.
void check_region(const Findings& findings, const Region& region, const fs::path& folder) {
  if (findings.search.box[kF0] != region.f0 || findings.search.box[kF1] != region.f1) {
    throw InputError("{}: its results are not of the region that regions.json lists; remove it",
                     folder.string());
  }
}

}  // namespace

GatheredResults::GatheredResults(StoredSearch search) : search_(std::move(search)) {
  for (const StoredSource& source : search_.sources) {
    for (const StoredPlan& plan : source.plans) {
      if (plan.summary) elsewhere_[plan.summary->id];
    }
  }
}

ResultFiles& GatheredResults::files_of(u64 search_id, const fs::path& given) {
  if (search_.sources.empty()) {
    search_ = {
        {}, false, {{"", {}, {{"", PlanSummary{.id = search_id, .depth = {}, .json = {}}}}}}};
    elsewhere_[search_id];
  }
  const auto found = elsewhere_.find(search_id);
  if (found == elsewhere_.end()) {
    throw InputError("{}: it is of another search than {}", given.string(),
                     search_.folder.empty() ? "the other results" : search_.folder.string());
  }
  return found->second;
}

// With one plan there is nothing to sort, so a long merge need not open the files that it knows.
void GatheredResults::add_loose(const fs::path& file) {
  if (elsewhere_.size() == 1) return elsewhere_.begin()->second.add(file);
  if (const std::optional<Result> result = parse_if_whole(file, parse_result)) {
    files_of(result->search.id, file).add(file);
  }
}

bool GatheredResults::add(const fs::path& given) {
  if (std::error_code ignored; !fs::is_directory(given, ignored)) {
    add_loose(given);
    return true;
  }
  if (taken_.empty() && !search_.folder.empty()) {
    for (const StoredSource& source : search_.sources) {
      for (const StoredPlan& plan : source.plans)
        taken_.insert(one_spelling(search_.folder / plan.place));
    }
  }
  const auto is_new = [&](const fs::path& folder) {
    return taken_.insert(one_spelling(folder)).second;
  };
  const StoredSearch held = load_search(given);
  bool has_any = !held.sources.empty();
  for (const StoredSource& source : held.sources) {
    for (const StoredPlan& plan : source.plans) {
      const fs::path folder = given / plan.place;
      if (plan.summary && is_new(folder)) files_of(plan.summary->id, folder).add_folder(folder);
    }
  }
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(given, ignored)) {
    const std::string name = entry.path().filename().string();
    const auto plan = elsewhere_.find(std::strtoull(name.c_str(), nullptr, 16));
    if (plan == elsewhere_.end() || name != format_id(plan->first)) continue;
    if (is_new(entry.path())) plan->second.add_folder(entry.path());
    has_any = true;
  }
  if (!is_new(given)) return true;
  for (const std::string& name : result_names(given)) {
    add_loose(given / name);
    has_any = true;
  }
  return has_any;
}

ResultFiles GatheredResults::all_files(const StoredPlan& plan) const {
  ResultFiles files = elsewhere_.at(plan.summary.value().id);
  if (!search_.folder.empty()) files.add_folder(search_.folder / plan.place);
  return files;
}

std::optional<Findings> GatheredResults::merge(const StoredSource& source, const fs::path& out,
                                               Observer& observer) const {
  std::vector<RegionPart> parts;
  bool has_any = false;
  for (const StoredPlan& plan : source.plans) {
    RegionPart& part = parts.emplace_back();
    if (!plan.summary) continue;
    part = {plan.summary->units, merge_files(all_files(plan), plan.summary->id,
                                             out.empty() ? out : out / plan.place, observer)};
    if (!part.findings) continue;
    if (!source.regions) return part.findings;
    check_region(*part.findings, source.regions->regions[parts.size() - 1],
                 search_.folder / plan.place);
    has_any = true;
  }
  if (!has_any) return std::nullopt;
  return join_regions(source.id(), source.regions.value().regions, parts);
}

std::vector<Photon> GatheredResults::photons(const StoredSource& source,
                                             const fs::path& out) const {
  for (const StoredPlan& plan : source.plans) {
    if (!plan.summary) continue;
    std::vector<fs::path> folders = elsewhere_.at(plan.summary->id).folders();
    folders.insert(folders.begin(), {search_.folder / plan.place, out / plan.place});
    for (const fs::path& folder : folders) {
      if (folder.empty()) continue;
      if (const auto unit = any_unit_in(folder, plan.summary->id)) return all_photons(*unit);
    }
  }
  return {};
}

}  // namespace spinseek
