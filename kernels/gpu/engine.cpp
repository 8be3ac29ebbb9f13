#include "kernels/gpu/engine.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>

namespace spinseek::gpu {
namespace {

static_assert(SS_MAX_SURVIVORS == kMaxSurvivors && SS_MAX_BUCKETS == 1 << kMaxLog2Buckets &&
              SS_MAX_PASSED_CELLS == kMaxPassedCells);

// A sub-batch of this many cells takes an H100 about 10 ms.
constexpr u64 kSubBatchCells = u64{1} << 33;
constexpr u32 kSubBatchesPerReplay = 4;
constexpr u32 kPairsPerScorePart = 1U << 16;
constexpr u32 kMostScoreParts = 64;

// Converts a job's own number of a template to the band's. A faulty card may have written anything.
void renumber(CellAddress& address, const std::vector<u32>& numbers) {
  u32& index = address.template_index;
  index = index < numbers.size() ? numbers[index] : ~0U;
}

}  // namespace

Engine::Engine(const Allowance& allowance, const Workload& workload, const Pairing& pairing,
               std::optional<Variant> variant, Room room)
    : resident_(allowance, workload, pairing, entry_room(workload, room.for_candidates)),
      screens_(variant ? make_fused_screens(resident_, room, *variant)
                       : make_library_screens(resident_, room)),
      score_parts_(std::clamp(pairing.pairs() / kPairsPerScorePart, 1U, kMostScoreParts)) {
  if (workload.cascade) cascade_.emplace(resident_);
  const u64 one_cell = resident_.photon_count() * sizeof(CellPhases);
  const u64 worth_a_launch = std::min(256 * one_cell, std::max(one_cell, room.for_pairs / 8));
  cell_phases_ = screens_.scratch.bytes >= worth_a_launch
                     ? reused_as<CellPhases>(screens_.scratch)
                     : resident_.allocate<CellPhases>(worth_a_launch / sizeof(CellPhases));
  cells_ = resident_.allocate<CellAddress>(kMaxRescored);
  cell_templates_ = resident_.allocate<Template>(kMaxRescored);
  scores_ = resident_.allocate<Score>(u64{kMaxRescored} * score_parts_);
}

Engine::~Engine() { resident_.device.forget_replays(); }

ScreenSettings Engine::settings_for(const ScreenJob& job, const Screen& screen,
                                    const CascadeBatch& cascade_batch) const {
  const Workload& workload = resident_.workload;
  const Margin margin = screen.margin(static_cast<double>(job.peak_limit) / SS_LEVELS_PER_SIGMA);
  ScreenSettings settings{
      .grid = workload.grid(workload.bands.at(job.batch.band)),
      .first_template = 0,
      .first_f1 = job.batch.first_f1,
      .photons = resident_.photon_count(),
      .pairs = resident_.pairing.pairs(),
      .tapered = resident_.pairing.listed() ? 1U : 0U,
      .taps = workload.taps,
      .log2_cells = workload.log2_cells,
      .log2_bucket_cells = workload.log2_bucket_cells,
      .first_cell = job.first_cell,
      .end_cell = job.end_cell,
      .floor = job.floor,
      .peak_limit = job.peak_limit,
      .entry = cascade_ ? workload.cascade->entry : SS_HIGHEST_LEVEL,
      .bright = cascade_ ? workload.cascade->bright : SS_LOWEST_LEVEL,
      .entry_slots = cascade_batch.slots,
      .entry_room = cascade_batch.room,
      .entry_start = resident_.entry_room.count_words(),
      .sigma_per_weight = static_cast<float>(resident_.pairing.sigma_per_weight()),
      .margin = static_cast<float>(margin.fixed),
      .margin_per_norm = static_cast<float>(margin.per_norm),
      .gates = {}};
  const u32 cells = workload.cells() / SS_SECTIONS;
  for (u32 first = 0; first < workload.cells(); first += cells) {
    const bool counts = first < job.end_cell && first + cells > job.first_cell;
    const double least =
        workload.before_gain(std::min(job.floor, settings.entry) - 2, first, cells);
    settings.gates[first / cells] = static_cast<float>(
        std::min<double>(counts ? least : SS_HIGHEST_LEVEL, job.peak_limit) / SS_LEVELS_PER_SIGMA);
  }
  return settings;
}

void Engine::enqueue_sub_batches(const ScreenJob& job, u32 all_templates, Screen& screen,
                                 bool rough, const CascadeBatch& cascade_batch) {
  Device& device = resident_.device;
  const Batch& batch = job.batch;
  const auto sub_batch_trials = static_cast<u32>(std::min<u64>(
      {kSubBatchCells >> resident_.workload.log2_cells, 1 << 20,
       cascade_batch.f1_count < batch.f1_count ? std::bit_floor(cascade_batch.f1_count) : ~0U}));
  const u32 most_templates =
      std::clamp(sub_batch_trials / batch.f1_count, 1U,
                 std::min(screens_.sub_batch_templates, cascade_batch.slots));
  const u32 launch_limit = screen.launch_limit(
      std::min(job.launch_trials, static_cast<double>(launch_cells_) / resident_.workload.cells()));

  // The cascade batch begins at this template, and has so many spin-downs of the latest.
  u32 first_gathered = 0;
  u32 gathered_f1 = 0;
  // Sub-batches of whole templates are alike, so several are recorded as one replay.
  for (u32 t = 0; t < all_templates;) {
    const u32 left = all_templates - t;
    const u32 templates = std::min(most_templates, left);
    const bool alike = batch.f1_count <= sub_batch_trials &&
                       kSubBatchesPerReplay * templates <= std::min(left, cascade_batch.slots);
    const u32 repeats = alike ? kSubBatchesPerReplay : 1;
    for (u32 f1 = 0; f1 < batch.f1_count; f1 += sub_batch_trials) {
      const SubBatch sub_batch{templates, std::min(sub_batch_trials, batch.f1_count - f1),
                               launch_limit};
      const bool last = f1 + sub_batch.f1_count == batch.f1_count;
      const u32 f1_step = last ? 0U - f1 : sub_batch.f1_count;
      gathered_f1 = (f1 == 0 ? 0 : gathered_f1) + sub_batch.f1_count;
      if (cascade_ && (t + repeats * templates - first_gathered > cascade_batch.slots ||
                       gathered_f1 > cascade_batch.f1_count)) {
        cascade_->enqueue(cascade_batch);
        first_gathered = t;
        gathered_f1 = sub_batch.f1_count;
      }
      device.replay({rough, f1 == 0, templates, sub_batch.f1_count, launch_limit, f1_step, repeats},
                    [&] {
                      for (u32 i = 0; i < repeats; ++i) {
                        if (f1 == 0) screen.build_pairs(templates);
                        screen.transform(sub_batch);
                        device.run(Kernel::next_sub_batch, 1, resident_.settings,
                                   last ? templates : 0, f1_step);
                      }
                    });
    }
    t += repeats * templates;
  }
  if (cascade_) cascade_->enqueue(cascade_batch);
}

Reply Engine::enqueue(const ScreenJob& job, Mailbox& mailbox) {
  Device& device = resident_.device;
  const bool rough = job.precision == Precision::fastest && screens_.fastest != screens_.single;
  Screen& screen = rough ? *screens_.fastest : *screens_.single;
  const std::size_t buckets = resident_.workload.buckets();

  const Batch& batch = job.batch;
  auto [settings, tally, templates] =
      mailbox.lay_out<ScreenSettings, Tally, Template>(1, 1, batch.templates);

  // Templates that a cut has left empty are not sent to the device.
  std::vector<u32> numbers;
  for (u32 number = batch.first_template; number - batch.first_template < batch.templates;
       ++number) {
    if (const auto where = resident_.workload.bands.at(batch.band).templates.find(number)) {
      templates[numbers.size()] = *where;
      numbers.push_back(number);
    }
  }
  resident_.make_room(resident_.templates, numbers.size());
  device.write(resident_.templates, templates.first(numbers.size()));

  const CascadeBatch cascade_batch = cascade_ ? cascade_->batch_for(job) : CascadeBatch{};
  settings[0] = settings_for(job, screen, cascade_batch);
  std::memset(tally.data(), 0, offsetof(Tally, thresholds));
  std::copy_n(job.thresholds.begin(), buckets, tally[0].thresholds);
  device.write(resident_.settings, settings);
  device.write_bytes(resident_.tally, tally.data(),
                     offsetof(Tally, thresholds) + buckets * sizeof(Level));
  enqueue_sub_batches(job, static_cast<u32>(numbers.size()), screen, rough, cascade_batch);
  device.read(tally, resident_.tally);

  return [reply = tally.data(), numbers = std::move(numbers), buckets, rough] {
    ScreenResult result{
        {reply->survivors, reply->survivors + std::min(reply->count, kMaxSurvivors)},
        reply->count > kMaxSurvivors || reply->passed_count > kMaxPassedCells ||
            reply->crowded != 0,
        {reply->thresholds, reply->thresholds + buckets},
        reply->peak,
        rough ? Precision::fastest : Precision::single,
        {reply->passed_cells, reply->passed_cells + std::min(reply->passed_count, kMaxPassedCells)},
        reply->entered};
    for (PassedCell& passed_cell : result.passed_cells) renumber(passed_cell.address, numbers);
    for (Survivor& survivor : result.survivors) renumber(survivor.address, numbers);
    return result;
  };
}

Reply Engine::enqueue(const RescoreJob& job, Mailbox& mailbox) {
  Device& device = resident_.device;
  const Workload& workload = resident_.workload;
  const auto cells = static_cast<u32>(job.cells.size());
  if (cells == 0) return [] { return RescoreResult{}; };
  const u32 photons = resident_.photon_count();
  const Band& band = workload.bands.at(job.band);
  auto [addresses, templates, scores] =
      mailbox.lay_out<CellAddress, Template, Score>(cells, cells, u64{cells} * score_parts_);
  for (u32 i = 0; i < cells; ++i) {
    addresses[i] = job.cells[i];
    templates[i] = band.templates[job.cells[i].template_index];
  }
  device.write(cells_, addresses);
  device.write(cell_templates_, templates);

  const auto step =
      static_cast<u32>(std::clamp<u64>(job.launch_cells, 1, cell_phases_.size() / photons));
  for (u32 first = 0; first < cells; first += step) {
    const u32 count = std::min(step, cells - first);
    device.run_over(Kernel::phase_cells, u64{count} * photons, resident_.photons, photons,
                    cell_templates_, workload.grid(band), workload.log2_cells, cells_, first, count,
                    cell_phases_);
    device.run(Kernel::score_cells, count * score_parts_, resident_.pair_indices,
               resident_.pair_terms, resident_.pairing.listed() ? 1U : 0U, workload.taps,
               resident_.pairing.pairs(), cell_phases_, photons, workload.log2_cells, cells_, first,
               score_parts_, scores_);
  }
  device.read(scores, scores_);

  return [&workload, asked = addresses, part = scores, cells, parts = score_parts_] {
    RescoreResult result{std::vector<Score>(cells)};
    for (u32 i = 0; i < cells * parts; ++i) {
      result.scores[i / parts].binned += part[i].binned;
      result.scores[i / parts].unbinned += part[i].unbinned;
    }
    for (u32 i = 0; i < cells; ++i)
      result.scores[i] = workload.with_gain(result.scores[i], asked[i].cell);
    return result;
  };
}

}  // namespace spinseek::gpu
