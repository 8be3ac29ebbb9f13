// Weights for LAT photons from a fit to the photons themselves. docs/reference/photons.md has the
// model.
#pragma once

#include <span>
#include <string>
#include "app/photons/catalogue.h"
#include "app/photons/events.h"
#include "app/photons/weights/field_model.h"

namespace spinseek {

// A bright field can correct the PSF, which depends on the event class, the Pass and the pointing.
// This sets `model.tuning`, gives the field that PSF, and fits the model again. Faint sources move
// it little.
void tune_psf(Field& field, FieldModel& model);

struct WeightFit {
  std::string obstacle;  // why no fit was possible; if there is one, the events are unchanged

  double source_photons = 0;  // the sum of the weights
  double sigmas = 0;          // roughly how far the source stands out
  std::size_t catalogued_neighbours = 0;
  std::size_t found_neighbours = 0;
};

// Sets each weight to the chance that the photon is the source's. The events' directions must be
// finite, and their energies above 0.
WeightFit fit_weights(std::span<Event> events, const SkyPosition& source,
                      std::span<const CatalogueSource> catalogue = {});

}  // namespace spinseek
