// Settles where the weights come from, and sets them.
#pragma once

#include <span>
#include "app/photons/events.h"

namespace spinseek {

// Finds the columns of an event table that could be weights.
// Fills `file.weight_columns`, given its `columns` and `is_lat`. Throws InputError if the column
// that was asked for is absent.
void find_weight_columns(FitsFile& fits, const WeightChoice& choice, EventFile& file);

// The width in degrees of the LAT's point-spread function (Bruel 2019, A&A 622, A108).
double psf_sigma_degrees(double energy_mev);
// That paper's simple weight, for a photon this far from the source.
double psf_weight(double energy_mev, double offset_degrees, double mu);

struct Weighting {
  WeightSource source = WeightSource::none;
  std::string words;
};

// Weights one file. A fit needs all files, so its weights are left for `finish_fit`. Events whose
// weight is NaN are dropped with a warning. An InputError does not name the file.
Weighting assign_weights(EventFile& file, const ReadOptions& options,
                         const std::optional<SkyPosition>& source);

// Where no fit is possible and none was asked for, gives psf weights with a warning. Throws
// InputError.
Weighting finish_fit(std::span<Event> events, const ReadOptions& options, const SkyPosition& source,
                     const PhotonOrigin& origin);

}  // namespace spinseek
