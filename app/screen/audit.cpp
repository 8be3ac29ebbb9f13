#include "app/screen/audit.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace spinseek {
namespace {

// Sorts by band, since a job has only one, and then by template.
void sort_for_rescoring(std::span<WaitingCell> cells) {
  std::sort(cells.begin(), cells.end(), [](const WaitingCell& a, const WaitingCell& b) {
    return std::pair(a.bucket.band, a.survivor.address.template_index) <
           std::pair(b.bucket.band, b.survivor.address.template_index);
  });
}

}  // namespace

Audit::Audit(const Workload& workload, const Pairing& pairing, Shortlist& shortlist,
             Toplist<RankedCell>& list, PassedList& passed_cells, u64 end)
    : workload_(workload),
      pairing_(pairing),
      shortlist_(shortlist),
      list_(list),
      passed_cells_(passed_cells),
      end_(end),
      promised_(shortlist.bounds().entries()) {
  std::tie(cells_, others_) = shortlist.take();
  candidates_ = passed_cells.take_waiting();
  sort_for_rescoring(cells_);
}

std::vector<WaitingCell> Audit::next_cells(std::size_t most) {
  const u32 band = cells_.at(sent_).bucket.band;
  std::vector<WaitingCell> next;
  while (has_cells_to_send() && next.size() < most && cells_[sent_].bucket.band == band) {
    next.push_back(cells_[sent_++]);
  }
  return next;
}

bool Audit::take_scores(std::span<const WaitingCell> cells, const RescoreResult& result) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Survivor& survivor = cells[i].survivor;
    const RankedCell ranked = rank_cell(
        workload_, pairing_, {cells[i].bucket.band, survivor.address, result.scores.at(i)});
    if (ranked.level < survivor.low || ranked.level > survivor.high) return false;
    if (const std::optional<Level> score = cells[i].cascade_score) {
      passed_cells_.offer({ranked.cell, *score});
    }
    list_.offer(ranked);
    shortlist_.raise({ranked.bucket, ranked.level});
  }
  checked_ += cells.size();
  return true;
}

Audit::Verdict Audit::advance() {
  if (checked_ < cells_.size()) return Verdict::pending;
  const Level floor = list_.floor();
  for (const WaitingCell& cell : std::exchange(others_, {})) {
    const Level high = cell.survivor.high;
    if (high >= floor && high >= list_.threshold(cell.bucket)) cells_.push_back(cell);
  }
  if (checked_ == cells_.size()) {
    for (const WaitingCell& cell : passed_cells_.likeliest(candidates_, list_))
      cells_.push_back(cell);
  }
  sort_for_rescoring(std::span(cells_).subspan(checked_));
  if (checked_ < cells_.size()) return Verdict::pending;

  // Cells were dropped on the strength of each bound, so a real score must now stand behind it.
  for (const Bound& bound : promised_) {
    if (list_.threshold(bound.bucket) < bound.level) return Verdict::failed;
  }
  return list_.entries().empty() && end_ > 0 ? Verdict::failed : Verdict::passed;
}

}  // namespace spinseek
