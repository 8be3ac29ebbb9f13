// The depth that a search by regions reached, over spin and spin-down.
#pragma once

#include <string>

#include "app/merge/merger.h"
#include "app/plan/population.h"

namespace spinseek {

// A figure for each harmonic that has regions, with the known pulsars on it.
std::string depth_figures(const Findings& findings, const Population& population);

}  // namespace spinseek
