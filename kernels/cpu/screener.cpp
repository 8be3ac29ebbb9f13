#include "kernels/cpu/screener.h"

#include <cmath>
#include <utility>

#include "kernels/cpu/cascade.h"
#include "kernels/cpu/margin.h"

namespace spinseek::cpu {

Screener::Screener(const Workload& workload, const Pairing& pairing, ThreadPool& pool)
    : workload_(&workload), pairing_(&pairing), pool_(&pool) {}

ScreenResult Screener::screen(const ScreenJob& job) {
  return screen(job, choose_scheme(workload_->log2_cells, pairing_->pairs(), job.batch,
                                   vector_lanes(), pool_->size()));
}

ScreenResult Screener::screen(const ScreenJob& job, Scheme scheme) {
  const Batch& batch = job.batch;
  const u32 lanes = vector_lanes();
  const SlicePlan plan = make_plan(job, scheme);
  const u64 runs = scheme.runs(batch.f1_count, lanes);
  const u64 tasks = runs * batch.templates;
  const unsigned threads = pool_->useful_threads(
      tasks, static_cast<double>(tasks) * scheme.run_cycles(pairing_->pairs(), lanes));

  while (workspaces_.size() < threads) workspaces_.emplace_back(*workload_, *pairing_);
  std::vector<Sieve> sieves(threads, Sieve(job, *workload_));
  std::vector<float> peaks(threads);
  const u32 log2_slices = scheme.slicing.log2_slices;
  const u64 run_slices = u64{scheme.run_groups} * lanes;
  pool_->run(threads, tasks, [&](unsigned thread, u64 task) {
    const auto template_index = static_cast<u32>(batch.first_template + task / runs);
    if (!workload_->bands[batch.band].templates.find(template_index)) return;
    const u64 first = (u64{batch.first_f1} << log2_slices) + task % runs * run_slices;
    const u64 end = u64{batch.first_f1 + batch.f1_count} << log2_slices;
    const SliceRun run{template_index, first, static_cast<u32>(std::min(run_slices, end - first))};
    const float peak = screen_run(plan, run, workspaces_[thread], sieves[thread]);
    peaks[thread] = std::max(peaks[thread], peak);
  });

  for (unsigned thread = 1; thread < threads; ++thread) sieves[0].merge(sieves[thread]);
  std::vector<CellAddress> entered = sieves[0].take_entered();
  ScreenResult result = std::move(sieves[0]).finish();
  if (!entered.empty()) {
    run_cascade(*workload_, workload_->bands[batch.band], std::move(entered), *pool_, result);
  }
  result.peak = static_cast<Level>(std::ceil(*std::max_element(peaks.begin(), peaks.end())));
  return result;
}

SlicePlan Screener::make_plan(const ScreenJob& job, Scheme scheme) {
  const double scale = pairing_->sigma_per_weight() * SS_LEVELS_PER_SIGMA;
  const SliceTables& tables =
      tables_.try_emplace(scheme.slicing.log2_slices, scheme.slicing, scale).first->second;
  const SpreadingTables* spreading = nullptr;
  if (scheme.filling == Filling::spread) {
    const u32 size = log2_nodes(scheme.run_groups);
    spreading = &spreading_.try_emplace(size, size).first->second;
  }
  return {*pairing_, job.batch.band, scheme,
          tables,    spreading,      transform_margin(*pairing_, job.peak_limit)};
}

u64 Screener::memory_used() const {
  u64 bytes = 0;
  for (const auto& [log2_slices, tables] : tables_) bytes += tables.memory_used();
  for (const auto& [size, tables] : spreading_) bytes += tables.memory_used();
  for (const Workspace& workspace : workspaces_) bytes += workspace.memory_used();
  return bytes;
}

}  // namespace spinseek::cpu
