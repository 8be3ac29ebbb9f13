// A fully coherent search of an ellipsoid of timing terms, in which phases are linear.
#pragma once

#include <vector>

#include "app/photons/photon_list.h"

namespace spinseek {

struct CoherentPeak {
  std::vector<double> sigmas;  // how far each term is from the middle
  double h = 0;
  // This counts every point at which H could be taken, and is fixed before any phase is seen.
  double trials = 1;
  int harmonics = 1;  // the grid is fine enough for this many
  double radius_sigmas = 0;
};

// The best cells climb on a lattice whose points `trials` counts. To tell peaks of like height
// apart, they can go on to their very tops, and that count then does not hold.
enum class Climb { on_lattice, to_the_top };

// shifts[i][j] is what 1σ of term i adds to photon j's phase. It takes as many harmonics as about
// `seconds` of a core allow, and gives nothing if even one is too many.
std::optional<CoherentPeak> coherent_search(const Folded& folded,
                                            const std::vector<std::vector<double>>& shifts,
                                            double seconds, Climb climb = Climb::on_lattice);

}  // namespace spinseek
