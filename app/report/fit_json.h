// candidate-N.json: the last fit, which may differ in its last digits from machine to machine.
#pragma once

#include <string>

#include "app/fit/last_fit.h"

namespace spinseek {

std::string fit_json(const LastFit& fit);

}  // namespace spinseek
