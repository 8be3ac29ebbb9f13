// A self-contained piece of a search, of any scoring version. It fixes all that bears on its
// result.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "app/scoring/result.h"
#include "app/screen/scheduler.h"

namespace spinseek {

// What every version's unit holds.
struct UnitContents {
  SearchInfo search;
  u32 number = 0;  // from 0, below search.unit_count
  Workload workload;
  u32 followed = 0;                     // the most peaks to follow up
  std::vector<Photon> faint_photons{};  // by arrival; those that only the follow-up uses
};

// The screened and the faint, by arrival.
std::vector<Photon> all_photons(const UnitContents& unit);

// How far one unit has come. It holds only canonical numbers, so any back end can go on from it.
// Its unit must outlive it.
class Progress {
 public:
  virtual ~Progress() = default;

  virtual u64 trials_done() const = 0;
  virtual std::unique_ptr<Progress> copy() const = 0;
  virtual std::string checkpoint_file() const = 0;

  // Loads the unit into the back end and does the rest. At each call of Scheduler::reached, this
  // is fit to be saved.
  virtual Result finish(Backend& backend, Scheduler& scheduler) = 0;
};

class WorkUnit {
 public:
  virtual ~WorkUnit() = default;

  virtual u32 scoring_version() const = 0;
  virtual const UnitContents& contents() const = 0;
  // The fingerprint by which results and checkpoints name their unit.
  virtual u64 id() const = 0;
  virtual std::string file() const = 0;
  // With the cascade, if it has one, which workload() leaves out.
  virtual Workload whole_workload() const { return workload(); }

  virtual std::unique_ptr<Progress> start() const = 0;
  // Throws InputError unless the checkpoint is whole and belongs to this unit.
  virtual std::unique_ptr<Progress> resume(std::string_view checkpoint_file) const = 0;

  // Scores every candidate again, and throws InputError at the first thing that an honest run
  // could not have written. Only a second run can tell whether better cells were left out.
  virtual void verify(const Result& result) const = 0;

  // Credit is paid by these, so they count the textbook method and stay the same however fast our
  // kernels become.
  virtual double flops() const = 0;

  // For timing a device: the first trials, at least one, without the work that is done once.
  virtual std::shared_ptr<const WorkUnit> first_trials(u64 most) const = 0;

  const SearchInfo& search() const { return contents().search; }
  const Workload& workload() const { return contents().workload; }
};

using UnitPtr = std::shared_ptr<const WorkUnit>;

// The textbook's flops for a phase and its sine.
inline constexpr double kFlopsPerPhase = 40;

// A real FFT, and a phase for each pair.
double trial_flops(const Workload& workload, u64 pairs);

}  // namespace spinseek
