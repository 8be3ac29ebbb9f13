// Seeded photons, with or without a pulsar.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/photons/simulation.h"
#include "app/request/photon_input.h"

namespace spinseek::api {

struct SimulateRequest {
  u64 seed = Simulation{}.seed;
  u64 photons = Simulation{}.photons;
  Mjd start = Simulation{}.start;
  double days = Simulation{}.span_days;
  double ra = Simulation{}.position.ra_degrees;
  double dec = Simulation{}.position.dec_degrees;
  // These mean the same as in a Simulation.
  double source_fraction = Simulation{}.source_fraction;
  double visible_fraction = Simulation{}.visible_fraction;

  bool no_pulsar = false;
  double f0 = 29.946923;
  double f1 = -1e-14;
  std::optional<Mjd> epoch;        // default: the middle day
  std::optional<double> pb;        // days
  std::optional<double> a1;        // light-seconds
  std::optional<Mjd> tasc;         // default: the epoch
  std::string profile = "narrow";  // or sinusoid, double
  double pulsed_fraction = 0.8;

  std::optional<std::filesystem::path> out;  // a FITS file; the par file goes beside it

  void check() const;
};

struct Simulated {
  TimingModel pulsar;              // It is set even if it was left out of the photons.
  std::string par;                 // its par file
  std::optional<Photons> photons;  // unless they went to `out`
};

Simulated simulate(const SimulateRequest& request, Observer& observer);

std::string truth_json(const SimulateRequest& request, const TimingModel& model);

// Throws InputError, naming the field.
Profile profile_named(const char* field, const std::string& name);

}  // namespace spinseek::api
