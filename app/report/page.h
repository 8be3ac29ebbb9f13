// report.html, of a search or a fold.
#pragma once

#include <string>
#include <vector>

#include "app/fit/properties.h"
#include "app/photons/photon_list.h"
#include "app/plan/population.h"
#include "app/verdict/outcome.h"

namespace spinseek {

// What the page shows of one candidate.
struct PageSection {
  std::string heading;
  std::string note;
  std::string figures;  // HTML; all else is plain text
  std::string par;
  std::vector<std::string> warnings{};
  std::optional<PulsarProperties> properties{};
};

// Whatever is not known is empty.
struct Provenance {
  std::vector<std::string> files{};
  std::string weighting{};
  std::string timing{};
  std::string command{};
  const PhotonList* photons = nullptr;  // as they were read; work units lack their energies
  double energy_flux = 0;               // the source's, from a catalogue, in erg/cm²/s
  Population population{};              // that chose the regions
};

std::string search_page(const Outcome& outcome, const std::vector<PageSection>& sections,
                        const Provenance& provenance);

// The verdict counts e^log_trials trials.
std::string fold_page(const TimingModel& model, const Folded& folded, double log_trials);

}  // namespace spinseek
