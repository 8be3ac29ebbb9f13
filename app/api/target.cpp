#include "app/api/target.h"

#include <bit>
#include <cmath>

#include <fmt/ranges.h>
#include <utility>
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
  request.box[kF0] = asked.f0.value_or(kPulsarSpins);
  request.box[kF1] = asked.f1.value_or(asked.has_regions() ? kPulsarSpinDowns : Range{});
  request.f2 = asked.f2;
  if (asked.ecc) request.eccentricity = asked.ecc->high;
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

// A search finds F0 and F1 for itself. If the par file's pulsar is in the box, its F2 goes into the
// box too, and a warning names the terms that cannot.
void take_spin_terms(const BoxRequest& asked, Target& target) {
  const TimingModel par = std::exchange(target.known, {});
  target.known.name = par.name;
  target.known.position = par.position;
  target.known.orbit = par.orbit;
  target.known.start = par.start;
  target.known.finish = par.finish;
  if (par.spin.empty()) return;
  const auto term = [&](std::size_t i) { return i < par.spin.size() ? par.spin[i] : 0; };
  const double since = target.epoch - par.epoch;
  const double hertz = term(0) + since * (term(1) + since * term(2) / 2);
  constexpr double kSlack = 1e-4;  // over any glitch
  const Range spins = target.request.box[kF0];
  if (!Range{spins.low * (1 - kSlack), spins.high * (1 + kSlack)}.holds(hertz)) return;

  if (const double f2 = term(2); f2 != 0 && !asked.f2) {
    const Range usual = target.request.f2_to_free();
    if (!usual.holds(4 * f2)) target.request.f2 = hull(usual, {1.1 * f2, 1.1 * f2});
  }
  std::vector<std::string> names;
  for (std::size_t i = 3; i < par.spin.size(); ++i) {
    if (par.spin[i] != 0) names.push_back(fmt::format("F{}", i));
  }
  if (!par.glitches.empty()) names.emplace_back("glitches");
  if (!par.phase_waves.terms.empty()) names.emplace_back("WAVE terms");
  if (!par.delay_waves.terms.empty()) names.emplace_back("WaveX terms");
  if (!par.phase_table.points.empty()) names.emplace_back("IFUNC terms");
  if (names.empty()) return;
  log::warning(
      "{}: a search does not apply its {}, so this pulsar may be missed, and no upper "
      "limit holds for it; 'fold' applies them",
      asked.par.value_or("").string(), fmt::join(names, ", "));
}

}  // namespace

TimingModel known_before(const BoxRequest& asked) {
  TimingModel known = asked.par ? read_par(*asked.par) : TimingModel{};
  if (!known.orbit) known.start = known.finish = std::nullopt;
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

  take_spin_terms(asked, target);
  std::optional<SkyPosition>& position = target.known.position;
  if (!position)
    position = position_from(asked, list.corrected_for ? list.corrected_for : list.centre);
  const Box& box = target.request.box;
  if (!position && (list.needs_position() || !box[kEast].fixed() || asked.ra || asked.dec)) {
    throw InputError("{}: it names no position; give `ra` and `dec`, or `par`", list.name);
  }
  if (position && target.known.name.empty()) target.known.name = name_at(*position);

  put_orbit(asked, middle, target);
  if (asked.ecc && asked.ecc->high > 0 && box[kA1].high == 0) {
    throw InputError("`ecc`: it needs an orbit");
  }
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
