#include "app/photons/weights/field_fit.h"

#include <Eigen/Cholesky>
#include <cmath>

#include "base/damped_newton.h"
#include "base/stop_point.h"

namespace spinseek {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// These are the prior's standard deviations for a curve over the energy bands: for its mean, for
// its step from one band to the next, and for the change in that step.
struct Spreads {
  double level = 0;
  double step = 0;
  double curvature = INFINITY;
};

// The curve is ln r less its typical value, where r is a source's ratio to the background. A step
// of 1 is 1.7 in photon index. Spectra are near power laws under a GeV, and may cut off above.
Spreads spectrum_spreads(double log_energy) {
  const double high = 1 / (1 + 1000 / std::exp(log_energy));
  return {3, std::lerp(0.5, 1.2, high), std::lerp(0.06, 0.45, high)};
}

// Away from the Galactic plane, the background has a slope but little more.
Spreads shape_spreads(Index term, double latitude_degrees) {
  const double in_plane = std::exp(-std::pow(latitude_degrees / 6, 2));
  const double level = term < 2                 ? 0.7
                       : term < kQuadraticTerms ? 0.2 + 0.5 * in_plane
                                                : 0.02 + 0.5 * in_plane;
  return {level, level / 8};
}

constexpr int kMostTries = 40;
constexpr double kLongestStep = 2;
constexpr double kSettledGain = 0.02;

// A band's parameters are its shape terms, then each source's ln r.
class BandLikelihood {
 public:
  BandLikelihood(const Footprint& footprint, const EnergyBand& band,
                 const std::vector<Offset>& sources)
      : sources_(std::ssize(sources)) {
    const std::vector<SkyPatch> patches = patches_of(footprint, band);
    patch_terms_.resize(kShapeTerms, std::ssize(patches));
    patch_areas_.resize(std::ssize(patches));
    for (Index p = 0; p < std::ssize(patches); ++p) {
      patch_terms_.col(p) = terms_at(patches[p].offset);
      patch_areas_[p] = patches[p].area;
    }
    std::vector<Footprint::Chords> chords;
    chords.reserve(sources.size());
    for (const Offset source : sources) chords.push_back(footprint.chords(source, band.radius));
    for (const PsfGroup& group : band.groups) {
      Group& made = groups_.emplace_back(
          Group{MatrixXd(kShapeTerms + sources_, std::ssize(group.photons)), VectorXd(sources_)});
      for (Index s = 0; s < sources_; ++s) made.contained[s] = contained(group.psf, chords[s]);
      for (Index j = 0; j < std::ssize(group.photons); ++j) {
        made.photons.col(j).head<kShapeTerms>() = terms_at(group.photons[j]);
        for (Index s = 0; s < sources_; ++s) {
          made.photons(kShapeTerms + s, j) =
              group.psf.density(squared_distance(group.photons[j], sources[s]));
        }
      }
    }
  }

  // The information is estimated by the scatter of the photons' own gradients.
  struct Value {
    double log_likelihood = 0;
    VectorXd gradient;
    MatrixXd information;
  };

  Value at(const VectorXd& parameters) const {
    const Index size = parameters.size();
    const Terms shape = parameters.head<kShapeTerms>();
    const VectorXd ratios = parameters.tail(sources_).array().exp();
    const VectorXd patches =
        (patch_terms_.transpose() * shape).array().exp() * patch_areas_.array();
    Value value{0, VectorXd::Zero(size), MatrixXd::Zero(size, size)};
    VectorXd expected(size);
    for (const Group& group : groups_) {
      expected << patch_terms_ * patches, ratios.cwiseProduct(group.contained);
      const double total = patches.sum() + expected.tail(sources_).sum();
      expected /= total;
      MatrixXd slopes = group.photons;
      for (auto slope : slopes.colwise()) {
        const double background = std::exp(shape.dot(slope.head<kShapeTerms>()));
        slope.head<kShapeTerms>() *= background;
        slope.tail(sources_).array() *= ratios.array();
        const double density = background + slope.tail(sources_).sum();
        slope = slope * (1 / density) - expected;
        value.log_likelihood += std::log(density / total);
      }
      value.gradient += slopes.rowwise().sum();
      value.information.noalias() += slopes * slopes.transpose();
    }
    return value;
  }

 private:
  using Terms = Eigen::Matrix<double, kShapeTerms, 1>;
  static Terms terms_at(Offset offset) { return Terms(shape_terms(offset).data()); }

  struct Group {
    MatrixXd photons;    // a column for each: its shape terms, then each source's PSF there
    VectorXd contained;  // for each source
  };

  Index sources_;
  MatrixXd patch_terms_;
  VectorXd patch_areas_;
  std::vector<Group> groups_;
};

// Returns the inverse of the prior's covariance for one parameter over the bands.
MatrixXd curve_precision(const FieldModel& model, Index parameter) {
  const Index bands = std::ssize(model.bands);
  const auto spreads = [&](Index b) {
    return parameter < kShapeTerms ? shape_spreads(parameter, model.latitude_degrees)
                                   : spectrum_spreads(model.bands[b].log_energy);
  };
  MatrixXd precision =
      MatrixXd::Constant(bands, bands, std::pow(spreads(0).level * static_cast<double>(bands), -2));
  for (Index b = 1; b < bands; ++b) {
    const Eigen::Vector2d step = Eigen::Vector2d(1, -1) / spreads(b).step;
    const Eigen::Vector3d curvature = Eigen::Vector3d(1, -2, 1) / spreads(b).curvature;
    precision.block<2, 2>(b - 1, b - 1) += step * step.transpose();
    if (b + 1 < bands) precision.block<3, 3>(b - 1, b - 1) += curvature * curvature.transpose();
  }
  return precision;
}

// Adds the Gaussian prior to all the bands' likelihoods. The parameters run band after band.
class Posterior {
 public:
  Posterior(const Field& field, const FieldModel& model)
      : each_(kShapeTerms + std::ssize(model.sources)) {
    const Index bands = std::ssize(field.bands);
    typical_ = VectorXd::Zero(bands * each_);
    precision_ = MatrixXd::Zero(bands * each_, bands * each_);
    for (Index b = 0; b < bands; ++b) {
      bands_.emplace_back(field.footprint, field.bands[b], model.sources);
      for (std::size_t s = 0; s < model.sources.size(); ++s) {
        typical_[b * each_ + kShapeTerms + static_cast<Index>(s)] =
            typical_log_ratio(s, model.bands[b].log_energy);
      }
    }
    for (Index p = 0; p < each_; ++p) {
      const auto places = Eigen::seqN(p, bands, each_);
      precision_(places, places) = curve_precision(model, p);
    }
  }

  BandLikelihood::Value at(const VectorXd& parameters) const {
    const VectorXd gradient = precision_ * (typical_ - parameters);
    BandLikelihood::Value value{gradient.dot(parameters - typical_) / 2, gradient, precision_};
    for (Index first = 0; const BandLikelihood& band : bands_) {
      const BandLikelihood::Value part = band.at(parameters.segment(first, each_));
      value.log_likelihood += part.log_likelihood;
      value.gradient.segment(first, each_) += part.gradient;
      value.information.block(first, first, each_, each_) += part.information;
      first += each_;
    }
    return value;
  }

 private:
  Index each_;
  std::vector<BandLikelihood> bands_;
  VectorXd typical_;
  MatrixXd precision_;
};

std::vector<double*> parameters_of(FieldModel& model) {
  std::vector<double*> places;
  for (BandModel& band : model.bands) {
    for (double& term : band.shape) places.push_back(&term);
    for (double& ratio : band.log_ratios) places.push_back(&ratio);
  }
  return places;
}

}  // namespace

double fit_field(const Field& field, FieldModel& model) {
  const Posterior posterior(field, model);
  const std::vector<double*> places = parameters_of(model);
  VectorXd parameters(std::ssize(places));
  for (Index p = 0; p < parameters.size(); ++p) parameters[p] = *places[p];

  BandLikelihood::Value value = posterior.at(parameters);
  int tries = 0;
  damped_newton({.cut = 3, .most_steps = kMostTries}, [&] {
    const VectorXd whole = value.information.llt().solve(value.gradient);
    return [&, whole](double trust) -> std::optional<double> {
      stop_point();
      const double expected_gain = trust * whole.dot(value.gradient) / 2;
      if (++tries > kMostTries || !(expected_gain > kSettledGain)) return std::nullopt;
      const VectorXd step =
          whole * (trust / std::max(1.0, whole.cwiseAbs().maxCoeff() / kLongestStep));
      BandLikelihood::Value tried = posterior.at(parameters + step);
      const double gain = tried.log_likelihood - value.log_likelihood;
      if (gain > 0) {
        parameters += step;
        value = std::move(tried);
      }
      return gain;
    };
  });
  for (Index p = 0; p < parameters.size(); ++p) *places[p] = parameters[p];
  return value.log_likelihood;
}

}  // namespace spinseek
