// The memory that one thread screens in.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/platform.h"
#include "kernels/cpu/photon_table.h"
#include "kernels/cpu/scheme.h"

namespace spinseek::cpu {

// An array that starts on a cache line, and only grows.
class FloatBuffer {
 public:
  // Growing clears it.
  float* at_least(std::size_t floats) {
    if (storage_.size() < floats + kLine / sizeof(float)) {
      storage_ = std::vector<float>();
      storage_.reserve(floats + kLine / sizeof(float));
      platform::prefer_large_pages(storage_.data(), floats * sizeof(float));
      storage_.resize(floats + kLine / sizeof(float));
    }
    void* start = storage_.data();
    std::size_t bytes = memory_used();
    return static_cast<float*>(std::align(kLine, floats * sizeof(float), start, bytes));
  }

  u64 memory_used() const { return storage_.size() * sizeof(float); }

 private:
  static constexpr std::size_t kLine = 128;

  std::vector<float> storage_;
};

// A pair on the side of the middle column that exists. In cell k at spin-down step i it is
//   weight cos(phase + i f1_phase + k per_cell).
struct FoldedPair {
  Turns phase;
  Turns f1_phase;
  Turns per_cell;
  float weight;
};

// One template's pairs, by their places.
struct SortedPairs {
  struct Order {
    u32 band;
    u32 template_index;
    u32 log2_slices;
    Filling filling;

    bool operator==(const Order&) const = default;
  };

  std::span<const FoldedPair> at(u32 place) const {
    return {pairs.data() + starts[place], starts[place + 1] - starts[place]};
  }

  u64 memory_used() const {
    return pairs.size() * sizeof(FoldedPair) + starts.size() * sizeof(u32);
  }

  std::optional<Order> order;
  std::vector<FoldedPair> pairs;
  std::vector<u32> starts;
};

struct Workspace {
  Workspace(const Workload& workload, const Pairing& pairing) : photons(workload, pairing) {}

  u64 memory_used() const {
    return photons.memory_used() + sorted.memory_used() + points.memory_used() +
           line.memory_used() + totals.size() * sizeof(double);
  }

  PhotonTable photons;
  SortedPairs sorted;
  FloatBuffer points;          // between the passes
  FloatBuffer line;            // the column, row or grid that is being transformed
  std::vector<double> totals;  // of the points, where each takes hundreds of pairs
};

}  // namespace spinseek::cpu
