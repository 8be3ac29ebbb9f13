// The unit of work in which a screen is sent, and cut down if it overflows.
#pragma once

#include <utility>

#include "kernels/backend/backend.h"

namespace spinseek {

// Cells to be screened: a batch, or a part of one that has to be screened again.
struct BatchPart {
  u64 batch_start = 0;  // in the workload's trials
  Batch batch;
  u32 first_cell = 0;
  u32 end_cell = 0;
  Precision precision = Precision::fastest;
  unsigned overflows = 0;
};

// Cuts a part in two: by templates, else by spin-downs, else by cells.
inline std::pair<BatchPart, BatchPart> halves(const BatchPart& part) {
  BatchPart first = part;
  BatchPart second = part;
  if (part.batch.templates > 1) {
    first.batch.templates /= 2;
    second.batch.first_template += first.batch.templates;
    second.batch.templates -= first.batch.templates;
  } else if (part.batch.f1_count > 1) {
    first.batch.f1_count /= 2;
    second.batch.first_f1 += first.batch.f1_count;
    second.batch.f1_count -= first.batch.f1_count;
  } else {
    first.end_cell = second.first_cell = (part.first_cell + part.end_cell) / 2;
  }
  return {first, second};
}

}  // namespace spinseek
