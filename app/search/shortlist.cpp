#include "app/search/shortlist.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace spinseek {

bool RankedCell::operator<(const RankedCell& other) const {
  const auto order = [](const ListedCell& listed) {
    return std::tuple(-listed.score.binned, listed.band, listed.address.template_index,
                      listed.address.f1_index, listed.address.cell);
  };
  return order(cell) < order(other.cell);
}

RankedCell rank_cell(const Workload& workload, const Pairing& pairing, const ListedCell& cell) {
  return {{cell.band, cell.address.cell >> workload.log2_bucket_cells},
          pairing.level(cell.score.binned),
          cell};
}

Shortlist::Shortlist(const Workload& workload, const Toplist<RankedCell>& known)
    : log2_bucket_cells_(workload.log2_bucket_cells),
      buckets_(workload.buckets()),
      bounds_(workload.list_length) {
  for (const RankedCell& entry : known.entries()) raise({entry.bucket, entry.level});
}

void Shortlist::raise(u32 band, const std::vector<Level>& before, const std::vector<Level>& after) {
  for (u32 index = 0; index < buckets_; ++index) {
    if (after.at(index) > before[index]) raise({{band, index}, after[index]});
  }
}

void Shortlist::prune(u32 band, std::vector<Survivor>& survivors) const {
  const std::vector<Level> thresholds = bounds_.thresholds(band, buckets_);
  std::erase_if(survivors, [&](const Survivor& survivor) {
    return survivor.high < thresholds[survivor.address.cell >> log2_bucket_cells_];
  });
}

void Shortlist::add(u32 band, const std::vector<Survivor>& survivors) {
  for (const Survivor& survivor : survivors) {
    waiting_.push_back({{band, survivor.address.cell >> log2_bucket_cells_}, survivor});
  }
}

std::pair<std::vector<WaitingCell>, std::vector<WaitingCell>> Shortlist::take() {
  const Level floor = bounds_.floor();
  std::erase_if(waiting_, [&](const WaitingCell& cell) { return cell.survivor.high < floor; });
  std::sort(waiting_.begin(), waiting_.end(), [](const WaitingCell& a, const WaitingCell& b) {
    return std::pair(a.bucket.band, a.survivor.address.template_index) <
           std::pair(b.bucket.band, b.survivor.address.template_index);
  });
  std::vector<WaitingCell> leaders;
  std::vector<WaitingCell> others;
  for (const WaitingCell& cell : std::exchange(waiting_, {})) {
    const bool leads =
        cell.survivor.low >= floor && cell.survivor.low >= bounds_.threshold(cell.bucket);
    (leads ? leaders : others).push_back(cell);
  }
  return {std::move(leaders), std::move(others)};
}

}  // namespace spinseek
