#include "app/plan/alike.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "kernels/backend/units.h"

namespace spinseek {
namespace {

// A microsecond: far above any rounding, and far below what a search can resolve.
constexpr double kSeconds = 1e-6;
constexpr double kTicks = kSeconds * 0x1p32;
// Of a value that was given, and of one that came through the metric.
constexpr double kGiven = 1e-12;
constexpr double kDerived = 1e-6;

template <class T>
bool near(T a, T b, double relative, double absolute = 0) {
  const auto x = static_cast<double>(a);
  const auto y = static_cast<double>(b);
  return std::abs(x - y) <= absolute + relative * std::max(std::abs(x), std::abs(y));
}

bool range_alike(Range a, Range b) {
  return near(a.low, b.low, kGiven) && near(a.high, b.high, kGiven);
}

bool photon_alike(const Photon& a, const Photon& b) {
  return near(a.arrival, b.arrival, 0, kTicks) && near(a.east, b.east, 0, 2) &&
         near(a.north, b.north, 0, 2) && near(a.toward, b.toward, 0, 2) &&
         near(a.weight, b.weight, 0, 1);
}

bool template_alike(const Template& a, const Template& b) {
  return near(a.a1, b.a1, kDerived, kTicks) && near(a.orbit_frequency, b.orbit_frequency, 1e-9) &&
         std::abs(signed_turns(a.orbit_phase - b.orbit_phase)) < 1e-5 &&
         near(a.east, b.east, kDerived, 2) && near(a.north, b.north, kDerived, 2) &&
         near(a.toward, b.toward, kDerived, 2);
}

bool band_alike(const Band& a, const Band& b) {
  const auto counts = [](const Band& band) {
    return std::tuple(band.centre, band.first_cell, band.end_cell, band.f1_count,
                      band.templates.size());
  };
  if (counts(a) != counts(b) || !near(a.f1_step, b.f1_step, kDerived, 1) ||
      !near(a.f1_first, b.f1_first, kGiven,
            1 + kDerived * std::abs(static_cast<double>(a.f1_step)) * a.f1_count)) {
    return false;
  }
  for (u32 i = 0; i < a.templates.size(); ++i) {
    const std::optional<Template> one = a.templates.find(i);
    const std::optional<Template> other = b.templates.find(i);
    if (one && other ? !template_alike(*one, *other) : one || other) return false;
  }
  return true;
}

}  // namespace

bool counts_alike(double a, double b) { return near(a, b, 1e-3, 0.5); }

bool alike(const SearchInfo& a, const SearchInfo& b) {
  const auto exact = [](const SearchInfo& search) {
    const SearchSummary& summary = search.summary;
    return std::tie(search.unit_count, search.epoch_mjd, search.epoch_in_day, search.harmonics,
                    summary.photons, summary.screened_photons, summary.window_seconds,
                    summary.mismatch);
  };
  constexpr double kDegrees = 1e-10;
  return exact(a) == exact(b) && near(a.ra_degrees, b.ra_degrees, 0, kDegrees) &&
         near(a.dec_degrees, b.dec_degrees, 0, kDegrees) &&
         std::ranges::equal(a.box, b.box, range_alike) &&
         near(a.summary.largest_weight, b.summary.largest_weight, kDerived) &&
         near(a.summary.reach_seconds, b.summary.reach_seconds, 0, kSeconds) &&
         counts_alike(a.summary.trials, b.summary.trials) &&
         counts_alike(a.summary.cells, b.summary.cells);
}

bool photons_alike(const WorkUnit& a, const WorkUnit& b) {
  return std::ranges::equal(a.workload.photons, b.workload.photons, photon_alike) &&
         std::ranges::equal(a.faint_photons, b.faint_photons, photon_alike);
}

bool trials_alike(const WorkUnit& a, const WorkUnit& b) {
  const auto exact = [](const WorkUnit& unit) {
    const Workload& workload = unit.workload;
    return std::tie(unit.number, unit.followed, workload.window, workload.frequency_step,
                    workload.log2_cells, workload.log2_bucket_cells, workload.list_length);
  };
  return exact(a) == exact(b) && std::ranges::equal(a.workload.bands, b.workload.bands, band_alike);
}

}  // namespace spinseek
