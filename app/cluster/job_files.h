// The files that have Slurm or HTCondor run a search's workers, and then its merge.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/integers.h"

namespace spinseek {

struct ClusterJobs {
  std::filesystem::path program;  // These two are absolute.
  std::filesystem::path search;
  u32 shares = 1;
  std::vector<u32> workers{};            // those that have work left, in order
  std::vector<std::string> run_flags{};  // for `crunch`

  bool on_gpu = true;
  unsigned cores = 1;
  u64 worker_megabytes = 0;
  u64 merge_megabytes = 0;
  u64 worker_minutes = 0;
  u64 merge_minutes = 0;
  std::string site{};  // the user's own lines, for both kinds of job
};

struct JobFile {
  std::string name;
  std::string text;
};

// The files belong in one folder, where the logs will go too. The last is a script that submits the
// others. Those that end in .sh must be executable.
std::vector<JobFile> slurm_files(const ClusterJobs& jobs);
std::vector<JobFile> condor_files(const ClusterJobs& jobs);

}  // namespace spinseek
