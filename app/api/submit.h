// Hands a stored search's unfinished shares to a cluster's scheduler.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/cluster/job_files.h"
#include "app/run/observer.h"
#include "app/run/run_options.h"

namespace spinseek::api {

enum class Scheduler { slurm, condor };

struct SubmitRequest {
  std::filesystem::path folder;
  Scheduler scheduler = Scheduler::slurm;
  std::optional<int> workers{};
  std::optional<std::filesystem::path> site{};  // a file of lines for the jobs
  RunOptions run{};
  bool dry_run = false;
};

// Returns the job files. Unless it is a dry run, it writes them to a new folder in jobs/, and
// submits them.
std::vector<JobFile> submit(const SubmitRequest& request, Observer& observer);

}  // namespace spinseek::api
