// The faintest pulsar that a search would find: it must rank among the peaks that are followed up,
// and then reach a significant H. The injection benchmark checks this model.
#pragma once

#include "app/plan/bands.h"
#include "app/scoring/work_unit.h"

namespace spinseek {

// `blank` is the search's work unit, with all but its bands and this.
Sensitivity sensitivity_of(const UnitContents& blank, const BandLayout& layout);

}  // namespace spinseek
