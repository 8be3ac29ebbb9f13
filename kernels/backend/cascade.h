// A cascade's tables, and the plain loop that every back end must agree with.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/common/cascade.h"

namespace spinseek {

struct Cascade {
  // A cell enters if its canonical binned S reaches `entry`. A back end may let in others too, and
  // may leave out those of any bucket whose threshold has reached `bright`.
  Level entry = 0;
  Level bright = 0;
  u32 kept = 0;  // the most cells that a unit keeps of those that pass every stage

  double photons_per_cell = 0;  // the photons that noise should make the stages read, for each cell

  StageDesign design{};
  std::vector<Photon> photons;  // those that any stage takes
  std::vector<i32> tables;      // for each photon, a word for each axis

  std::vector<Stage> stages;
  std::vector<StagePhoton> stage_photons;
  std::vector<Link> links;

  std::span<const StagePhoton> photons_of(const Stage& stage) const {
    return std::span(stage_photons).subspan(stage.first_photon, stage.photons);
  }
};

// The cascade as the candidates of one template see it. The cascade must outlive it.
class DesignMatrix {
 public:
  DesignMatrix(const Cascade& cascade, const Grid& grid, u32 log2_cells, const Template& where);

  const Cascade& cascade() const { return cascade_; }
  const DesignRow& row(const StagePhoton& photon) const { return rows_[photon.photon]; }
  // Gives the slopes of each of the stage's segments, in their order.
  std::vector<Slopes> slopes(const Stage& stage) const;
  Walker start(const CascadeCandidate& candidate, const Stage& stage) const {
    return start_walker(candidate, grid_, log2_cells_, cascade_.design.frequency_shift,
                        stage.shift);
  }

  // Scores a candidate in one stage and moves it, whether or not it passes the threshold.
  CascadeCandidate run_stage(const Stage& stage, const CascadeCandidate& candidate) const;

 private:
  const Cascade& cascade_;
  Grid grid_;
  u32 log2_cells_;
  Template where_;
  std::vector<DesignRow> rows_;
};

const std::array<Packed, SS_PHASORS>& phasor_table();

}  // namespace spinseek
