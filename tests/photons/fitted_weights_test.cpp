// Fitted weights, against the true probabilities of simulated fields.
#include "app/photons/weights/fitted_weights.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "app/photons/weights/field.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

const SkyPosition kSource{.ra_degrees = 359, .dec_degrees = 40};
const SkyPosition kGalacticPole{.ra_degrees = 192.8595, .dec_degrees = 27.1283};

// Photons for each unit of ln E, from 100 MeV to 100 GeV.
struct Spectrum {
  double photons;
  double index;
  double cutoff_mev = 1e9;

  double shape(double mev) const {
    const double area = 1 / (1 + 250 / mev);  // the LAT's falls at low energies
    return area * std::pow(mev, 1 - index) * std::exp(-mev / cutoff_mev);
  }
};

struct Point {
  Offset offset;
  Spectrum spectrum;
};

struct Sky {
  std::vector<Point> points;  // the first is ours
  Spectrum background{30000, 2.4};
  double slope = 0.15;  // of the background, for each degree east
  Offset cone_centre{};
  double cone_degrees = 4;
  SkyPosition source = kSource;
  double ridge = 0;  // what the Galactic plane adds to the background, in a strip 1.6° wide
};

// Not the product's: one King function with γ = 2.3, of about the 68% radii that NASA publishes.
constexpr double kGamma = 2.3;
double sigma_degrees(double mev, int quartile) {
  constexpr std::array kAtGev = {1.8, 0.9, 0.6, 0.4};
  constexpr std::array kFloor = {0.4, 0.11, 0.07, 0.05};
  return std::hypot(kAtGev[quartile] * std::pow(mev / 1000, quartile == 0 ? -0.68 : -0.85),
                    kFloor[quartile]) /
         2.54;
}

SkyPosition position_at(Offset offset, const SkyPosition& source = kSource) {
  const SkyAxes axes = sky_axes(source);
  const double radians = std::max(1e-12, std::sqrt(squared_distance(offset)) * kRadiansPerDegree);
  return position_toward(axes.toward + std::tan(radians) / radians * kRadiansPerDegree *
                                           (offset.x * axes.east + offset.y * axes.north));
}

// Each event's weight is its true probability.
class Observation {
 public:
  Observation(const Sky& sky, std::uint64_t seed) : sky_(sky), random_(seed) {
    for (const Point& point : sky.points) scales_.push_back(scale_of(point.spectrum));
    for (const Point& point : sky.points) draw(point.spectrum, &point);
    draw(sky.background, nullptr);
  }

  std::vector<Event> events;

 private:
  static constexpr int kSteps = 300;
  static double energy_at(double step) { return 100 * std::pow(1000, step / kSteps); }

  static double scale_of(const Spectrum& spectrum) {
    double sum = 0;
    for (int step = 0; step < kSteps; ++step) sum += spectrum.shape(energy_at(step + 0.5));
    return spectrum.photons / sum;
  }

  double uniform() { return std::uniform_real_distribution<double>(0, 1)(random_); }

  Offset scatter(Offset from, double degrees) {
    const double bearing = kRadiansPerTurn * uniform();
    return {from.x + degrees * std::cos(bearing), from.y + degrees * std::sin(bearing)};
  }

  double brightness(Offset place) const {
    const double latitude = 90 - separation_degrees(position_at(place, sky_.source), kGalacticPole);
    return 1 + sky_.slope * (place.x - sky_.cone_centre.x) +
           sky_.ridge / (1 + latitude * latitude / 0.64);
  }

  void draw(const Spectrum& spectrum, const Point* point) {
    std::vector<double> shares(kSteps);
    for (int step = 0; step < kSteps; ++step) shares[step] = spectrum.shape(energy_at(step + 0.5));
    std::discrete_distribution<int> steps(shares.begin(), shares.end());
    const double peak = point != nullptr ? 1 : 2 + sky_.ridge;
    for (int n = 0; n < peak * spectrum.photons; ++n) {
      const double mev = energy_at(steps(random_) + uniform());
      const int quartile = static_cast<int>(4 * uniform());
      const double sigma = sigma_degrees(mev, quartile);
      Offset place;
      if (point != nullptr) {
        place = scatter(
            point->offset,
            sigma * std::sqrt(2 * kGamma * (std::pow(1 - uniform(), 1 / (1 - kGamma)) - 1)));
      } else {
        place = scatter(sky_.cone_centre, sky_.cone_degrees * std::sqrt(uniform()));
        if (peak * uniform() > brightness(place)) continue;
      }
      if (std::sqrt(squared_distance(place, sky_.cone_centre)) > sky_.cone_degrees) continue;
      const SkyPosition seen = position_at(place, sky_.source);
      events.push_back({.time = {},
                        .weight = static_cast<float>(probability(place, mev, sigma)),
                        .energy_mev = static_cast<float>(mev),
                        .ra_degrees = static_cast<float>(seen.ra_degrees),
                        .dec_degrees = static_cast<float>(seen.dec_degrees),
                        .psf_type = static_cast<PsfType>(quartile)});
    }
  }

  double probability(Offset place, double mev, double sigma) const {
    const auto density = [&](std::size_t p) {
      const double u = squared_distance(place, sky_.points[p].offset) / (2 * sigma * sigma);
      return scales_[p] * sky_.points[p].spectrum.shape(mev) * (1 - 1 / kGamma) /
             (kRadiansPerTurn * sigma * sigma) * std::pow(1 + u / kGamma, -kGamma);
    };
    double all = background_scale_ * sky_.background.shape(mev) * brightness(place) /
                 (std::numbers::pi * sky_.cone_degrees * sky_.cone_degrees);
    for (std::size_t p = 0; p < scales_.size(); ++p) all += density(p);
    return density(0) / all;
  }

  Sky sky_;
  std::mt19937_64 random_;
  std::vector<double> scales_;
  double background_scale_ = scale_of(sky_.background);
};

struct Outcome {
  WeightFit fit;
  double share_of_s = 0;
  double calibration = 0;  // Σ w p / Σ w², which is 1 for real probabilities
};

// With weights w and true probabilities p, a pulsar's expected S is in proportion to (Σ w p)² / Σ
// w².
Outcome outcome(const Sky& sky, std::uint64_t seed,
                std::span<const CatalogueSource> catalogue = {}) {
  const std::vector<Event> truth = Observation(sky, seed).events;
  std::vector<Event> events = truth;
  const WeightFit fit = fit_weights(events, sky.source, catalogue);
  REQUIRE(fit.obstacle == "");
  double ww = 0;
  double wp = 0;
  double pp = 0;
  for (std::size_t j = 0; j < events.size(); ++j) {
    ww += events[j].weight * events[j].weight;
    wp += events[j].weight * truth[j].weight;
    pp += truth[j].weight * truth[j].weight;
  }
  return {fit, wp * wp / (ww * pp), wp / ww};
}

const Spectrum kHard{1000, 1.1, 4000};
const Spectrum kSoft{3000, 2.1, 1000};
const Spectrum kBlazar{6000, 2.2};

TEST_CASE(
    "fitted weights keep 95% of S, for hard and soft sources on a slope, beside a neighbour") {
  double least = 1;
  for (std::uint64_t seed = 0; const Spectrum& spectrum : {kHard, kSoft, Spectrum{400, 1.7}}) {
    for (const Offset place : {Offset{0.6, 0.3}, Offset{-1.1, 1.4}}) {
      const Sky sky{{{{}, spectrum}, {place, kBlazar}}};
      const std::vector<CatalogueSource> both = {{position_at({0.02, 0})}, {position_at(place)}};
      for (const std::size_t listed : {0, 2}) {
        const Outcome found = outcome(sky, ++seed, std::span(both).first(listed));
        INFO("seed ", seed);
        CHECK(found.share_of_s > 0.95);
        CHECK(std::abs(found.calibration - 1) < 0.2);
        CHECK(found.fit.catalogued_neighbours == listed / 2);
        CHECK(found.fit.found_neighbours == 1 - listed / 2);
        least = std::min(least, found.share_of_s);
      }
    }
  }
  MESSAGE(fmt::format("at least {:.1f}% of S", 100 * least));
}

TEST_CASE("the cone may be narrow, or centred elsewhere") {
  CHECK(outcome({.points = {{{}, kHard}}, .background = {2000, 2.4}, .cone_degrees = 1}, 1)
            .share_of_s > 0.95);
  CHECK(outcome({.points = {{{}, kSoft}}, .cone_centre = {2, -2.5}}, 2).share_of_s > 0.95);
}

TEST_CASE("the Galactic plane's ridge is not taken for the source") {
  const SkyPosition in_plane{.ra_degrees = 281.2, .dec_degrees = -2.4};
  CHECK(outcome({.points = {{{}, kHard}}, .source = in_plane, .ridge = 3}, 1).share_of_s > 0.95);
}

TEST_CASE("an empty field has no source, and still ranks its photons") {
  std::vector<Event> events = Observation({{{{}, {0, 2}}}}, 1).events;
  const WeightFit fit = fit_weights(events, kSource);
  CHECK(fit.sigmas < 3);
  CHECK(fit.found_neighbours == 0);
  const Event best = std::ranges::max(events, {}, &Event::weight);
  CHECK(best.weight > 0);
  CHECK(separation_degrees(kSource,
                           {.ra_degrees = best.ra_degrees, .dec_degrees = best.dec_degrees}) < 0.3);
}

TEST_CASE("no fit is made of photons that were cut by weight, are too few, or lie to one side") {
  const std::vector<Event> all = Observation({{{{}, kSoft}}}, 1).events;
  const auto obstacle = [](std::vector<Event> events, const SkyPosition& source = kSource) {
    return fit_weights(events, source).obstacle;
  };
  for (const float least : {0.05F, 0.2F}) {
    std::vector<Event> heavy = all;
    std::erase_if(heavy, [least](const Event& event) { return event.weight < least; });
    CHECK(obstacle(heavy).starts_with("its photons have been cut by weight"));
  }
  CHECK(obstacle({all.begin(), all.begin() + 50}).starts_with("it has under 100 photons"));
  CHECK(obstacle(all, position_at({4.5, 0})) == "its photons do not surround the source");
}

TEST_CASE("the PSF has the 68% radii of the LAT's response") {
  // P8R3_SOURCE_V3 at 1,334 MeV, in degrees.
  for (const auto& [flags, degrees] : {std::pair(4U | 2U, 1.51),
                                       {8U, 0.701},
                                       {16U, 0.482},
                                       {32U | 1U, 0.315},
                                       {1U, 0.441},
                                       {2U, 0.905},
                                       {0U, 0.644}}) {
    const Psf psf(1334, psf_type_of(flags));
    CHECK(std::abs(psf.contained(degrees) - 0.68) < 0.05);
    const double rise = (psf.contained(degrees + 1e-4) - psf.contained(degrees - 1e-4)) / 2e-4;
    CHECK(rise == doctest::Approx(kRadiansPerTurn * degrees * psf.density(degrees * degrees)));
  }
}

}  // namespace
}  // namespace spinseek
