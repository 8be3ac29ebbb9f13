#include "app/api/submit.h"

#include <algorithm>
#include <cmath>

#include "app/api/cruncher/cost.h"
#include "app/folder/plan_folder.h"
#include "app/folder/progress.h"
#include "app/unit/envelope.h"
#include "base/checks.h"
#include "base/files.h"
#include "base/platform.h"
#include "base/text.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

// Slurm's arrays end at index 1000, unless a site allows more.
constexpr int kMostJobs = 1000;

// The time of the whole plan on one worker, by the model.
double seconds_of(const ListedPlan& plan, const ClusterJobs& jobs) {
  return jobs.on_gpu ? plan.summary.seconds.h100 : plan.summary.seconds.cpu_core / jobs.cores;
}

// No job is much shorter than the longest unit, or so short that starting it costs as much.
u32 usual_workers(const WorkList& list, const ClusterJobs& jobs) {
  constexpr double kMostUnasked = 100;
  double shortest_job = 60;
  double all = 0;
  for (const ListedPlan& plan : list.plans()) {
    all += seconds_of(plan, jobs);
    shortest_job = std::max(shortest_job, seconds_of(plan, jobs) / plan.summary.units);
  }
  return static_cast<u32>(std::clamp(std::round(all / shortest_job), 1.0, kMostUnasked));
}

// A worker's device may be far slower than the model's. One that runs out of time is queued again,
// so the limit can be one that every queue allows.
u64 minutes_for(double seconds) {
  constexpr double kSlack = 5;
  constexpr double kMostMinutes = 240;
  return static_cast<u64>(std::min(15 + kSlack * seconds / 60, kMostMinutes));
}

void ask_for_memory(const WorkList& list, ClusterJobs& jobs) {
  constexpr u64 kSpareMegabytes = 1024;  // for a GPU's compiler, or a merge's fits and plots
  constexpr u64 kMergeBytesForAUnit = 400;
  constexpr u64 kMergeBytesForAPhoton = 1000;
  u64 worker = 0;
  u64 photons = 0;
  for (const ListedPlan& plan : list.plans()) {
    worker = std::max(worker, host_bytes(plan.summary.pairs, plan.summary.photons, jobs.cores));
    photons = std::max(photons, plan.summary.photons);
  }
  jobs.worker_megabytes = (worker >> 20) + 1 + (jobs.on_gpu ? kSpareMegabytes : 0);
  jobs.merge_megabytes =
      kSpareMegabytes +
      ((kMergeBytesForAUnit * list.units() + kMergeBytesForAPhoton * photons) >> 20);
}

// The options that differ from their defaults, as flags.
std::vector<std::string> flags_of(const RunOptions& run) {
  const RunOptions usual;
  std::vector<std::string> flags;
  for (const RunFlag& flag : kRunFlags) {
    std::visit(
        [&]<class T>(T RunOptions::*option) {
          if (run.*option == usual.*option) return;
          if constexpr (std::is_same_v<T, std::optional<int>>) {
            flags.push_back(fmt::format("{}={}", flag.name, (run.*option).value_or(0)));
          } else {
            flags.push_back(fmt::format("{}={}", flag.name, run.*option));
          }
        },
        flag.option);
  }
  return flags;
}

ClusterJobs jobs_for(const SubmitRequest& request, Observer& observer) {
  constexpr u64 kLargestSiteFile = 1 << 20;
  constexpr double kMergeSecondsForAUnit = 1e-3;
  constexpr double kMergeSecondsForASource = 20;
  RunOptions run = request.run;
  ClusterJobs jobs{platform::own_program(), fs::weakly_canonical(fs::absolute(request.folder))};
  jobs.on_gpu = run.backend != "cpu";
  if (!jobs.on_gpu) jobs.cores = run.nthreads = std::max(run.nthreads, 1);
  jobs.run_flags = flags_of(run);
  if (request.site) {
    jobs.site = read_file(*request.site, kLargestSiteFile);
    with_file_name(request.site->string(), [&] { return Lines(jobs.site).next(); });
  }

  const GatheredResults gathered(require_search(request.folder));
  const WorkList list(gathered.search());
  if (list.plans().empty()) throw InputError("{}", list.faults().front());
  for (const std::string& fault : list.faults()) log::warning("{}", fault);
  const Progress progress(gathered, list, observer);
  jobs.shares = request.workers ? static_cast<u32>(*request.workers) : usual_workers(list, jobs);
  std::vector<double> seconds(jobs.shares);
  u64 left = 0;
  list.deal(jobs.shares, [&](u32 worker, ListedUnit unit) {
    if (progress.is_done(unit)) return;
    const ListedPlan& plan = list.plans()[unit.plan];
    seconds[worker] += seconds_of(plan, jobs) / plan.summary.units;
    ++left;
  });
  for (u32 worker = 0; worker < jobs.shares; ++worker) {
    if (seconds[worker] > 0) jobs.workers.push_back(worker);
  }
  const double longest = *std::ranges::max_element(seconds);
  jobs.worker_minutes = minutes_for(longest);
  jobs.merge_minutes =
      minutes_for(kMergeSecondsForAUnit * static_cast<double>(list.units()) +
                  kMergeSecondsForASource * static_cast<double>(gathered.search().sources.size()));
  ask_for_memory(list, jobs);
  if (left == 0) {
    log::info("every work unit is done, so only the merge is needed");
  } else {
    log::info("{} of {} left, for {} of {}; the longest takes about {} on {}", left,
              counted(list.units(), "work unit"), jobs.workers.size(),
              counted(jobs.shares, "worker"), format_duration(longest),
              jobs.on_gpu ? "an H100" : counted(jobs.cores, "CPU core"));
  }
  return jobs;
}

// Jobs that still wait read their files later, so each submission has its own.
fs::path new_folder_in(const fs::path& parent) {
  make_folder(parent);
  for (int number = 1;; ++number) {
    fs::path folder = parent / std::to_string(number);
    if (!fs::exists(folder) && fs::create_directory(folder)) return folder;
  }
}

}  // namespace

std::vector<JobFile> submit(const SubmitRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  request.run.check();
  if (request.workers) check_between("workers", *request.workers, 1, kMostJobs);
  const ClusterJobs jobs = jobs_for(request, observer);
  const bool is_slurm = request.scheduler == Scheduler::slurm;
  std::vector<JobFile> files = is_slurm ? slurm_files(jobs) : condor_files(jobs);
  if (request.dry_run) return files;

  const fs::path folder = new_folder_in(request.folder / "jobs");
  for (const JobFile& file : files) {
    write_file(folder / file.name, file.text);
    if (file.name.ends_with(".sh"))
      fs::permissions(folder / file.name, fs::perms::owner_exec, fs::perm_options::add);
  }
  if (!platform::run_script(folder / files.back().name)) {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    fs::remove(folder.parent_path(), ignored);
    throw MachineError("{} did not take the jobs; `dry_run` shows them, and `site` adds to them",
                       is_slurm ? "Slurm" : "HTCondor");
  }
  log::info("the job files and their logs are in {}", folder.string());
  return files;
}

}  // namespace spinseek::api
