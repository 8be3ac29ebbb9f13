// The part of simulated pulsars that a search finds, against their pulsed fraction.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/request/box_request.h"
#include "app/run/observer.h"
#include "app/run/run_options.h"

namespace spinseek::api {

struct InjectRequest {
  std::vector<std::string> profiles{"narrow", "sinusoid", "double"};
  // Pulsed fractions, in units of the sensitivity that the plan states. 0 is noise.
  std::vector<double> levels{0.5, 0.7, 0.85, 1};
  std::optional<std::vector<double>> pulsed_fractions;  // themselves, in place of those
  int runs = 20;                                        // for each profile and fraction
  u64 seed = 1;                                         // of the first run

  // As in a SimulateRequest.
  int photons = 4000;
  double days = 2000;
  double source_fraction = 0.6;
  double visible_fraction = 0.4;

  BoxRequest box;
  RunOptions run;

  void check() const;
};

// The runs of one profile at one pulsed fraction.
struct Injections {
  std::string profile;  // or "noise"
  double pulsed_fraction = 0;
  double stated_sensitivity = 0;
  int runs = 0;
  int found = 0;
  int right_spin = 0;
  int false_alarms = 0;  // runs that had any
  double least_log10_false_alarm = 0;
  Seconds cpu_seconds = 0;  // for each run
};

std::vector<Injections> inject(const InjectRequest& request, Observer& observer);

}  // namespace spinseek::api
