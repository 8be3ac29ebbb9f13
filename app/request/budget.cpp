#include "app/request/budget.h"

#include <cmath>

#include "base/log.h"

namespace spinseek {
namespace {

bool misses(double budget, double seconds) { return std::abs(seconds / budget - 1) > 0.25; }

}  // namespace

void check_planned_time(double budget, double spent, double planned) {
  const double seconds = spent + planned;
  if (!misses(budget, seconds)) return;
  if (seconds > budget) {
    log::warning(
        "`budget`: this takes about {:.3g} s, of which starting and planning took {:.2g} s; "
        "no quicker search is of use, or the other settings allow none",
        seconds, spent);
  } else {
    log::warning(
        "`budget`: this takes only about {:.3g} s; a longer search would find no fainter "
        "pulsar, or the other settings allow none",
        seconds);
  }
}

void check_time_taken(double budget, double planned, double taken) {
  if (misses(budget, planned) || !misses(budget, taken)) return;
  log::warning(
      "`budget`: the search took {:.3g} s, and not the {:.3g} s that was planned; {}", taken,
      planned,
      taken > planned
          ? "a bright source, its last fit or other work on this machine may have slowed it"
          : "the machine was slower while it was timed, so it could go deeper");
}

}  // namespace spinseek
