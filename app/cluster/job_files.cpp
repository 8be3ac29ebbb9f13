#include "app/cluster/job_files.h"

#include <fmt/format.h>

#include "base/text.h"

namespace spinseek {
namespace {

// The user's paths appear only in shell scripts, so one rule of quoting serves both schedulers.
std::string worker_command(const ClusterJobs& jobs, std::string_view index) {
  std::string command =
      fmt::format("{} crunch {} --worker \"{}/{}\"", shell_word(jobs.program.string()),
                  shell_word(jobs.search.string()), index, jobs.shares);
  for (const std::string& flag : jobs.run_flags) command += " " + shell_word(flag);
  return command;
}

std::string merge_command(const ClusterJobs& jobs) {
  return fmt::format("{0} merge {1} --out {1}", shell_word(jobs.program.string()),
                     shell_word(jobs.search.string()));
}

// Such as "0-5,9".
std::string index_list(const std::vector<u32>& indices) {
  std::string list;
  for (std::size_t first = 0, last = 0; first < indices.size(); first = ++last) {
    while (last + 1 < indices.size() && indices[last + 1] == indices[last] + 1) ++last;
    list += fmt::format("{}{}", first > 0 ? "," : "", indices[first]);
    if (last > first) list += fmt::format("-{}", indices[last]);
  }
  return list;
}

// With `first`, the lines that begin so come before the others.
std::string site_lines(const ClusterJobs& jobs, std::string_view first = "") {
  std::string early;
  std::string late;
  Lines lines(jobs.site);
  while (const std::optional<std::string_view> line = lines.next()) {
    const bool is_early = trim(*line).starts_with(first);
    (is_early ? early : late) += fmt::format("{}\n", is_early ? trim(*line) : *line);
  }
  return early + late;
}

constexpr std::string_view kSlurmWorker = R"(#!/bin/bash
#SBATCH --job-name=spinseek --array={array}
#SBATCH --nodes=1 --cpus-per-task={cores} --mem={megabytes}M --time={minutes}{gpu}
#SBATCH --requeue --signal=B:USR1@120
#SBATCH --output=worker-%a.log --open-mode=append
{site}
# Shortly before its time is up, the job queues itself again. On SIGTERM the worker saves.
{command} &
worker=$!
trap 'scontrol requeue "$SLURM_ARRAY_JOB_ID"_"$SLURM_ARRAY_TASK_ID"' USR1
trap : TERM
until wait $worker; do
  status=$?
  kill -0 $worker 2>/dev/null || exit $status
done
)";

constexpr std::string_view kSlurmMerge = R"(#!/bin/bash
#SBATCH --job-name=spinseek-merge
#SBATCH --nodes=1 --cpus-per-task=1 --mem={megabytes}M --time={minutes}
#SBATCH --requeue --output=merge.log --open-mode=append
{site}
exec {command}
)";

constexpr std::string_view kSlurmSubmit = R"sh(#!/bin/sh
set -e
cd "$(dirname "$0")"
workers=$(sbatch --parsable worker.sh)
workers=${workers%%;*}
merge=$(sbatch --parsable --dependency="afterany:$workers" merge.sh) || {
  scancel "$workers"
  exit 1
}
echo "Slurm has the workers as job $workers, and the merge as job ${merge%%;*}."
)sh";

constexpr std::string_view kSlurmMergeAlone = R"sh(#!/bin/sh
cd "$(dirname "$0")" && exec sbatch merge.sh
)sh";

// A job that is run again would empty the files that HTCondor writes, so the scripts keep the logs.
constexpr std::string_view kCondorScript = R"(#!/bin/sh
exec {command} >>{log} 2>&1
)";

constexpr std::string_view kCondorJob = R"(executable = {name}.sh
arguments = $(index)
transfer_executable = false
should_transfer_files = NO
request_cpus = {cores}
request_memory = {megabytes}
request_gpus = {gpus}
want_graceful_removal = true
error = {name}$(index).err
{site}queue
)";

constexpr std::string_view kCondorSubmit = R"sh(#!/bin/sh
cd "$(dirname "$0")" && exec condor_submit_dag -batch-name spinseek search.dag
)sh";

}  // namespace

std::vector<JobFile> slurm_files(const ClusterJobs& jobs) {
  using fmt::arg;
  const std::string site = site_lines(jobs, "#SBATCH");
  const JobFile merge{"merge.sh", fmt::format(kSlurmMerge, arg("megabytes", jobs.merge_megabytes),
                                              arg("minutes", jobs.merge_minutes), arg("site", site),
                                              arg("command", merge_command(jobs)))};
  if (jobs.workers.empty()) return {merge, {"submit.sh", std::string(kSlurmMergeAlone)}};
  const std::string worker =
      fmt::format(kSlurmWorker, arg("array", index_list(jobs.workers)), arg("cores", jobs.cores),
                  arg("megabytes", jobs.worker_megabytes), arg("minutes", jobs.worker_minutes),
                  arg("gpu", jobs.on_gpu ? " --gres=gpu:1" : ""), arg("site", site),
                  arg("command", worker_command(jobs, "$SLURM_ARRAY_TASK_ID")));
  return {{"worker.sh", worker}, merge, {"submit.sh", std::string(kSlurmSubmit)}};
}

// Each worker is a node of its own, since DAGMan removes all the jobs of a node if one fails.
std::vector<JobFile> condor_files(const ClusterJobs& jobs) {
  using fmt::arg;
  const auto job = [&](const char* name, unsigned cores, u64 megabytes, bool on_gpu) {
    return fmt::format(kCondorJob, arg("name", name), arg("cores", cores),
                       arg("megabytes", megabytes), arg("gpus", on_gpu ? 1 : 0),
                       arg("site", site_lines(jobs)));
  };
  const auto script = [](const std::string& command, const char* log) {
    return fmt::format(kCondorScript, arg("command", command), arg("log", log));
  };
  std::string dag;
  for (const u32 worker : jobs.workers) {
    dag += fmt::format(
        "JOB worker{0} worker.sub\nVARS worker{0} index=\"{0}\"\nRETRY worker{0} 3 UNLESS-EXIT 2\n",
        worker);
  }
  dag += fmt::format("{} merge merge.sub\n", jobs.workers.empty() ? "JOB" : "FINAL");
  return {{"worker.sh", script(worker_command(jobs, "$1"), "\"worker-$1.log\"")},
          {"worker.sub", job("worker", jobs.cores, jobs.worker_megabytes, jobs.on_gpu)},
          {"merge.sh", script(merge_command(jobs), "merge.log")},
          {"merge.sub", job("merge", 1, jobs.merge_megabytes, false)},
          {"search.dag", dag},
          {"submit.sh", std::string(kCondorSubmit)}};
}

}  // namespace spinseek
