// Cuts a search into regions of spin and spin-down, each of which is then planned as a box.
#pragma once

#include "app/folder/regions_file.h"
#include "app/request/machine.h"
#include "app/request/source.h"

namespace spinseek {

// The prior: the request's own table of pulsars, or the LAT's. Throws InputError.
Population population_of(const BoxRequest& box);

// The regions, the likeliest first, with their shares of the budget.
std::vector<Region> choose_regions(const PlanRequest& request, const Source& source,
                                   const Population& population, const Machine& machine);

// Narrows a request, and its box in the planner's terms, to one of these regions. The budget stays.
void narrow_to_region(const RegionsFile& regions, std::size_t index, PlanRequest& request,
                      Target& target);

}  // namespace spinseek
