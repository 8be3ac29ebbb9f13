// Finds the other point sources in a field from its photons.
#pragma once

#include "app/photons/weights/field_model.h"

namespace spinseek {

// Fits the model, and adds the sources that the photons show beyond it, brightest first.
void fit_with_neighbours(const Field& field, FieldModel& model);

}  // namespace spinseek
