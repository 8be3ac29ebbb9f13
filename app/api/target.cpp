#include "app/api/target.h"

#include <bit>
#include <cmath>

#include "app/plan/template_space.h"
#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/log.h"

namespace spinseek::api {
namespace {

constexpr double kFastestOrbit = 0.02;  // over the speed of light

// Such as J0030+0451.
std::string name_at(const SkyPosition& position) {
  const auto ra_minutes = static_cast<int>(position.ra_degrees * 4);
  const auto dec_minutes = static_cast<int>(std::abs(position.dec_degrees) * 60);
  return fmt::format("J{:02}{:02}{}{:02}{:02}", ra_minutes / 60, ra_minutes % 60,
                     position.dec_degrees < 0 ? '-' : '+', dec_minutes / 60, dec_minutes % 60);
}

std::optional<SkyPosition> position_from(const BoxRequest& asked,
                                         std::optional<SkyPosition> fallback) {
  if (asked.ra && asked.dec && !fallback) fallback.emplace();
  if (fallback && asked.ra) fallback->ra_degrees = *asked.ra;
  if (fallback && asked.dec) fallback->dec_degrees = *asked.dec;
  return fallback;
}

// All but the orbit.
SearchRequest request_of(const BoxRequest& asked) {
  SearchRequest request;
  request.box[kF0] = asked.f0;
  request.box[kF1] = asked.f1;
  const double radius = asked.sky_radius / 3600 * kRadiansPerDegree;
  if (radius > 0) request.box[kEast] = request.box[kNorth] = {-radius, radius};
  request.harmonics = asked.distinct_harmonics();
  request.max_companion_solar_masses = asked.max_companion_mass;
  request.mismatch = asked.mismatch.value_or(request.mismatch);
  request.oversample = asked.oversample;
  request.band_fraction = asked.band_fraction;
  if (asked.transform_size) request.log2_cells = std::countr_zero(*asked.transform_size);
  request.followed = static_cast<u32>(asked.follow_up);
  request.lowest_hertz = asked.veto_below;
  return request;
}

void put_orbit(const BoxRequest& asked, Mjd middle, Target& target) {
  SearchRequest& request = target.request;
  Box& box = request.box;
  std::optional<Orbit>& known = target.known.orbit;
  if (asked.bank) {
    request.bank_file = std::make_shared<BankFile>(*asked.bank, target.epoch);
    request.bank_file->put_hull(box);
    known.reset();
    return;
  }
  const std::optional<double> mass = request.max_companion_solar_masses;
  if (known) {
    Parameters at{};
    BankOrbit{known->period_days(), known->a1_light_seconds, known->ascending_node()}.put(
        at, target.epoch);
    for (const Parameter i : {kA1, kFb, kTasc}) box[i] = {at[i], at[i]};
  }
  if (!asked.pb && !asked.a1 && !asked.tasc && !mass) return;

  if (asked.pb) {
    const Range days = *asked.pb;
    box[kFb] = {1 / (days.high * kSecondsPerDay), 1 / (days.low * kSecondsPerDay)};
  }
  if (asked.a1) box[kA1] = *asked.a1;
  const bool isolated = asked.a1 && box[kA1].high == 0;
  if (!isolated && !known && (!asked.pb || (!asked.a1 && !mass))) {
    throw InputError("an orbit needs `pb`, and `a1` or `max_companion_mass`");
  }
  if (isolated) {
    box[kFb] = box[kTasc] = {};
    request.max_companion_solar_masses.reset();
  } else {
    if (mass && !asked.a1 && !known) box[kA1] = {0, largest_axis(*mass, box[kFb].low)};
    if (asked.tasc) {
      box[kTasc] = {asked.tasc->first - target.epoch, asked.tasc->last - target.epoch};
    } else if (!known) {
      const double node = middle - target.epoch;
      box[kTasc] = {node - 0.5 / box[kFb].low, node + 0.5 / box[kFb].low};
    }
    if (known && (known->ellipticity() > 0 || known->frequency.size() > 1)) {
      log::warning(
          "the box changes the par file's orbit, so it is searched as a plain circular one");
    }
  }
  known.reset();
}

}  // namespace

TimingModel known_before(const BoxRequest& asked) {
  TimingModel known;
  if (asked.par) {
    TimingModel par = read_par(*asked.par);
    known.name = par.name;
    known.position = par.position;
    known.orbit = std::move(par.orbit);
    if (known.orbit) {
      known.start = par.start;
      known.finish = par.finish;
    }
  }
  known.position = position_from(asked, known.position);
  return known;
}

Target target_of(const BoxRequest& asked, const TimingModel& known, const PhotonList& list) {
  const Mjd middle = list.first() + (list.last() - list.first()) / 2;
  Target target{known,
                asked.epoch.value_or(Mjd{middle.day, 0}),
                request_of(asked),
                {asked.window, asked.max_photons, asked.max_pairs, asked.mismatch, asked.comb,
                 asked.cascade}};

  std::optional<SkyPosition>& position = target.known.position;
  if (!position)
    position = position_from(asked, list.corrected_for ? list.corrected_for : list.centre);
  const Box& box = target.request.box;
  if (!position && (list.needs_position() || !box[kEast].fixed() || asked.ra || asked.dec)) {
    throw InputError("{}: it names no position; give `ra` and `dec`, or `par`", list.name);
  }
  if (position && target.known.name.empty()) target.known.name = name_at(*position);

  put_orbit(asked, middle, target);
  const double speed = kRadiansPerTurn * box[kA1].high * box[kFb].high;
  if (speed > kFastestOrbit && !asked.bank && !target.request.max_companion_solar_masses) {
    throw InputError("`a1`: at that period the pulsar would move at {:.2g} of the speed of light",
                     speed);
  }
  if (box[kF0].low < target.request.lowest_hertz && box[kF0].high >= target.request.lowest_hertz) {
    log::warning("signals under {} Hz are not searched; see `veto_below`",
                 target.request.lowest_hertz);
  }
  return target;
}

}  // namespace spinseek::api
