#include "app/request/box_request.h"

#include <cmath>
#include <set>
#include "app/request/box_priors.h"
#include "app/statistics/distributions.h"
#include "base/checks.h"
#include "base/log.h"
#include "kernels/backend/workload.h"

namespace spinseek {
namespace {

int with_spread(const auto&... priors) { return ((priors && priors->sigma > 0 ? 1 : 0) + ...); }

constexpr Range kSpins{1e-6, 2e4};
constexpr double kLargestSignalSpinDown = 7e-9;
constexpr double kLargestF2 = 1e-17;
constexpr Range kBrakingIndices{-1e6, 1e6};
constexpr double kLargestSkyRadiusDegrees = 5;
constexpr Range kProbabilities{0.1, 0.999999};

void check_harmonics(const BoxRequest& box) {
  if (box.harmonics.empty()) throw InputError("`harmonics`: name at least one, as in 1,2");
  for (const u32 harmonic : box.harmonics)
    check_between("harmonics", harmonic, 1, SS_MAX_HARMONICS);
}

void check_spin(const BoxRequest& box) {
  if (box.f0) {
    check_range("f0", *box.f0, {0, kSpins.high});
    if (box.f0->high < kSpins.low) throw InputError("`f0`: it must reach above 0");
    if (box.has_regions() && box.f0->fixed()) throw InputError("`f0`: regions need a range of it");
  }
  const double largest = box.largest_f1();
  if (box.f1) check_range("f1", *box.f1, {-largest, largest});
  const double largest_f2 = std::min(kLargestF2, kWidestF2 / box.distinct_harmonics().back());
  if (box.f2) check_range("f2", *box.f2, {-largest_f2, largest_f2});
  if (box.braking_index) check_range("braking_index", *box.braking_index, kBrakingIndices);
  if (box.braking_index && box.f2) throw InputError("`braking_index`: it takes the place of `f2`");
  check_between("veto_below", box.veto_below, 0, kSpins.high);
}

void check_sky(const BoxRequest& box) {
  if (box.ra) check_ra(*box.ra);
  if (box.dec) check_dec(*box.dec);
  if (!Range{0, 3600 * kLargestSkyRadiusDegrees}.holds(box.sky_radius.value_or(0))) {
    throw InputError("`sky_radius`: it must be from 0 to {} degrees", kLargestSkyRadiusDegrees);
  }
  if (box.sky_ellipse) check_ellipse("sky_ellipse", *box.sky_ellipse);
  if (box.sky_ellipse && box.sky_radius)
    throw InputError("`sky_ellipse`: it takes the place of `sky_radius`");
  if (box.sky_confidence && !(box.sky_ellipse && kProbabilities.holds(*box.sky_confidence))) {
    throw InputError("`sky_ellipse`: its confidence must be from 10% to 99.9999%");
  }
  if (box.source && !box.catalogue) throw InputError("`source`: it needs a `catalogue`");
  if (box.source && (box.ra || box.dec))
    throw InputError("`source`: it takes the place of `ra` and `dec`");
}

void check_priors(const BoxRequest& box) {
  check_harmonics(box);
  check_sky(box);
  if (box.coverage && !kProbabilities.holds(*box.coverage)) {
    throw InputError("`coverage`: it must be from 10% to 99.9999%");
  }
  if (box.min_age && !Range{1, 1e13}.holds(*box.min_age)) {
    throw InputError("`min_age`: it must be from 1 year to 10,000 Gyr");
  }
}

void check_orbit(const BoxRequest& box) {
  if (box.max_companion_mass) check_positive("max_companion_mass", *box.max_companion_mass);
  if (box.bank && (box.pb || box.a1 || box.tasc || box.max_companion_mass)) {
    throw InputError("`bank`: it takes the place of `pb`, `a1`, `tasc` and `max_companion_mass`");
  }
  if (box.bank && (box.om || box.t0 || (box.ecc && box.ecc->high > 0)))
    throw InputError("`bank`: its orbits are circles, so `ecc`, `om` and `t0` do not apply");
  if (box.om) check_range("om", *box.om, {-720, 720});
  if (box.om && box.t0 && box.tasc)
    throw InputError("`t0`: any two of `t0`, `om` and `tasc` give the third, so leave one out");
  if (box.pb) check_range("pb", *box.pb, {kShortestPeriodDays, kLongestPeriodDays});
  if (box.a1) check_range("a1", *box.a1, {0, kLargestAxisLightSeconds});
  if (box.ecc) check_range("ecc", *box.ecc, {0, kLargestEccentricity});
  for (const auto& [name, dates] : {std::pair("tasc", box.tasc), {"t0", box.t0}}) {
    if (!dates || dates->first <= dates->last) continue;
    throw InputError("`{}`: the range {}:{} is empty; the lower end comes first", name,
                     format_mjd(dates->first), format_mjd(dates->last));
  }
}

void check_fineness(const BoxRequest& box) {
  check_depth(box.depth);
  if (box.max_photons && *box.max_photons < 2)
    throw InputError("`max_photons`: it must be at least 2");
  check_between("follow_up", box.follow_up, 0, 1024);
}

}  // namespace

int Gaussians::in_orbit() const { return with_spread(a1, pb, tasc); }
int Gaussians::outside_orbit() const { return with_spread(f0, f1, f2, braking_index, ecc, om, t0); }

double share_within(double sigmas, int dimensions) {
  return 1 - chi_square_tail(sigmas * sigmas, dimensions);
}

double sigmas_holding(double share, int dimensions) {
  constexpr double kMargin = 5e-12;  // so that the share of exactly 1σ rounds one way everywhere
  return std::ceil(1000 * (std::sqrt(chi_square_level(1 - share, dimensions)) + kMargin)) / 1000;
}

void BoxRequest::check() const {
  check_priors(*this);
  const log::Scope quiet([](log::Severity, std::string_view) {});  // target_of() will warn
  const BoxRequest ranged = with_ranges(*this);
  check_spin(ranged);
  check_orbit(ranged);
  check_fineness(*this);
}

double BoxRequest::largest_f1() const {
  return kLargestSignalSpinDown / distinct_harmonics().back();
}

std::vector<u32> BoxRequest::distinct_harmonics() const {
  const std::set<u32> distinct(harmonics.begin(), harmonics.end());
  return {distinct.begin(), distinct.end()};
}

void check_ra(double ra) { check_between("ra", ra, 0, 360); }
void check_dec(double dec) { check_between("dec", dec, -90, 90); }

void check_ellipse(const char* field, const SkyEllipse& ellipse) {
  if (!Range{1e-6, 3600 * kLargestSkyRadiusDegrees}.holds(ellipse.major)) {
    throw InputError(
        "`{}`: the major semi-axis to search, {:.4g} arcseconds, must be over 0 and at most {} "
        "degrees",
        field, ellipse.major, kLargestSkyRadiusDegrees);
  }
  if (!Range{ellipse.major / 1000, ellipse.major}.holds(ellipse.minor)) {
    throw InputError(
        "`{}`: the minor semi-axis comes second, and must be from 1/1000 of the major to all of it",
        field);
  }
  if (!Range{-360, 360}.holds(ellipse.angle))
    throw InputError("`{}`: the ellipse's angle must be from -360 to 360 degrees", field);
}

}  // namespace spinseek
