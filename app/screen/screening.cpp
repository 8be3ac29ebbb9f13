// Screens run back to back and fill a shortlist. Every few of them, an audit rescores the shortlist
// and checks all that the screen claimed. Only an audit that passes moves the saved progress on.
#include "app/screen/screening.h"

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <set>
#include <utility>

#include "app/screen/audit.h"
#include "app/screen/batch_part.h"
#include "base/error.h"
#include "base/log.h"
#include "kernels/backend/trial_cursor.h"

namespace spinseek {
namespace {

constexpr unsigned kScreensPerAudit = 8;
constexpr unsigned kMostDisagreements = 3;  // over the same trials, in fp32

// A batch that is g times as large as all the trials before it lets through about g list_length
// cells, and up to a hundred times that with a wide margin. Then batches must grow slowly.
constexpr double kFastestGrowth = 4;
constexpr double kSlowestGrowth = 0.25;

constexpr Level kLeastPeakLimit = 16 * SS_LEVELS_PER_SIGMA;
// Up to this, a wider margin costs far less than a job that must be repeated.
constexpr Level kCheapPeakLimit = 64 * SS_LEVELS_PER_SIGMA;
// Beyond these, a rough screen's margin costs more in rescoring than fp32 costs in time.
constexpr Level kMostRoughPeak = 1024 * SS_LEVELS_PER_SIGMA;
// it also lets more cells enter
constexpr Level kMostRoughPeakInCascade = 128 * SS_LEVELS_PER_SIGMA;
constexpr std::size_t kMostRoughSurvivors = kMaxSurvivors / 2;

// A first job is expected to send this share of its cells into the cascade.
constexpr double kFirstEntryShare = 1e-3;
// Templates may differ more than a device allows for, so each overflow widens its room for good.
constexpr double kHeadroomStep = 1.3;
constexpr double kMostHeadroom = 3;

struct SentScreen {
  BatchPart part;
  std::vector<Level> thresholds;
  Level peak_limit = 0;
  u64 seen = 0;  // the trials behind its thresholds
};
using SentCells = std::vector<WaitingCell>;

// One pass from the saved progress to the end, which gives up if the screen proves wrong.
class Attempt {
 public:
  Attempt(const Workload& workload, const Pairing& pairing, Backend& backend, Scheduler& scheduler,
          ScreenProgress& progress, u64 fp32_until)
      : workload_(workload),
        pairing_(pairing),
        backend_(backend),
        scheduler_(scheduler),
        progress_(progress),
        fp32_until_(fp32_until),
        list_(saved_list()),
        shortlist_(workload, list_),
        passed_cells_(workload, pairing, progress.passed_cells),
        cursor_(workload, progress.trials_done) {}

  // False if the screen and the canonical scores disagreed. No job is left in flight either way.
  bool run(u64& furthest_screened) {
    const u64 total = workload_.trials();
    while (progress_.trials_done < total) {
      fill_queue();
      if (!in_flight_.empty() && !collect()) return abandon();
      if (!advance_audit()) return abandon();
      furthest_screened = std::max(furthest_screened, screened());
      scheduler_.reached(static_cast<double>(furthest_screened) / static_cast<double>(total));
    }
    return true;
  }

  u64 position() const { return cursor_.position(); }
  bool used_rough_screen() const { return used_rough_screen_; }

 private:
  Toplist<RankedCell> saved_list() const {
    Toplist<RankedCell> list(workload_.list_length);
    for (const ListedCell& cell : progress_.cells) list.offer(rank_cell(workload_, pairing_, cell));
    return list;
  }

  // All trials before this one have been screened.
  u64 screened() const { return unfinished_.empty() ? cursor_.position() : *unfinished_.begin(); }

  // Until the list is full, only this band's trials have raised its thresholds.
  u64 seen() const {
    const u64 from = shortlist_.bounds().full() ? 0 : cursor_.band_start();
    return screened() - std::min(from, screened());
  }

  void fill_queue() {
    const unsigned depth = scheduler_.queue_depth();
    const std::size_t room = depth > 1 ? kMaxJobsInFlight : 1;
    while (in_flight_.size() < room) {
      if (audit_ && audit_->has_cells_to_send()) {
        send_cells(*audit_);
        continue;
      }
      if (screens_in_flight_ >= depth) return;
      if (!again_.empty()) {
        send_screen(again_.front());
        again_.pop_front();
      } else if (const std::optional<BatchPart> part = next_part()) {
        send_screen(*part);
      } else {
        return;
      }
    }
  }

  std::optional<BatchPart> next_part() {
    // An overflow must be resolved before an audit can start, so it holds up new work.
    if (cursor_.at_end() || (overflowed_ > 0 && audit_is_due())) return std::nullopt;
    if (seen() == 0 && screens_in_flight_ > 0) return std::nullopt;

    const double size =
        std::min({scheduler_.job_size(JobKind::transform), growth_ * static_cast<double>(seen()),
                  kMaxPassedCells / 3.0 / passes_per_trial_});
    const u64 start = cursor_.position();
    const Batch batch = cursor_.take(static_cast<u64>(size));
    const Band& band = workload_.bands[batch.band];
    unfinished_.insert(start);
    return BatchPart{start, batch, band.first_cell, band.end_cell,
                     start < fp32_until_ ? Precision::single : Precision::fastest};
  }

  // A transform that reaches zero frequency has a far higher peak than the others.
  Level& peak_limit_of(u32 band) {
    return peak_limits_[workload_.frequency(workload_.bands[band], 0) <= 0 ? 1 : 0];
  }

  void send_screen(const BatchPart& part) {
    ScreenJob job{part.batch, part.first_cell, part.end_cell,
                  shortlist_.bounds().thresholds(part.batch.band, workload_.buckets())};
    const u32 shift = workload_.log2_bucket_cells;
    job.floor = *std::min_element(job.thresholds.begin() + (part.first_cell >> shift),
                                  job.thresholds.begin() + ((part.end_cell - 1) >> shift) + 1);
    job.peak_limit = peak_limit_of(part.batch.band);
    const Level most_rough = workload_.cascade ? kMostRoughPeakInCascade : kMostRoughPeak;
    job.precision = job.peak_limit > most_rough ? Precision::single : part.precision;
    job.launch_trials = scheduler_.launch_size(JobKind::transform);
    job.entries_per_trial =
        std::min(headroom_ * entry_share_, 1.0) * (part.end_cell - part.first_cell);
    in_flight_.emplace_back(SentScreen{part, job.thresholds, job.peak_limit, seen()});
    ++screens_in_flight_;
    scheduler_.submit(backend_, std::move(job), JobKind::transform,
                      static_cast<double>(part.batch.trials()));
  }

  void send_cells(Audit& audit) {
    const auto cells = [](double size) {
      return static_cast<u32>(std::clamp<double>(size, 1, kMaxRescored));
    };
    SentCells sent = audit.next_cells(cells(scheduler_.job_size(JobKind::rescore)));
    RescoreJob job{sent.front().bucket.band, {}, cells(scheduler_.launch_size(JobKind::rescore))};
    for (const WaitingCell& cell : sent) job.cells.push_back(cell.survivor.address);
    const auto work = static_cast<double>(sent.size());
    in_flight_.emplace_back(std::move(sent));
    scheduler_.submit(backend_, std::move(job), JobKind::rescore, work);
  }

  bool collect() {
    JobResult result = scheduler_.collect(backend_);
    const auto sent = std::move(in_flight_.front());
    in_flight_.pop_front();
    if (const auto* screen = std::get_if<SentScreen>(&sent)) {
      --screens_in_flight_;
      return take_screen(*screen, std::get<ScreenResult>(result));
    }
    return audit_.value().take_scores(std::get<SentCells>(sent), std::get<RescoreResult>(result));
  }

  bool take_screen(const SentScreen& sent, ScreenResult& result) {
    BatchPart part = sent.part;
    const u32 band = part.batch.band;
    const bool rough = result.precision != Precision::single;
    used_rough_screen_ |= rough;
    if (!plausible(part, result)) return false;

    Level& peak_limit = peak_limit_of(band);
    const Level lowered = peak_limit - peak_limit / (peak_limit > kCheapPeakLimit ? 2 : 16);
    peak_limit = std::max({kLeastPeakLimit, lowered, 2 * result.peak});
    // Lag binning leaves lower copies of the peak at zero frequency in the next bands.
    peak_limits_[0] = std::max(peak_limits_[0], std::min(peak_limit / 4, kCheapPeakLimit));
    if (result.peak > sent.peak_limit) {
      again_.push_back(part);
      return true;
    }

    const bool too_wide = rough && result.survivors.size() > kMostRoughSurvivors;
    count_survivors(sent, result);
    count_candidates(part, result);
    shortlist_.raise(band, sent.thresholds, result.thresholds);
    shortlist_.prune(band, result.survivors);
    if (result.overflowed || (rough && result.survivors.size() > kMostRoughSurvivors)) {
      screen_again(part, too_wide);
      return true;
    }
    shortlist_.add(band, result.survivors);
    passed_cells_.add(band, result.passed_cells, shortlist_.bounds());
    unfinished_.erase(unfinished_.find(part.batch_start));
    if (part.overflows > 0) --overflowed_;
    ++screens_since_audit_;
    return true;
  }

  void count_survivors(const SentScreen& sent, const ScreenResult& result) {
    if (sent.seen == 0) return;
    const double grown =
        static_cast<double>(sent.part.batch.trials()) / static_cast<double>(sent.seen);
    const double fullness = static_cast<double>(result.survivors.size()) / kMostRoughSurvivors;
    growth_ = std::clamp(grown / fullness, kSlowestGrowth, kFastestGrowth);
  }

  // Adding 1 to each count keeps a small job from making the next one's room too small.
  void count_candidates(const BatchPart& part, const ScreenResult& result) {
    if (!workload_.cascade) return;
    const auto trials = static_cast<double>(part.batch.trials());
    const double share =
        static_cast<double>(result.entered + 1) / trials / (part.end_cell - part.first_cell);
    // A pulsar may crowd one template while the mean is low.
    entry_share_ =
        std::max(share, result.overflowed ? std::min(4 * entry_share_, 1.0) : entry_share_ / 4);
    if (result.overflowed) headroom_ = std::min(kHeadroomStep * headroom_, kMostHeadroom);
    passes_per_trial_ = static_cast<double>(result.passed_cells.size() + 1) / trials;
  }

  // A faulty card may return anything. A rough screen's own errors may make a peak.
  bool plausible(const BatchPart& part, const ScreenResult& result) const {
    const double highest = (1.1 * pairing_.largest_sigma() + 1) * SS_LEVELS_PER_SIGMA;
    const auto exists = [&](const auto& cell) {
      return workload_.has(part.batch.band, cell.address);
    };
    const u32 always_fit = workload_.cascade ? kLeastStageRoom : kMaxSurvivors;
    return (result.peak <= highest || result.precision != Precision::single) &&
           !(result.overflowed && part.batch.trials() == 1 &&
             part.end_cell - part.first_cell <= always_fit) &&
           std::ranges::all_of(result.survivors, exists) &&
           std::ranges::all_of(result.passed_cells, exists);
  }

  // The raised thresholds are usually enough. If not, it narrows the margin where that let too many
  // cells through, and otherwise halves the part.
  void screen_again(BatchPart part, bool too_wide) {
    if (part.overflows++ == 0) {
      ++overflowed_;
      again_.push_back(part);
    } else if (too_wide) {
      part.precision = Precision::single;
      again_.push_back(part);
      // The next batches would probably fare no better.
      fp32_until_ = std::max(fp32_until_, 2 * cursor_.position());
    } else {
      const auto [first, second] = halves(part);
      again_.push_front(second);
      again_.push_front(first);
      unfinished_.insert(part.batch_start);
      ++overflowed_;
    }
  }

  bool audit_is_due() const {
    return screens_since_audit_ >= kScreensPerAudit ||
           shortlist_.size() + passed_cells_.waiting() >= kMaxSurvivors ||
           (cursor_.at_end() && unfinished_.empty());
  }

  bool advance_audit() {
    // An overflow raises bounds without naming the cells behind them, which an audit would miss.
    if (!audit_ && audit_is_due() && overflowed_ == 0) {
      audit_.emplace(workload_, pairing_, shortlist_, list_, passed_cells_, screened());
      screens_since_audit_ = 0;
    }
    if (!audit_) return true;
    const Audit::Verdict verdict = audit_->advance();
    if (verdict != Audit::Verdict::passed) return verdict == Audit::Verdict::pending;
    progress_.trials_done = audit_->end();
    progress_.cells.clear();
    for (const RankedCell& entry : list_.entries()) progress_.cells.push_back(entry.cell);
    progress_.passed_cells = passed_cells_.list();
    audit_.reset();
    return true;
  }

  bool abandon() {
    for (; !in_flight_.empty(); in_flight_.pop_front()) scheduler_.collect(backend_);
    return false;
  }

  const Workload& workload_;
  const Pairing& pairing_;
  Backend& backend_;
  Scheduler& scheduler_;
  ScreenProgress& progress_;
  u64 fp32_until_;

  Toplist<RankedCell> list_;
  Shortlist shortlist_;
  PassedList passed_cells_;
  TrialCursor cursor_;
  std::multiset<u64> unfinished_;  // the batch_start of each part not yet screened for good
  std::deque<BatchPart> again_;
  unsigned overflowed_ = 0;  // counts among the unfinished parts
  std::deque<std::variant<SentScreen, SentCells>> in_flight_;
  unsigned screens_in_flight_ = 0;
  unsigned screens_since_audit_ = 0;
  std::optional<Audit> audit_;
  std::array<Level, 2> peak_limits_{kLeastPeakLimit, kLeastPeakLimit};
  bool used_rough_screen_ = false;
  double growth_ = kFastestGrowth;
  double entry_share_ = kFirstEntryShare;
  double headroom_ = 1;
  double passes_per_trial_ = 1e-9;
};

}  // namespace

void screen_workload(const Workload& workload, const Pairing& pairing, Backend& backend,
                     Scheduler& scheduler, ScreenProgress& progress) {
  u64 furthest_screened = progress.trials_done;
  u64 fp32_until = 0;
  unsigned disagreements = 0;
  while (true) {
    const u64 start = progress.trials_done;
    Attempt attempt(workload, pairing, backend, scheduler, progress, fp32_until);
    if (attempt.run(furthest_screened)) return;

    if (progress.trials_done >= fp32_until && progress.trials_done > start) disagreements = 0;
    if (!attempt.used_rough_screen() && ++disagreements == kMostDisagreements) {
      throw MachineError(
          "{}: its transforms disagreed with the exact scores {} times running, so the device is "
          "probably faulty or overclocked",
          backend.description(), disagreements);
    }
    log::warning("{}: a transform disagreed with the exact score; repeating from trial {} in fp32",
                 backend.description(), progress.trials_done);
    fp32_until = std::max(fp32_until, attempt.position());
  }
}

}  // namespace spinseek
