// The folder of one plan: plan.json, plan.bin, and the plan's work units and their results.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/folder/plan_file.h"
#include "app/run/observer.h"
#include "app/unit/result.h"
#include "base/error.h"

namespace spinseek {

// A command would replace, or mix its own files with, those of a search that is not its own.
class OtherSearch : public InputError {
 public:
  explicit OtherSearch(const std::filesystem::path& path)
      : InputError(
            "{}: it holds another search; repeat that one's settings, or choose another `out`",
            path.string()) {}
};

// Throws InputError, or MachineError if the disk is full.
void make_folder(const std::filesystem::path& folder);
bool is_there(const std::filesystem::path& path);

// The folder's files with that extension, sorted. A folder that is absent has none.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            const char* extension);

std::filesystem::path unit_path(const std::filesystem::path& folder, u32 number);
std::filesystem::path result_path(const std::filesystem::path& folder, u32 number);

// These give nothing if the folder lacks the file. A damaged plan.json is an InputError, but a
// damaged plan.bin counts as absent, with a warning, since it can be made again.
std::optional<PlanSummary> read_plan_summary(const std::filesystem::path& folder);
std::optional<PlanFile> read_plan_file(const std::filesystem::path& folder);

// Every unit carries all the photons, so this finds any whole one of that search in the folder.
std::optional<WorkUnit> any_unit_in(const std::filesystem::path& folder, u64 search_id);

// A plan that is ready to run, whether it was just chosen or was loaded.
struct PlanFolder {
  // New units for some of a stored plan's numbers, whose own units cannot be made again.
  struct Replacement {
    PlanUnits trials;
    std::vector<u32> numbers;
  };

  std::filesystem::path path;  // If it is empty, nothing is stored.
  PlanSummary summary;
  // It makes any unit. Without it, each unit is a file, has a result, or is among the replacements.
  std::optional<PlanUnits> units{};
  std::vector<Replacement> replacements{};

  // Writes whichever of the plan's files are missing or damaged, and the replacements.
  void store(Observer& observer) const;

  // The unit's file if that is whole, and otherwise a unit that is made in memory.
  WorkUnit unit(u32 number) const;
  // Returns false if the file was already there, or if the plan cannot make it.
  bool write_unit(u32 number) const;
  // The mean size of a few of the units' files.
  double unit_bytes() const;

  // These give nothing for a file that is absent, or damaged, which they warn of. They throw
  // OtherSearch for a whole file that belongs elsewhere.
  std::optional<WorkUnit> stored_unit(u32 number) const;
  std::optional<Result> stored_result(u32 number) const;
};

}  // namespace spinseek
