#include "kernels/cpu/screener.h"

#include <cmath>
#include <utility>

#include "kernels/cpu/cascade.h"
#include "kernels/cpu/margin.h"

namespace spinseek::cpu {

Screener::Screener(const Workload& workload, const Pairing& pairing, ThreadPool& pool)
    : workload_(&workload), pairing_(&pairing), pool_(&pool) {}

ScreenResult Screener::screen(const ScreenJob& job) {
  const Batch& batch = job.batch;
  const u32 lanes = vector_lanes();
  const Slicing slicing =
      choose_slicing(workload_->log2_cells, pairing_->pairs(), batch, lanes, pool_->size());
  const double scale = pairing_->sigma_per_weight() * SS_LEVELS_PER_SIGMA;
  const SliceTables& tables =
      tables_.try_emplace(slicing.log2_slices, slicing, scale).first->second;
  const SlicePlan plan{*pairing_, slicing, tables, transform_margin(*pairing_, job.peak_limit)};

  const u64 groups = slicing.groups(batch.f1_count, lanes);
  const u64 tasks = groups * batch.templates;
  const unsigned threads = pool_->useful_threads(
      tasks, static_cast<double>(tasks) * slicing.group_cycles(pairing_->pairs(), lanes));

  // If a thread throws, its array is not left clear, and is freed on the way out.
  std::vector<Workspace> workspaces = std::exchange(workspaces_, {});
  while (workspaces.size() < threads) workspaces.emplace_back(*workload_, *pairing_);
  std::vector<Sieve> sieves(threads, Sieve(job, *workload_));
  std::vector<float> peaks(threads);
  pool_->run(threads, tasks, [&](unsigned thread, u64 task) {
    const auto template_index = static_cast<u32>(batch.first_template + task / groups);
    if (!workload_->bands[batch.band].templates.find(template_index)) return;
    const u64 first = (u64{batch.first_f1} << slicing.log2_slices) + task % groups * lanes;
    const u64 end = u64{batch.first_f1 + batch.f1_count} << slicing.log2_slices;
    const SliceGroup group{template_index, first,
                           static_cast<u32>(std::min<u64>(lanes, end - first))};
    workspaces[thread].photons.move_to(batch.band, template_index);
    const float peak = screen_group(plan, group, workspaces[thread], sieves[thread]);
    peaks[thread] = std::max(peaks[thread], peak);
  });
  workspaces_ = std::move(workspaces);

  for (unsigned thread = 1; thread < threads; ++thread) sieves[0].merge(sieves[thread]);
  const std::vector<CellAddress> entrants = sieves[0].take_entrants();
  ScreenResult result = std::move(sieves[0]).finish();
  if (!entrants.empty()) {
    run_cascade(*workload_, workload_->bands[batch.band], entrants, *pool_, result);
  }
  result.peak = static_cast<Level>(std::ceil(*std::max_element(peaks.begin(), peaks.end())));
  return result;
}

u64 Screener::memory_used() const {
  u64 bytes = 0;
  for (const auto& [log2_slices, tables] : tables_) bytes += tables.memory_used();
  for (const Workspace& workspace : workspaces_) bytes += workspace.memory_used();
  return bytes;
}

}  // namespace spinseek::cpu
