// Times of arrival of the pulse, for a known solution.
#pragma once

#include <optional>
#include <string>

#include "app/fit/pulse_template.h"
#include "app/request/photon_input.h"
#include "app/timing/timing_model.h"

namespace spinseek::api {

struct ToasRequest {
  PhotonInput photons;
  std::filesystem::path par;
  std::optional<std::filesystem::path> out{};             // a tim file
  std::optional<u64> count{};                             // default: as many as are clear
  std::optional<std::filesystem::path> pulse_template{};  // default: fitted to the photons
  std::optional<std::filesystem::path> save_template{};
};

// A TOA is the time at which phase 0 of the template arrives.
struct Toa {
  Mjd time;  // UTC at the geocentre, or else TDB at the barycentre
  double sigma_seconds = 0;
  double residual_seconds = 0;  // against the solution
  double log_likelihood = 0;
  std::size_t photons = 0;
};

struct Toas {
  std::vector<Toa> toas;
  bool at_geocentre = true;  // false for barycentred photons of no known position
  PulseTemplate pulse{};
  double chi_square = 0;  // it sums the residuals about their mean
  std::string tim{};
};

Toas toas(const ToasRequest& request, Observer& observer);

}  // namespace spinseek::api
