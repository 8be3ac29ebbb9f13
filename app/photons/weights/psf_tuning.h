// Lets a bright field correct the PSF, which depends on the event class, the Pass and the pointing.
#pragma once

#include "app/photons/weights/field_model.h"

namespace spinseek {

// Sets `model.tuning`, gives the field that PSF, and fits the model again. Faint sources move it
// little.
void tune_psf(Field& field, FieldModel& model);

}  // namespace spinseek
