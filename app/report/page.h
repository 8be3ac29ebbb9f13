// report.html: one page that needs no script, font or network.
#pragma once

#include <string>
#include <vector>

#include "app/merge/merger.h"
#include "app/photons/photon_list.h"

namespace spinseek {

// What the page shows of one candidate.
struct PageSection {
  std::string heading;
  std::string note;
  std::string figures;  // HTML; all else is plain text
  std::string par;
};

std::string search_page(const std::string& name, const Findings& findings,
                        const std::vector<PageSection>& sections);

std::string fold_page(const TimingModel& model, const Folded& folded);

}  // namespace spinseek
