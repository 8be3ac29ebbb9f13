#include "app/plan/template_space.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "app/timing/solar_system.h"
#include "app/timing/vector.h"
#include "base/error.h"

namespace spinseek {
namespace {

constexpr double kSavingWorthASplit = 0.92;

// Gives the metrics at the corners in period and axis, with nodes spread over their range. An
// orbit's delay is in proportion to its axis, so one sum over the pairs serves both ends of that.
std::vector<Matrix> metrics_in(const Box& box, const PairSample& sample) {
  Parameters at = middle_of(box);
  at[kF0] = 1;
  if (box[kA1].fixed() && box[kFb].fixed() && box[kTasc].fixed()) return {sample.metric(at)};
  constexpr int kPlaces = 4;
  std::vector<Matrix> metrics;
  at[kA1] = 1;
  for (int i = 0; i < kPlaces; ++i) {
    at[kFb] = i % 2 == 0 ? box[kFb].high : box[kFb].low;
    at[kTasc] = box[kTasc].low + box[kTasc].width() * (i + 0.5) / kPlaces;
    const Matrix of_unit_axis = sample.metric(at);
    for (const double axis : {box[kA1].low, box[kA1].high}) {
      std::vector<double> scales(kParameterCount, 1);
      for (const Parameter term : {kFb, kTasc, kEps1, kEps2}) scales[term] = axis;
      metrics.push_back(of_unit_axis.scaled(scales));
    }
  }
  return metrics;
}

// Nodes repeat, so one period's worth is enough.
Box with_one_period(Box box) {
  if (box[kTasc].width() * box[kFb].low > 1) {
    const double middle = box[kTasc].middle();
    box[kTasc] = {middle - 0.5 / box[kFb].low, middle + 0.5 / box[kFb].low};
  }
  return box;
}

// Narrow orbits need few templates, so a finer lattice there finds more pulsars at little cost. The
// mean mismatch is least if it goes as about the cube root of the templates' density.
void refine_cheap_patches(std::vector<Patch>& patches, double hertz, double mismatch) {
  constexpr double kFinest = 4;
  const auto density = [&](const Patch& patch) {
    return patch.lattice(hertz, mismatch).size() / patch.volume();
  };
  const double most = density(std::ranges::max(patches, {}, density));
  for (Patch& patch : patches)
    patch.fineness = std::clamp(std::cbrt(most / density(patch)), 1.0, kFinest);
}

}  // namespace

Matrix bounding_metric(const Box& box, const PairSample& sample) {
  Matrix sum(kParameterCount);
  std::vector<double> largest(kParameterCount);
  for (const Matrix& metric : metrics_in(box, sample)) {
    for (std::size_t a = 0; a < kParameterCount; ++a) {
      largest[a] = std::max(largest[a], metric(a, a));
      for (std::size_t b = 0; b < kParameterCount; ++b) sum(a, b) += metric(a, b);
    }
  }
  for (std::size_t a = 0; a < kParameterCount; ++a) {
    if (largest[a] > 0) largest[a] = std::sqrt(largest[a] / sum(a, a));
  }
  return sum.scaled(largest);
}

double largest_axis(double companion_solar_masses, double orbit_hertz) {
  constexpr double kPulsarSolarMasses = 1.4;
  const double total = companion_solar_masses + kPulsarSolarMasses;
  return companion_solar_masses *
         std::cbrt(kSolarMassSeconds / std::pow(total * kRadiansPerTurn * orbit_hertz, 2));
}

TemplateSpace::TemplateSpace(const SearchRequest& request, const Depth& depth,
                             const PairSample& sample, double span_seconds,
                             std::size_t most_patches)
    : span_seconds_(span_seconds),
      max_companion_(request.max_companion_solar_masses),
      frequency_is_free_(!request.box[kF0].fixed()) {
  const double top_hertz = request.box[kF0].high * std::ranges::max(request.harmonics);
  Box box = request.box;
  std::shared_ptr<const BankFile> file = request.bank_file;
  if (file) {
    box[kA1] = box[kFb] = box[kTasc] = box[kEps1] = box[kEps2] = {};
    const auto size = [&](const Box& some) {
      return patch_over(some, sample).lattice(top_hertz, depth.mismatch).size();
    };
    // A bank that was made without the comb in mind is much denser than the comb needs.
    if (depth.comb < 1 && size(request.box) < size(box) * static_cast<double>(file->size())) {
      box = request.box;
      file.reset();
    }
  }
  if (max_companion_ && largest_axis(*max_companion_, box[kFb].low) < box[kA1].low) {
    throw InputError("`max_companion_mass`: {} solar masses allow an axis of only {:.4g} lt-s",
                     *max_companion_, largest_axis(*max_companion_, box[kFb].low));
  }

  const Box measured = box;
  const Matrix metric = bounding_metric(measured, sample);
  const Matrix rest = frequency_is_free_ ? with_best_frequency(metric) : metric;
  f1_metric_ = rest(kF1, kF1);
  const double f1_shift = !box[kF1].fixed() && f1_metric_ > 0 ? rest(kF1, kF2) / f1_metric_ : 0;
  f2_ = {std::max(rest(kF2, kF2) - f1_shift * rest(kF1, kF2), 0.0), 0, std::abs(f1_shift)};
  if (frequency_is_free_ && metric(kF0, kF0) > 0)
    f2_.f0_shift = std::abs(metric(kF0, kF2) - f1_shift * metric(kF0, kF1)) / metric(kF0, kF0);
  sky_angle_ = std::atan2(2 * rest(kEast, kNorth), rest(kEast, kEast) - rest(kNorth, kNorth)) / 2;
  whole_metric_ = turned(metric);

  Tiling tiling;
  tiling.ellipse = form_of(request.priors.ellipse, sky_angle_);
  tiling.orbits = request.priors.orbits;
  if (!box[kEps1].fixed() && !box[kEps2].fixed())
    tiling.eccentricity = request.eccentricity.value_or(Range{});
  if (request.priors.ellipse.major > 0) {
    box[kEast] = {-tiling.ellipse.half_width(), tiling.ellipse.half_width()};
    box[kNorth] = {-tiling.ellipse.half_height(), tiling.ellipse.half_height()};
  }
  // Most boxes need no narrowing, and then have the metric that is already known.
  whole_ = narrowed(box) == measured ? patch_with(measured, metric) : patch_over(box, sample);
  tiling.patches = split(sample, top_hertz, depth.mismatch, most_patches);
  refine_cheap_patches(tiling.patches, top_hertz, depth.mismatch);
  tiling.sky_cosine = std::cos(sky_angle_);
  tiling.sky_sine = std::sin(sky_angle_);
  tiling.sky_radius = request.box[kEast].high;
  if (max_companion_) tiling.mass_limit = std::pow(largest_axis(*max_companion_, 1), 3);
  if (file) {
    tiling.rows = file->size();
    tiling.put_row = [file](Parameters& at, u64 row) { file->put(at, row); };
  }
  tiling_ = std::make_shared<const Tiling>(std::move(tiling));
}

Matrix TemplateSpace::turned(const Matrix& metric) const {
  const double cosine = std::cos(sky_angle_);
  const double sine = std::sin(sky_angle_);
  const auto turn = [&](double& east, double& north) {
    const double along = cosine * east + sine * north;
    north = cosine * north - sine * east;
    east = along;
  };
  Matrix result = metric;
  for (std::size_t i = 0; i < kParameterCount; ++i) turn(result(kEast, i), result(kNorth, i));
  for (std::size_t i = 0; i < kParameterCount; ++i) turn(result(i, kEast), result(i, kNorth));
  return result;
}

Box TemplateSpace::narrowed(const Box& box) const {
  Box own = with_one_period(box);
  if (max_companion_) {
    Range& axis = own[kA1];
    axis.high = std::clamp(largest_axis(*max_companion_, box[kFb].low), axis.low, axis.high);
  }
  return own;
}

Patch TemplateSpace::patch_over(const Box& box, const PairSample& sample) const {
  const Box own = narrowed(box);
  return patch_with(own, bounding_metric(own, sample));
}

Patch TemplateSpace::patch_with(const Box& box, const Matrix& its_metric) const {
  Patch patch{box, Matrix(), true};
  std::vector<double> widths;
  for (const std::size_t i : patch.free()) widths.push_back(patch.box[i].width());
  const Matrix metric = turned(its_metric);
  patch.metric = (frequency_is_free_ ? with_best_frequency(metric) : metric)
                     .picked(patch.free())
                     .scaled(widths);
  return patch;
}

// Halves patches for as long as that saves templates.
std::vector<Patch> TemplateSpace::split(const PairSample& sample, double hertz, double mismatch,
                                        std::size_t most_patches) const {
  std::vector<Patch> patches;
  const auto size = [&](const Patch& patch) { return patch.lattice(hertz, mismatch).size(); };
  std::deque<Patch> waiting{whole_};
  while (!waiting.empty()) {
    // The largest first, since the number of patches is limited.
    std::iter_swap(waiting.begin(), std::max_element(waiting.begin(), waiting.end(),
                                                     [&](const Patch& a, const Patch& b) {
                                                       return size(a) < size(b);
                                                     }));
    const Patch patch = std::move(waiting.front());
    waiting.pop_front();
    std::vector<Patch> halves;
    double least = kSavingWorthASplit * size(patch);
    for (const Parameter i : {kA1, kFb, kTasc}) {
      if (patch.box[i].fixed() || patches.size() + waiting.size() + 2 > most_patches) continue;
      Box lower = patch.box;
      Box upper = patch.box;
      lower[i].high = upper[i].low = patch.box[i].middle();
      std::vector<Patch> tried{patch_over(lower, sample), patch_over(upper, sample)};
      if (const double sum = size(tried[0]) + size(tried[1]); sum < least) {
        least = sum;
        halves = std::move(tried);
      }
    }
    if (halves.empty()) patches.push_back(patch);
    waiting.insert(waiting.end(), halves.begin(), halves.end());
  }
  return patches;
}

double TemplateSpace::frequency_shift(double hertz, double f1_width, double mismatch) const {
  if (!frequency_is_free_ || whole_metric_(kF0, kF0) <= 0) return 0;
  const auto slope = [&](std::size_t i) {
    return std::abs(whole_metric_(kF0, i)) / whole_metric_(kF0, kF0);
  };
  double shift = slope(kF1) * std::min(f1_width / 2, std::sqrt(mismatch / f1_metric_));
  const std::vector<double> reach = whole_.lattice(hertz, mismatch).reach();
  for (std::size_t k = 0; k < reach.size(); ++k) {
    const std::size_t i = whole_.free()[k];
    shift += hertz * slope(i) * reach[k] * whole_.box[i].width();
  }
  return shift;
}

}  // namespace spinseek
