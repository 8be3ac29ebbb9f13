// A photon list can be barycentred for any sky position, and folded with any timing model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/timing/solar_system.h"
#include "app/timing/timing_model.h"

namespace spinseek {

struct ObservedPhoton {
  Detection detection;
  float weight = 1;       // from 0 to 1
  std::uint32_t row = 0;  // in the file, from 0; rows count on through further files
  float energy_mev = 0;   // not above 0 if it is not known
};

// A file's times were measured at, or corrected to, one of these places.
enum class TimeFrame { spacecraft, geocentre, barycentre };

const char* frame_name(TimeFrame frame);

// Weights from a column or a fit are taken for probabilities. Those from `psf` only rank photons.
enum class WeightSource { none, column, psf, fit };

// A circle of sky that holds every photon of a list, before any cuts.
struct PhotonField {
  SkyPosition middle;
  double radius_degrees = 0;
};

// Where a list came from, and how it was read.
struct PhotonOrigin {
  std::string name;                   // the first file's, for messages
  std::optional<SkyPosition> centre;  // the file's own
  bool is_lat = false;
  std::optional<PhotonField> field;  // if the photons have directions
  WeightSource weight_source = WeightSource::none;
  bool has_source_columns = false;  // so that the choice of weights depends on the position

  // These tell a report where the weights came from, and how the times were treated.
  std::string weighting;
  std::string timing;

  // A barycentred file's correction is undone on reading, so its photons serve any nearby position
  // like all others. Only if neither file nor user gave a position is that impossible: then
  // `corrected_for` is empty, and the times are taken as they are for every position.
  TimeFrame frame = TimeFrame::geocentre;
  std::optional<SkyPosition> corrected_for;
  // A file that names no ephemeris is taken to have used the source's.
  std::optional<Ephemeris> ephemeris;

  bool needs_position() const { return frame != TimeFrame::barycentre || corrected_for; }
};

struct PhotonList : PhotonOrigin {
  std::vector<ObservedPhoton> photons;  // by time; never empty

  Mjd first() const { return photons.front().detection.time; }
  Mjd last() const { return photons.back().detection.time; }
};

// Each photon's arrival at the barycentre.
std::vector<Mjd> barycentre(const PhotonList& list, const SkyPosition& position);

std::vector<double> weights_of(const PhotonList& list);
std::vector<float> energies_of(const PhotonList& list);

// Photons under a timing model, in the list's order.
struct Folded {
  std::vector<double> emitted_seconds;  // from the model's epoch
  std::vector<double> phase_turns;
  std::vector<double> weights;
  std::vector<float> energies_mev{};  // only from a PhotonList
};

// Throws InputError if no photon came from near there.
void check_in_field(const PhotonOrigin& list, const SkyPosition& position);

// Warns if any photons are outside the model's START to FINISH.
void warn_if_outside_span(const PhotonList& list, const TimingModel& model);

// The model needs a spin. If it has no position, the list's own is used. Throws InputError.
Folded fold(const PhotonList& list, const TimingModel& model);
Folded fold_arrivals(const std::vector<Mjd>& arrivals, std::vector<double> weights,
                     const TimingModel& model);

}  // namespace spinseek
