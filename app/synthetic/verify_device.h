// Small work units with known answers, for checking a device in seconds.
#pragma once

#include <span>

#include "app/synthetic/synthetic_unit.h"
#include "app/unit/result.h"
#include "kernels/backend/backend.h"

namespace spinseek {

struct KnownAnswer {
  const char* name;
  SyntheticShape shape;
  u64 list_fingerprint;
};

// By size of transform.
std::span<const KnownAnswer> known_answers();

// It covers only the listed cells and their scores, so it is independent of the result's file
// format.
u64 list_fingerprint(const Result& result);

// Throws InputError, saying what is wrong, unless this is the result that the unit must give.
void verify_known_answer(const KnownAnswer& known, const SyntheticUnit& made, const Result& result);

// Throws InputError unless this is the result that the host gives.
void verify_against_host(const WorkUnit& unit, const Result& result);

// Throws InputError unless the device's fastest screen bounds the host's scores. A task would get
// over that by repeating its work in fp32.
void verify_bounds(Backend& backend, const Workload& workload);

}  // namespace spinseek
