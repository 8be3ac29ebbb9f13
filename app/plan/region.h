// One part of a search that goes deepest where pulsars are likeliest. It is an ordinary search.
#pragma once

#include "app/plan/request.h"

namespace spinseek {

struct Region {
  Range f0;  // spins
  Range f1;
  u32 harmonic = 1;  // the one that is screened
  double prior = 0;  // the chance that a pulsar of the box has its strongest harmonic here
  double share = 0;  // of the budget; 0 if that does not reach it

  bool is_searched() const { return share > 0; }

  void put(SearchRequest& request) const {
    request.box[kF0] = f0;
    request.box[kF1] = f1;
    request.harmonics = {harmonic};
  }
};

}  // namespace spinseek
