#include "app/request/target.h"

#include <bit>
#include <cmath>
#include <utility>
#include "app/fit/fit_terms.h"
#include "app/fit/unit_photons.h"
#include "app/photons/weights/lat_psf.h"
#include "app/plan/prior_cells.h"
#include "app/plan/unsteadiness.h"
#include "app/report/coverage.h"
#include "app/request/box_priors.h"
#include "app/request/target_orbit.h"
#include "app/timing/par_file.h"
#include "app/timing/unsteady_terms.h"
#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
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

// Bands narrow it further, each for its own frequencies.
void keep_old_enough(SearchRequest& request) {
  const SearchPriors& priors = request.priors;
  if (priors.least_age_years == 0) return;
  Range& f0 = request.box[kF0];
  Range& f1 = request.box[kF1];
  if (f1.high < priors.steepest_f1(f0.high)) {
    throw InputError("`min_age`: it allows an f1 only down to {:.3g} Hz/s, and so none of `f1`",
                     priors.steepest_f1(f0.high));
  }
  f1.low = std::max(f1.low, priors.steepest_f1(f0.high));
  f0.low = std::clamp(f1.high / priors.steepest_f1(1), f0.low, f0.high);
}

// All but the orbit.
SearchRequest request_of(const BoxRequest& asked, Mjd epoch) {
  SearchRequest request;
  request.box[kF0] = asked.f0.value_or(kPulsarSpins);
  request.box[kF1] = asked.f1.value_or(asked.has_regions() ? kPulsarSpinDowns : Range{});
  request.f2 = asked.f2;
  request.box[kF2] = asked.f2.value_or(Range{});
  request.braking_index = asked.braking_index;
  request.steady = asked.steady;
  request.priors = priors_of(asked, epoch);
  const double radius =
      asked.sky_radius.value_or(request.priors.ellipse.major) / 3600 * kRadiansPerDegree;
  if (radius > 0) request.box[kEast] = request.box[kNorth] = {-radius, radius};
  request.harmonics = asked.distinct_harmonics();
  request.max_companion_solar_masses = asked.max_companion_mass;
  request.max_photons = asked.max_photons.value_or(request.max_photons);
  request.followed = static_cast<u32>(asked.follow_up);
  request.lowest_hertz = asked.veto_below;
  keep_old_enough(request);
  return request;
}

void put_likely_f1(const BoxRequest& asked, const PhotonList& list, Target& target) {
  // Below this |f1| T², no spin-down moves a phase by over a hundredth of a turn.
  constexpr double kUnseenTurns = 0.1;
  if (asked.f1 || asked.has_regions()) return;
  Box& box = target.request.box;
  const double steepest = std::max(steepest_of_pulsars(box[kF0]), -asked.largest_f1());
  if (-steepest * std::pow(list.last() - list.first(), 2) < kUnseenTurns) return;
  box[kF1] = {steepest, 0};
  target.has_likely_f1 = true;
  log::info("searching the spin-downs that pulsars have, from {:.3g} Hz/s to 0; `f1` narrows that",
            steepest);
}

void put_likely_sky(const BoxRequest& asked, const TimingModel& known, const PhotonList& list,
                    const LeftOut& left_out, Target& target) {
  const bool is_stated =
      asked.sky_radius || asked.sky_ellipse || asked.source || (asked.par && known.position);
  if (is_stated || !list.is_lat || !list.needs_position()) return;
  const double arcseconds = left_out.sky_radius.value_or(
      std::ceil(lat_error_arcseconds(sum_of_squares(weights_of(list)))));
  const double radius = arcseconds / 3600 * kRadiansPerDegree;
  target.request.box[kEast] = target.request.box[kNorth] = {-radius, radius};
  target.likely_sky_radius = arcseconds;
  log::info(
      "searching the LAT's error circle, of {} arcseconds; if the position is better known, "
      "`sky_radius` goes deeper",
      arcseconds);
}

// The most that the unsteady terms move any of some thousand photons.
double largest_shift(const TimingModel& known, const PhotonList& list) {
  const TimingModel steady = without_unsteady_terms(known);
  double seconds = 0;
  for (std::size_t j = 0; j < list.photons.size(); j += list.photons.size() / 1000 + 1) {
    const Mjd time = list.photons[j].detection.time;
    seconds = std::max(seconds, std::abs(steady_emission(known, time) - steady.emission(time)));
  }
  return seconds;
}

// Moved photons blur any other pulsar, so a limit is then only for the par file's.
void announce_terms(const BoxRequest& asked, const PhotonList& list, Target& target) {
  constexpr double kHarmlessTurns = 0.01;
  const TimingModel& known = target.known;
  const Box& box = target.request.box;
  const std::string name = asked.par.value_or("").string();
  const std::string terms = listed(unsteady_terms(known));
  const double shift = with_file_name(name, [&] { return largest_shift(known, list); });
  if (shift * box[kF0].high > kHarmlessTurns) {
    target.request.limit_only({known.spin[0] * (1 - kSameSpin), known.spin[0] * (1 + kSameSpin)});
  }
  log::info("{}: applying its {}{}", name, terms,
            target.request.limit_spins ? "; to search for other pulsars, leave them out" : "");
  if (!box[kF0].holds(known.spin[0]) || !box[kF1].holds(known.spin[1])) {
    log::warning(
        "{}: at MJD {} it has F0 = {:.12g} and F1 = {:.6g}{}, which `f0` and `f1` do not hold",
        name, format_mjd(known.epoch), known.spin[0], known.spin[1],
        known.glitches.empty() ? "" : " without the glitches' steps");
  }
}

// A search finds F0 and F1 for itself. If the par file's pulsar is in the box, it is searched
// with its other terms.
void take_spin_terms(const BoxRequest& asked, const PhotonList& list, bool apply, Target& target) {
  TimingModel& known = target.known;
  known.zero_phase_arrival.reset();
  known.radio_reference.reset();
  std::vector<double> turns = std::exchange(known.spin, {});
  turns.insert(turns.begin(), 0);
  add_turns(known, std::exchange(known.epoch, target.epoch), turns);
  if (!known.spin.empty()) known.spin.resize(std::max<std::size_t>(known.spin.size(), 2));
  if ((asked.f2 || asked.braking_index) && known.spin.size() > 2) known.spin[2] = 0;

  const std::vector<std::string> terms = unsteady_terms(known);
  const Range spins = target.request.box[kF0];
  const bool in_box =
      !known.spin.empty() &&
      Range{spins.low * (1 - kSameSpin), spins.high * (1 + kSameSpin)}.holds(known.spin[0]);
  if (apply && in_box && !terms.empty()) return announce_terms(asked, list, target);

  const std::string name = asked.par.value_or("").string();
  if (in_box && !terms.empty()) {
    log::warning("{}: this does not apply its {}, so no upper limit holds for its pulsar", name,
                 listed(terms));
  } else if (!terms.empty()) {
    log::info("{}: it has no spin within `f0`, so this does not apply its {}", name, listed(terms));
  }
  known = without_unsteady_terms(std::move(known));
  if (!known.orbit) known.start = known.finish = std::nullopt;
  // The file's other lines alone would make no par file.
  if (known.position || !known.source || !in_box) known.spin.clear();
}

}  // namespace

TimingModel known_before(const BoxRequest& asked) {
  TimingModel known = asked.par ? read_par(*asked.par) : TimingModel{};
  known.position = position_from(asked, known.position);
  if (const std::optional<NamedSource> source = named_source(asked)) {
    if (known.position) log::warning("`source`: its position takes the place of that in `par`");
    known.position = source->position;
  }
  return known;
}

Target target_of(const BoxRequest& given, const TimingModel& known, const PhotonList& list,
                 const LeftOut& left_out, UnsteadyTerms unsteady) {
  const BoxRequest asked = with_ranges(given);
  const Mjd middle = list.first() + (list.last() - list.first()) / 2;
  const Mjd epoch = asked.epoch.value_or(Mjd{middle.day, 0});
  Target target{known, epoch, request_of(asked, epoch)};
  if (left_out.is_likely) put_likely_f1(asked, list, target);
  take_spin_terms(asked, list, unsteady == UnsteadyTerms::applied, target);
  std::optional<SkyPosition>& position = target.known.position;
  if (!position)
    position = position_from(asked, list.corrected_for ? list.corrected_for : list.centre);
  const Box& box = target.request.box;
  if (!position && (list.needs_position() || !box[kEast].fixed() || asked.ra || asked.dec)) {
    throw InputError("{}: it names no position; give `ra` and `dec`, or `par`", list.name);
  }
  if (position) check_in_field(list, *position);
  if (position && left_out.is_likely) put_likely_sky(asked, known, list, left_out, target);
  if (position && target.known.name.empty()) target.known.name = name_at(*position);

  put_orbit(asked, middle, target);
  target.request.spin_is_timed =
      box[kF0].fixed() || box[kF1].fixed() || !unsteady_terms(target.known).empty();
  const Range f2 = f2_of(target.request, box[kF0], box[kF1], list.last() - list.first());
  if (asked.braking_index &&
      std::max(-f2.low, f2.high) * target.request.harmonics.back() > kWidestF2) {
    throw InputError("`braking_index`: with this `f0` and `f1`, it takes F2 beyond {:.1g} Hz/s^2",
                     kWidestF2 / target.request.harmonics.back());
  }
  const double speed = kRadiansPerTurn * box[kA1].high * box[kFb].high;
  if (speed > kFastestOrbit && !asked.bank && !target.request.max_companion_solar_masses) {
    throw InputError("`a1`: at that period the pulsar would move at {:.2g} of the speed of light",
                     speed);
  }
  target.request.limit_only(
      {target.request.lowest_hertz / target.request.harmonics.front(), box[kF0].high});
  if (box[kF0].low < target.request.lowest_hertz && box[kF0].high >= target.request.lowest_hertz) {
    log::warning("signals under {} Hz are not searched; see `veto_below`",
                 target.request.lowest_hertz);
  }
  if (const std::string priors = format_priors(target.request.priors); !priors.empty()) {
    log::info("priors: {}", priors);
  }
  return target;
}

}  // namespace spinseek
