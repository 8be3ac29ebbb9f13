// The memory that one thread screens in.
#pragma once

#include <memory>
#include <vector>

#include "kernels/cpu/photon_table.h"

namespace spinseek::cpu {

// An array that starts on a cache line, and only grows.
class FloatBuffer {
 public:
  // Growing clears it.
  float* at_least(std::size_t floats) {
    if (storage_.size() < floats + kLine / sizeof(float)) {
      storage_ = std::vector<float>();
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

struct Workspace {
  Workspace(const Workload& workload, const Pairing& pairing) : photons(workload, pairing) {}

  u64 memory_used() const {
    return photons.memory_used() + points.memory_used() + row.memory_used() +
           totals.size() * sizeof(double);
  }

  PhotonTable photons;
  FloatBuffer points;          // all zero between groups
  FloatBuffer row;             // pass 2 works here
  std::vector<double> totals;  // of the points, where each takes hundreds of pairs
};

}  // namespace spinseek::cpu
