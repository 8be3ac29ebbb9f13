#include "app/request/target_orbit.h"

#include <cmath>

#include "app/plan/template_space.h"
#include "base/error.h"
#include "base/log.h"

namespace spinseek {
namespace {

constexpr Range kAnyAngle{0, 360};

Range seconds_of(const DateRange& dates, Mjd epoch) {
  return {dates.first - epoch, dates.last - epoch};
}

// All the products of a number from each.
Range product_of(Range positive, Range any) {
  return hull(any.times(positive.low), any.times(positive.high));
}

Range sines_of(Range degrees) {
  const auto sine = [](double angle) {
    return Range{std::sin(angle * kRadiansPerDegree), std::sin(angle * kRadiansPerDegree)};
  };
  Range all = hull(sine(degrees.low), sine(degrees.high));
  for (int quarter = -12; quarter <= 12; ++quarter) {
    if (degrees.holds(90 * quarter)) all = hull(all, sine(90 * quarter));
  }
  return all;
}

double periastron_degrees(const Orbit& orbit) {
  return (orbit.model == OrbitModel::ell1 ? std::atan2(orbit.eps1, orbit.eps2)
                                          : orbit.omega_radians) /
         kRadiansPerDegree;
}

// The periastron follows the node by its angle, so any two of the three give the third.
Range periastra_of(const BoxRequest& asked, const std::optional<Orbit>& known, const Box& box,
                   Mjd epoch) {
  if (asked.om) return asked.om->width() < 360 ? *asked.om : kAnyAngle;
  if (asked.t0 && asked.tasc) {
    const Range t0 = seconds_of(*asked.t0, epoch);
    const Range orbits = product_of(box[kFb], {t0.low - box[kTasc].high, t0.high - box[kTasc].low});
    const double low = orbits.low - std::floor(orbits.low);
    return orbits.width() < 1 ? Range{low, low + orbits.width()}.times(360) : kAnyAngle;
  }
  if (!known || known->ellipticity() == 0) return kAnyAngle;
  return {periastron_degrees(*known), periastron_degrees(*known)};
}

void put_ellipse(const BoxRequest& asked, const std::optional<Orbit>& known, Target& target) {
  SearchRequest& request = target.request;
  Box& box = request.box;
  const double own = known ? known->ellipticity() : 0;
  if (!asked.ecc && own > kLargestEccentricity) {
    throw InputError(
        "{}: its orbit has an eccentricity of {:.3g}; a search can change an orbit's terms only up "
        "to {}, so leave out the flags for its orbit",
        asked.par.value_or("").string(), own, kLargestEccentricity);
  }
  const Range eccentricity = asked.ecc.value_or(Range{own, own});
  if (eccentricity.high == 0 && asked.om) throw InputError("`om`: it needs an `ecc` over 0");
  const Range degrees = periastra_of(asked, known, box, target.epoch);
  if (asked.t0 && !asked.tasc) {
    const Range t0 = seconds_of(*asked.t0, target.epoch);
    const Range lead = product_of({1 / box[kFb].high, 1 / box[kFb].low}, degrees.times(1.0 / 360));
    box[kTasc] = {t0.low - lead.high, t0.high - lead.low};
  }
  if (eccentricity.high == 0) return;
  box[kEps1] = product_of(eccentricity, sines_of(degrees));
  box[kEps2] = product_of(eccentricity, sines_of({degrees.low + 90, degrees.high + 90}));
  request.periastron_degrees = degrees;
  request.eccentricity = eccentricity;
}

void put_circle(const BoxRequest& asked, Mjd middle, Target& target) {
  Box& box = target.request.box;
  const bool is_known = target.known.orbit.has_value();
  const std::optional<double> mass = asked.max_companion_mass;
  if (!is_known && (!asked.pb || (!asked.a1 && !mass))) {
    throw InputError("an orbit needs `pb`, and `a1` or `max_companion_mass`");
  }
  if (asked.pb) {
    const Range days = *asked.pb;
    box[kFb] = {1 / (days.high * kSecondsPerDay), 1 / (days.low * kSecondsPerDay)};
  }
  if (asked.a1) {
    box[kA1] = *asked.a1;
  } else if (!is_known) {
    box[kA1] = {0, largest_axis(mass.value(), box[kFb].low)};
  }
  if (asked.tasc) {
    box[kTasc] = seconds_of(*asked.tasc, target.epoch);
  } else if (!is_known) {
    const double node = middle - target.epoch;
    box[kTasc] = {node - 0.5 / box[kFb].low, node + 0.5 / box[kFb].low};
  }
}

}  // namespace

void put_orbit(const BoxRequest& asked, Mjd middle, Target& target) {
  SearchRequest& request = target.request;
  Box& box = request.box;
  std::optional<Orbit>& known = target.known.orbit;
  request.eccentricity = asked.ecc;
  if (asked.bank) {
    request.bank_file = std::make_shared<BankFile>(*asked.bank, target.epoch);
    request.bank_file->put_hull(box);
    known.reset();
    return;
  }
  const bool is_isolated = asked.a1 && asked.a1->high == 0;
  const bool changes_circle = asked.pb || asked.a1 || asked.tasc || asked.max_companion_mass;
  const char* ellipse_flag = asked.ecc && asked.ecc->high > 0 ? "ecc"
                             : asked.om                       ? "om"
                             : asked.t0                       ? "t0"
                                                              : nullptr;
  if (is_isolated || (!known && !changes_circle)) {
    if (ellipse_flag != nullptr) throw InputError("`{}`: it needs an orbit", ellipse_flag);
    request.max_companion_solar_masses.reset();
    known.reset();
    return;
  }
  if (known) {
    Parameters at{};
    BankOrbit{known->period_days(), known->a1_light_seconds, known->ascending_node()}.put(
        at, target.epoch);
    for (const Parameter i : {kA1, kFb, kTasc}) box[i] = {at[i], at[i]};
    const bool rounds_it = asked.ecc && known->ellipticity() > 0;
    if (!changes_circle && ellipse_flag == nullptr && !rounds_it) return;
    if (known->frequency.size() > 1 || !known->phase_waves.terms.empty()) {
      log::warning(
          "the box changes the par file's orbit, so its period is searched as a steady one");
    }
  }
  put_circle(asked, middle, target);
  put_ellipse(asked, known, target);
  known.reset();
}

}  // namespace spinseek
