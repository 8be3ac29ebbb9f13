// Weights for LAT photons from a fit to the photons themselves. docs/photons.md has the model.
#pragma once

#include <span>
#include <string>

#include "app/photons/catalogue.h"
#include "app/photons/events.h"

namespace spinseek {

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
