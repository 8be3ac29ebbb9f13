#include "app/screen/passed_list.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace spinseek {

bool PassedList::Ranked::operator<(const Ranked& other) const {
  const auto order = [](const Ranked& ranked) {
    const CellAddress& address = ranked.cell.address;
    return std::tuple(-ranked.level, ranked.cell.band, address.template_index, address.f1_index,
                      address.cell);
  };
  return order(*this) < order(other);
}

// Either fewer buckets are bright than the list of cells is long, or all are.
PassedList::PassedList(const Workload& workload, const Pairing& pairing,
                       const std::vector<ListedPass>& known)
    : workload_(workload),
      pairing_(pairing),
      length_(workload.list_length + (workload.cascade ? workload.cascade->kept : 0)),
      best_(length_) {
  for (const ListedPass& passed_cell : known) offer(passed_cell);
}

void PassedList::add(u32 band, const std::vector<PassedCell>& found, const Toplist<Bound>& bounds) {
  for (const PassedCell& passed_cell : found) {
    const Bucket bucket{band, passed_cell.address.cell >> workload_.log2_bucket_cells};
    if (passed_cell.score < best_.threshold(bucket)) continue;
    if (bounds.threshold(bucket) >= workload_.cascade->bright) continue;
    waiting_.push_back(
        {bucket, {passed_cell.address, SS_LOWEST_LEVEL, SS_HIGHEST_LEVEL}, passed_cell.score});
  }
}

std::vector<WaitingCell> PassedList::take_waiting() { return std::exchange(waiting_, {}); }

std::vector<WaitingCell> PassedList::likeliest(std::vector<WaitingCell>& cells,
                                               const Toplist<RankedCell>& list) const {
  std::ranges::sort(cells, std::greater(), &WaitingCell::cascade_score);
  std::vector<WaitingCell> taken;
  std::set<Bucket> buckets;
  std::erase_if(cells, [&](const WaitingCell& cell) {
    if (cell.cascade_score < best_.threshold(cell.bucket) ||
        list.threshold(cell.bucket) >= workload_.cascade->bright) {
      return true;
    }
    if (taken.size() == length_ || !buckets.insert(cell.bucket).second) return false;
    taken.push_back(cell);
    return true;
  });
  return taken;
}

void PassedList::offer(const ListedPass& passed_cell) {
  const RankedCell ranked = rank_cell(workload_, pairing_, passed_cell.cell);
  if (workload_.cascade && ranked.level >= workload_.cascade->entry) {
    best_.offer({ranked.bucket, passed_cell.score, passed_cell.cell});
  }
}

std::vector<ListedPass> PassedList::list() const {
  std::vector<ListedPass> all;
  for (const Ranked& entry : best_.entries()) all.push_back({entry.cell, entry.level});
  return all;
}

std::vector<ListedPass> kept_passed_cells(const Workload& workload, const Pairing& pairing,
                                          const ScreenProgress& progress) {
  Toplist<RankedCell> cells(workload.list_length);
  for (const ListedCell& cell : progress.cells) cells.offer(rank_cell(workload, pairing, cell));
  std::vector<ListedPass> kept;
  for (const ListedPass& passed_cell : progress.passed_cells) {
    if (!workload.cascade || kept.size() == workload.cascade->kept) break;
    const Bucket bucket = rank_cell(workload, pairing, passed_cell.cell).bucket;
    if (cells.threshold(bucket) < workload.cascade->bright) kept.push_back(passed_cell);
  }
  return kept;
}

}  // namespace spinseek
