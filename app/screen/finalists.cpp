#include "app/screen/finalists.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace spinseek {

bool Finalists::Ranked::operator<(const Ranked& other) const {
  const auto order = [](const Ranked& ranked) {
    const CellAddress& address = ranked.cell.address;
    return std::tuple(-ranked.level, ranked.cell.band, address.template_index, address.f1_index,
                      address.cell);
  };
  return order(*this) < order(other);
}

// Either fewer buckets are bright than the list of cells is long, or all are.
Finalists::Finalists(const Workload& workload, const Pairing& pairing,
                     const std::vector<ListedFinalist>& known)
    : workload_(workload),
      pairing_(pairing),
      length_(workload.list_length + (workload.cascade ? workload.cascade->kept : 0)),
      best_(length_) {
  for (const ListedFinalist& finalist : known) offer(finalist);
}

void Finalists::add(u32 band, const std::vector<Finalist>& found, const Toplist<Bound>& bounds) {
  for (const Finalist& finalist : found) {
    const Bucket bucket{band, finalist.address.cell >> workload_.log2_bucket_cells};
    if (finalist.score < best_.threshold(bucket)) continue;
    if (bounds.threshold(bucket) >= workload_.cascade->bright) continue;
    waiting_.push_back(
        {bucket, {finalist.address, SS_LOWEST_LEVEL, SS_HIGHEST_LEVEL}, finalist.score});
  }
}

std::vector<WaitingCell> Finalists::take_waiting() { return std::exchange(waiting_, {}); }

std::vector<WaitingCell> Finalists::likeliest(std::vector<WaitingCell>& cells,
                                              const Toplist<RankedCell>& list) const {
  std::ranges::sort(cells, std::greater(), &WaitingCell::finalist_score);
  std::vector<WaitingCell> taken;
  std::set<Bucket> buckets;
  std::erase_if(cells, [&](const WaitingCell& cell) {
    if (cell.finalist_score < best_.threshold(cell.bucket) ||
        list.threshold(cell.bucket) >= workload_.cascade->bright) {
      return true;
    }
    if (taken.size() == length_ || !buckets.insert(cell.bucket).second) return false;
    taken.push_back(cell);
    return true;
  });
  return taken;
}

void Finalists::offer(const ListedFinalist& finalist) {
  const RankedCell ranked = rank_cell(workload_, pairing_, finalist.cell);
  if (workload_.cascade && ranked.level >= workload_.cascade->entry) {
    best_.offer({ranked.bucket, finalist.score, finalist.cell});
  }
}

std::vector<ListedFinalist> Finalists::list() const {
  std::vector<ListedFinalist> all;
  for (const Ranked& entry : best_.entries()) all.push_back({entry.cell, entry.level});
  return all;
}

std::vector<ListedFinalist> kept_finalists(const Workload& workload, const Pairing& pairing,
                                           const ScreenProgress& progress) {
  Toplist<RankedCell> cells(workload.list_length);
  for (const ListedCell& cell : progress.cells) cells.offer(rank_cell(workload, pairing, cell));
  std::vector<ListedFinalist> kept;
  for (const ListedFinalist& finalist : progress.finalists) {
    if (!workload.cascade || kept.size() == workload.cascade->kept) break;
    const Bucket bucket = rank_cell(workload, pairing, finalist.cell).bucket;
    if (cells.threshold(bucket) < workload.cascade->bright) kept.push_back(finalist);
  }
  return kept;
}

}  // namespace spinseek
