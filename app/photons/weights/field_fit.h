// Fits a field's model to where its photons landed, given their energies and types.
#pragma once

#include "app/photons/weights/field_model.h"

namespace spinseek {

// Moves the ratios and the background's shape to where they are most probable, and returns the log
// of that probability, up to a constant. A prior keeps them smooth from band to band, and near a
// pulsar's spectrum where the photons say little. The sources stay in place.
double fit_field(const Field& field, FieldModel& model);

// Fits the model, and adds the sources that the photons show beyond it, brightest first.
void fit_with_neighbours(const Field& field, FieldModel& model);

}  // namespace spinseek
