#include "app/request/box_priors.h"

#include <cmath>

#include "app/photons/catalogue.h"
#include "base/checks.h"
#include "base/log.h"

namespace spinseek {
namespace {

constexpr double kDefaultCoverage = 0.99;
constexpr double kLatConfidence = 0.95;

bool has_gaussian_sky(const BoxRequest& box) {
  if (box.sky_ellipse) return box.sky_confidence.has_value();
  return box.source && !box.sky_radius;
}

int independent_priors(const BoxRequest& box) {
  return (has_gaussian_sky(box) ? 1 : 0) + std::min(box.gaussians.in_orbit(), 1) +
         box.gaussians.outside_orbit();
}

// How far out one of the independent priors is searched.
double sigmas_searched(const BoxRequest& box, int dimensions) {
  const double share =
      std::pow(box.coverage.value_or(kDefaultCoverage), 1.0 / std::max(independent_priors(box), 1));
  return sigmas_holding(share, dimensions);
}

void check_sigma(const char* field, double sigma) {
  if (!(sigma >= 0) || !std::isfinite(sigma)) {
    throw InputError("`{}`: its sigma, {}, is not a number from 0 up", field, sigma);
  }
}

void fill_range(const char* field, std::optional<Range>& range,
                const std::optional<Gaussian>& prior, double sigmas,
                std::optional<double> least = {}) {
  if (!prior || range) return;
  check_sigma(field, prior->sigma);
  range = {prior->value - sigmas * prior->sigma, prior->value + sigmas * prior->sigma};
  if (!least || range->low >= *least) return;
  if (prior->value < *least) throw InputError("`{}`: {} is under {}", field, prior->value, *least);
  log::warning("`{}`: {} sigma below {} is under {}, so the range starts there", field, sigmas,
               prior->value, *least);
  range->low = *least;
}

void fill_dates(const char* field, std::optional<DateRange>& range,
                const std::optional<DateGaussian>& prior, double sigmas) {
  if (!prior || range) return;
  check_sigma(field, prior->sigma);
  check_between(field, prior->sigma, 0, kLongestPeriodDays);
  const double seconds = sigmas * prior->sigma * kSecondsPerDay;
  range = {prior->value - seconds, prior->value + seconds};
}

Range f1_by_age(const BoxRequest& box, double top_hertz) {
  const double steepest =
      SearchPriors{.least_age_years = box.min_age.value_or(0)}.steepest_f1(top_hertz);
  if (steepest >= -box.largest_f1()) return {steepest, 0};
  log::warning("`min_age`: it allows an f1 of {:.3g} Hz/s, but a search reaches only {:.3g}",
               steepest, -box.largest_f1());
  return {-box.largest_f1(), 0};
}

void widen_to_coverage(const BoxRequest& box, double confidence, SearchPriors& priors) {
  const double sigmas = sigmas_searched(box, 2);
  const double factor = sigmas / sigmas_holding(confidence, 2);
  priors.ellipse.major *= factor;
  priors.ellipse.minor *= factor;
  // Rounded down, and so the same on every machine.
  priors.sky_coverage = std::floor(1e8 * share_within(sigmas, 2)) / 1e8;
}

void put_sky(const BoxRequest& box, SearchPriors& priors) {
  const std::optional<NamedSource> source = named_source(box);
  if (source) priors.source = source->name;
  if (box.sky_ellipse) {
    priors.ellipse = *box.sky_ellipse;
    if (box.sky_confidence) widen_to_coverage(box, *box.sky_confidence, priors);
  } else if (source && !box.sky_radius) {
    if (!source->has_ellipse()) {
      throw InputError(
          "`source`: {} {}; give `sky_radius` or `sky_ellipse` for where the pulsar may be",
          source->name,
          source->is_extended ? "is extended, and has no error ellipse"
                              : "has no error ellipse in this catalogue");
    }
    const auto [minor, major] = std::minmax(source->minor_degrees, source->major_degrees);
    const double turn = source->minor_degrees > source->major_degrees ? 90 : 0;
    priors.ellipse = {3600 * major, 3600 * minor, source->angle_degrees + turn};
    widen_to_coverage(box, kLatConfidence, priors);
  }
  if (priors.ellipse.major > 0) check_ellipse(source ? "source" : "sky_ellipse", priors.ellipse);
}

OrbitEllipsoid orbits_of(const BoxRequest& box, Mjd epoch) {
  const Gaussians& given = box.gaussians;
  if (given.in_orbit() < 2) return {};  // its range says all
  const double sigmas = sigmas_searched(box, given.in_orbit());
  OrbitEllipsoid orbits;
  const auto put = [&](Parameter i, double value, double sigma) {
    orbits.centre[i - kA1] = value;
    orbits.radii[i - kA1] = sigmas * sigma;
  };
  if (given.a1) put(kA1, given.a1->value, given.a1->sigma);
  if (given.pb) put(kFb, given.pb->value * kSecondsPerDay, given.pb->sigma * kSecondsPerDay);
  if (given.tasc) put(kTasc, given.tasc->value - epoch, given.tasc->sigma * kSecondsPerDay);
  return orbits;
}

}  // namespace

BoxRequest with_ranges(BoxRequest box) {
  const Gaussians& given = box.gaussians;
  const double alone = sigmas_searched(box, 1);
  fill_range("f0", box.f0, given.f0, alone, 0);
  fill_range("f1", box.f1, given.f1, alone);
  fill_range("f2", box.f2, given.f2, alone);
  fill_range("ecc", box.ecc, given.ecc, alone, 0);
  fill_range("braking_index", box.braking_index, given.braking_index, alone);
  fill_range("om", box.om, given.om, alone);
  fill_dates("t0", box.t0, given.t0, alone);

  const double jointly = sigmas_searched(box, std::max(given.in_orbit(), 1));
  fill_range("a1", box.a1, given.a1, jointly, 0);
  fill_range("pb", box.pb, given.pb, jointly, kShortestPeriodDays);
  fill_dates("tasc", box.tasc, given.tasc, jointly);
  if (box.min_age && box.f0 && !box.f1 && !box.has_regions()) box.f1 = f1_by_age(box, box.f0->high);
  return box;
}

std::optional<NamedSource> named_source(const BoxRequest& box) {
  if (!box.source || !box.catalogue) return std::nullopt;
  const std::string path = box.catalogue->string();
  return with_file_name(path, [&] { return find_source(read_named_sources(path), *box.source); });
}

SearchPriors priors_of(const BoxRequest& box, Mjd epoch) {
  SearchPriors priors;
  put_sky(box, priors);
  priors.orbits = orbits_of(box, epoch);
  priors.least_age_years = box.min_age.value_or(0);
  if (independent_priors(box) > 0) {
    priors.coverage = box.coverage.value_or(kDefaultCoverage);
  } else if (box.coverage) {
    log::warning("`coverage`: no prior is a Gaussian, so it has no effect");
  }
  return priors;
}

}  // namespace spinseek
