// Phases, H and S for a known solution.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/photons/statistics.h"
#include "app/request/photon_input.h"
#include "app/timing/timing_model.h"

namespace spinseek::api {

struct FoldRequest {
  PhotonInput photons;
  std::filesystem::path par;
  std::optional<double> window;  // seconds; for S

  // A CSV file of each photon's row, phase and weight; or, by its ending, a FITS copy with those.
  std::optional<std::filesystem::path> phases;
  std::optional<std::filesystem::path> report;  // a web page of the pulse profile
};

struct Fold {
  TimingModel model;
  Folded folded;
  std::vector<u32> rows;  // in the same order
  HTest test;
  double log_trials = 0;  // of the search that wrote the par file, if it is one of ours
  std::vector<Semicoherent> semicoherent;  // at harmonics 1 and 2, if there is a window
};

Fold fold(const FoldRequest& request, Observer& observer);

}  // namespace spinseek::api
