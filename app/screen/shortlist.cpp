#include "app/screen/shortlist.h"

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
      list_length_(workload.list_length),
      bounds_(workload.list_length) {
  for (const RankedCell& entry : known.entries()) raise({entry.bucket, entry.level});
}

void Shortlist::raise(u32 band, const std::vector<Level>& before, const std::vector<Level>& after) {
  std::vector<Bound> raised;
  for (u32 index = 0; index < buckets_; ++index) {
    if (after.at(index) > before[index]) raised.push_back({{band, index}, after[index]});
  }
  // Early on, a screen raises thousands of bounds, which would only push each other out.
  if (raised.size() > list_length_) {
    std::nth_element(raised.begin(), raised.begin() + list_length_, raised.end());
    raised.resize(list_length_);
  }
  for (const Bound& bound : raised) raise(bound);
}

void Shortlist::prune(u32 band, std::vector<Survivor>& survivors) const {
  const std::vector<Level> thresholds = bounds_.thresholds(band, buckets_);
  // This loop has no branch, since one would be mispredicted half the time.
  std::size_t kept = 0;
  for (const Survivor survivor : survivors) {
    survivors[kept] = survivor;
    kept += survivor.high >= thresholds[survivor.address.cell >> log2_bucket_cells_] ? 1 : 0;
  }
  survivors.resize(kept);
}

void Shortlist::add(u32 band, const std::vector<Survivor>& survivors) {
  const Level floor = bounds_.floor();
  if (floor > waiting_floor_) {
    std::erase_if(waiting_, [&](const WaitingCell& cell) { return cell.survivor.high < floor; });
    waiting_floor_ = floor;
  }
  for (const Survivor& survivor : survivors) {
    waiting_.push_back({{band, survivor.address.cell >> log2_bucket_cells_}, survivor});
  }
}

std::pair<std::vector<WaitingCell>, std::vector<WaitingCell>> Shortlist::take() {
  const Level floor = bounds_.floor();
  std::vector<WaitingCell> leaders;
  std::erase_if(waiting_, [&](const WaitingCell& cell) {
    const bool leads =
        cell.survivor.low >= floor && cell.survivor.low >= bounds_.threshold(cell.bucket);
    if (leads) leaders.push_back(cell);
    return leads || cell.survivor.high < floor;
  });
  return {std::move(leaders), std::exchange(waiting_, {})};
}

}  // namespace spinseek
