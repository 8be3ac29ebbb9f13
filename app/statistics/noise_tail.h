// How often noise reaches an H in one trial. With many photons the chance is exp(-0.398 H) (Kerr
// 2011). With few, or where a few weights dominate, it is far greater: a handful of photons that
// happen to share a phase lifts all twenty harmonics at once.
#pragma once

#include <span>
#include <vector>

namespace spinseek {

// Returns ln p at a series of H, as a table that a search's results carry in place of the weights.
std::vector<double> noise_tail(std::span<const double> weights);

// Returns ln p for one trial. An empty table stands for very many photons.
double log_chance_of(double h, std::span<const double> tail);

}  // namespace spinseek
