#include "app/synthetic/verify_device.h"

#include <algorithm>
#include <array>

#include "app/screen/scheduler.h"
#include "app/unit/crunch.h"
#include "app/unit/verify.h"
#include "base/archive.h"
#include "base/fingerprint.h"
#include "kernels/cpu/cpu_backend.h"

namespace spinseek {
namespace {

// The tests derive the first fingerprint by scoring every cell.
constexpr std::array<KnownAnswer, 4> kKnownAnswers{{
    {"a small transform", {10, 600, 75, 3, 3, 1}, 0x2286c99010dbffcb},
    {"many trials", {16, 1000, 60, 9, 11, 2}, 0xfe6c4a50f47bc94b},
    {"a bright pulsar", {20, 4000, 100, 2, 5, 3}, 0x76e6860fee8aed71},
    {"a full-size transform", {24, 4000, 35, 2, 3, 4}, 0xc0afc44d78790d53},
}};

template <class Outcome>
Outcome do_job(Backend& backend, Job job) {
  backend.submit(std::move(job));
  backend.wait();
  return std::get<Outcome>(backend.take());
}

}  // namespace

std::span<const KnownAnswer> known_answers() { return kKnownAnswers; }

u64 list_fingerprint(const Result& result) {
  Encoder cells;
  for (const Peak& peak : result.listed) {
    const auto& [band, address, score] = peak.cell;
    cells(band, address.template_index, address.f1_index, address.cell, score.binned,
          score.unbinned);
  }
  return fingerprint(cells.bytes());
}

void verify_known_answer(const KnownAnswer& known, const SyntheticUnit& made,
                         const Result& result) {
  verify_result(result, made.unit);
  const CellAddress best = result.listed.front().cell.address;
  if (best.template_index != made.pulsar.template_index || best.f1_index != made.pulsar.f1_index ||
      best.cell != made.pulsar.cell) {
    throw InputError("its best candidate is not the pulsar");
  }
  if (list_fingerprint(result) != known.list_fingerprint) {
    throw InputError("its list of cells has the fingerprint {:016x}, not {:016x}",
                     list_fingerprint(result), known.list_fingerprint);
  }
}

void verify_against_host(const WorkUnit& unit, const Result& result) {
  PlainScheduler scheduler;
  if (compute_result(unit, *open_cpu_backend(1), scheduler).file != result.file) {
    throw InputError("its result is not the host's");
  }
}

void verify_bounds(Backend& backend, const Workload& workload) {
  constexpr std::size_t kSampleSize = 200;
  constexpr int kMostRepeats = 4;
  constexpr Level kFloor = 2 * SS_LEVELS_PER_SIGMA;
  const Band& band = workload.bands.front();
  const Pairing pairing(workload);
  backend.load(workload, pairing);
  ScreenJob job{
      {0, 0, band.templates.size(), 0, band.f1_count}, band.first_cell, band.end_cell,
      std::vector<Level>(workload.buckets(), kFloor),  kFloor,          16 * SS_LEVELS_PER_SIGMA};
  auto screened = do_job<ScreenResult>(backend, job);
  for (int repeat = 0; repeat < kMostRepeats && screened.peak > job.peak_limit; ++repeat) {
    job.peak_limit = screened.peak + screened.peak / 8;
    screened = do_job<ScreenResult>(backend, job);
  }
  if (screened.survivors.empty() || screened.peak > job.peak_limit) {
    throw InputError("its transform has no cell, or one too high");
  }

  std::vector<Survivor> sample;
  RescoreJob exact;
  for (std::size_t i = 0; i < screened.survivors.size();
       i += 1 + screened.survivors.size() / kSampleSize) {
    sample.push_back(screened.survivors[i]);
    exact.cells.push_back(sample.back().address);
    if (!workload.has(0, sample.back().address))
      throw InputError("it names a cell that is not there");
  }
  const std::unique_ptr<Backend> host = open_cpu_backend(1);
  host->load(workload, pairing);
  const std::vector<Score> scores = do_job<RescoreResult>(*host, std::move(exact)).scores;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const Level level = pairing.level(scores[i].binned);
    if (level < sample[i].low || level > sample[i].high) {
      throw InputError("its transform errs by more than its margin");
    }
  }
}

}  // namespace spinseek
