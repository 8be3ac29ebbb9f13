// The results of a search, wherever they lie, sorted by the plan that each belongs to.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "app/folder/file_merger.h"
#include "app/folder/search_folder.h"
#include "app/merge/merger.h"
#include "app/run/observer.h"

namespace spinseek {

class GatheredResults {
 public:
  // The results that lie beside the plans always count. If `search` has no sources, it is taken to
  // be the one box that the first whole result belongs to.
  explicit GatheredResults(StoredSearch search);

  // Takes a result's file, or a folder. A folder stands for its *.result files, for those of a
  // search that it holds, and for those in any folder in it that is named by a plan's id. Returns
  // false if it has none. Throws InputError for a result of another search.
  bool add(const std::filesystem::path& given);

  const StoredSearch& search() const { return search_; }

  // Merges the results of one source, and gives nothing if it has no whole one. Unless `out` is
  // empty, a long merge saves its state there, at each plan's place, and goes on from it.
  std::optional<Findings> merge(const StoredSource& source, const std::filesystem::path& out,
                                Observer& observer) const;

  // The photons of a unit that lies beside the source's plans, beside its results, or in `out`.
  std::vector<Photon> photons(const StoredSource& source, const std::filesystem::path& out) const;

 private:
  ResultFiles& files_of(u64 search_id, const std::filesystem::path& given);
  void add_loose(const std::filesystem::path& file);
  ResultFiles all_files(const StoredPlan& plan) const;

  StoredSearch search_;
  std::map<u64, ResultFiles> elsewhere_;   // by the id of each plan
  std::set<std::filesystem::path> taken_;  // the folders that already count
};

}  // namespace spinseek
