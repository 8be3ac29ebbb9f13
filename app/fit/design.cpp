#include "app/fit/design.h"

#include <Eigen/QR>
#include <complex>
#include <numbers>

namespace spinseek {
namespace {

// Timing noise is a Fourier series with a period of this many spans, so its two ends may differ.
constexpr double kLongestWave = 1.5;

// FBn are the only terms for a wandering orbit that both PINT and tempo2 read, and tempo2 stops at
// FB19. A polynomial of that degree can follow this many waves.
constexpr Index kOrbitDegree = 20;
constexpr Index kOrbitWaves = 9;

constexpr double kMasPerYear = kSecondsPerYear / kRadiansPerMas;  // in one radian a second

// Returns the columns first · xⁿ, for n up to the degree.
MatrixXd times_powers(const ArrayXd& first, const ArrayXd& x) {
  MatrixXd columns = first.replicate(1, kOrbitDegree + 1);
  for (Index n = 1; n <= kOrbitDegree; ++n) columns.col(n) = columns.col(n - 1).array() * x;
  return columns;
}

// Each column is the polynomial that fits a sine or cosine of x at Chebyshev's nodes in [−1, 1].
const MatrixXd& orbit_wave_powers() {
  static const MatrixXd powers = [] {
    constexpr Index kNodes = 128;
    const ArrayXd x =
        (ArrayXd::LinSpaced(kNodes, 0.5, kNodes - 0.5) * std::numbers::pi / kNodes).cos();
    MatrixXd waves(kNodes, 2 * kOrbitWaves);
    for (Index n = 0; n < kOrbitWaves; ++n) {
      const ArrayXd angles = x * static_cast<double>(n + 1) / kLongestWave * std::numbers::pi;
      waves.middleCols(2 * n, 2) << angles.sin(), angles.cos();
    }
    return times_powers(ArrayXd::Ones(kNodes), x).householderQr().solve(waves).eval();
  }();
  return powers;
}

void add_waves(Waves& waves, const Waves& like, const VectorXd& seconds) {
  for (Index n = 0; 2 * n < seconds.size(); ++n) {
    const auto place = static_cast<std::size_t>(n);
    const Waves::Term old = place < waves.terms.size() ? waves.terms[place] : Waves::Term{};
    waves.epoch = like.epoch;
    waves.set_harmonic(place + 1, like.terms[0].radians_per_second, old.sine + seconds[2 * n],
                       old.cosine + seconds[2 * n + 1]);
  }
}

}  // namespace

Design::Design(const TimingModel& model, const TimingModel& near, const UnitPhotons& photons,
               const Freedoms& freedoms, int spin_waves)
    : model_(model), freedoms_(freedoms) {
  const std::vector<Mjd> arrivals = photons.arrivals(near);
  seconds_.resize(std::ssize(arrivals));
  for (Index j = 0; j < seconds_.size(); ++j)
    seconds_[j] = near.emission(arrivals[j]) - model.epoch;
  span_ = {seconds_.minCoeff(), std::max(seconds_.maxCoeff(), seconds_.minCoeff() + 1e-3)};
  slopes_.resize(seconds_.size(), 0);

  // Terms are nearly independent about the middle of the data. But a change there also alters all
  // lower terms at the epoch, so it counts from the epoch if one of those is fixed or known there.
  const auto is_fixed = [&](Term term) {
    return freedoms[term].mode == Freedom::fixed || freedoms[term].is_known;
  };
  const Mjd middle = model.epoch + span_.middle();
  spin_origin_ =
      is_fixed(Term::f0) || is_fixed(Term::f1) || is_fixed(Term::f2) ? model.epoch : middle;
  orbit_origin_ =
      model.orbit && (is_fixed(Term::node) || is_fixed(Term::fb0)) ? model.orbit->epoch : middle;

  freedoms_[Term::offset] = {Freedom::free};
  ArrayXd power = ArrayXd::Ones(seconds_.size());
  int lower = add(Term::offset, power);
  for (double order = 1; const Term term : {Term::f0, Term::f1, Term::f2, Term::f3}) {
    power *= (seconds_.array() - (spin_origin_ - model.epoch)) / order++;
    lower = add(term, power, lower);
  }
  add_sky(near, photons);
  if (near.orbit) add_orbit(*near.orbit, arrivals);
  add_spin_noise(spin_waves);
}

int Design::add(Term term, MatrixXd columns, int needs) {
  const Freedom& freedom = freedoms_[term];
  const auto rows = static_cast<double>(columns.rows());
  if (freedom.mode == Freedom::fixed || !(columns.norm() > 0)) return needs;
  const Index first = slopes_.cols();
  for (Index i = 0; i < columns.cols(); ++i) {
    const double rms = term == Term::glitch
                           ? columns.col(i).norm() / std::sqrt(rows)
                           : columns.norm() / std::sqrt(rows * static_cast<double>(columns.cols()));
    units_.push_back(rms > 0 ? 1 / rms : 1);
  }
  slopes_.conservativeResize(Eigen::NoChange, first + columns.cols());
  for (Index i = 0; i < columns.cols(); ++i)
    slopes_.col(first + i) = columns.col(i) * unit(first + i);
  groups_.push_back(
      {term, first, columns.cols(), freedom.mode, freedom.sigma / unit(first), needs});
  groups_.back().is_known = freedom.is_known && freedom.mode == Freedom::free;
  if (freedom.mode == Freedom::free && freedom.second_sigma > 0)
    groups_.back().second_share = freedom.second_sigma / freedom.sigma;
  return static_cast<int>(groups_.size()) - 1;
}

// Moving the source by a small angle δ changes a photon's phase by F0 · (observer · δ).
void Design::add_sky(const TimingModel& near, const UnitPhotons& photons) {
  if (!near.position || !photons.can_move()) return;
  const SkyAxes axes = sky_axes(*near.position);
  MatrixXd columns(seconds_.size(), 2);
  for (Index j = 0; j < columns.rows(); ++j) {
    columns(j, 0) = near.spin[0] * dot(photons.observers()[j], axes.east);
    columns(j, 1) = near.spin[0] * dot(photons.observers()[j], axes.north);
  }
  const int position = add(Term::position, columns);
  const VectorXd since = seconds_.array() + (model_.epoch - near.position->epoch);
  add(Term::proper_motion, since.asDiagonal() * columns, position);
}

// The slopes are −F0 times the numerical derivatives of the orbit's delay.
void Design::add_orbit(const Orbit& orbit, const std::vector<Mjd>& arrivals) {
  constexpr double kStep = 1e-5;
  const auto turns_of_delay = [&](const auto& change) {
    Orbit changed = orbit;
    change(changed);
    ArrayXd turns(seconds_.size());
    for (Index j = 0; j < turns.size(); ++j) {
      turns[j] = model_.spin[0] * changed.delay_seconds(arrivals[j]) / kStep;
    }
    return turns;
  };
  const ArrayXd now = turns_of_delay([](Orbit&) {});
  add(Term::a1, now - turns_of_delay([](Orbit& o) { o.a1_light_seconds += kStep; }));
  const ArrayXd ahead = now - turns_of_delay([](Orbit& o) { add_orbits(o, o.epoch, {kStep}); });
  const ArrayXd since = seconds_.array() - (orbit_origin_ - model_.epoch);
  const int period = add(Term::fb0, ahead * since, add(Term::node, ahead));
  add(Term::fb1, ahead * since.square() / 2, period);

  MatrixXd columns(seconds_.size(), 2);
  columns.col(0) = now - turns_of_delay([](Orbit& o) { add_eccentricity(o, kStep, 0); });
  columns.col(1) = now - turns_of_delay([](Orbit& o) { add_eccentricity(o, 0, kStep); });
  add(Term::eccentricity, columns);

  if (find(Term::node) < 0 || find(Term::fb0) < 0) return;
  const ArrayXd x = (seconds_.array() - span_.middle()) / (span_.width() / 2);
  add(Term::orbit_noise, times_powers(ahead, x) * orbit_wave_powers(), period);
}

// A par file holds one series of waves, so one that the model has is the one to change.
void Design::add_spin_noise(int waves) {
  wave_basis_ = model_.phase_waves;
  if (wave_basis_.terms.empty()) {
    wave_basis_ = {model_.epoch, {{kRadiansPerTurn / (kLongestWave * span_.width())}}};
  }
  const double base = wave_basis_.terms[0].radians_per_second;
  if (waves == 0 || base * span_.width() > 1.05 * kRadiansPerTurn) return;
  MatrixXd columns(seconds_.size(), 2 * waves);
  for (Index j = 0; j < columns.rows(); ++j) {
    const auto turn = std::polar(1.0, base * (seconds_[j] + (model_.epoch - wave_basis_.epoch)));
    std::complex<double> wave = 1;
    for (Index n = 0; n < waves; ++n) {
      wave *= turn;
      columns(j, 2 * n) = wave.imag();
      columns(j, 2 * n + 1) = wave.real();
    }
  }
  add(Term::spin_noise, std::move(columns), find(Term::f1));
}

int Design::add_glitch(Mjd epoch) {
  const ArrayXd since = (seconds_.array() - (epoch - model_.epoch)).max(0);
  MatrixXd steps(since.size(), 2);
  steps << (since > 0).cast<double>(), since;
  const std::size_t first = groups_.size();
  const int glitch = add(Term::glitch, steps, find(Term::f1));
  if (groups_.size() == first) return -1;
  add(Term::glitch_f1, since.square() / 2, glitch);
  for (const double days : {10, 40, 160}) {
    const double decay = days * kSecondsPerDay;
    const std::size_t place = groups_.size();
    if (4 * decay < span_.width())
      add(Term::glitch_decay, decay * (1 - (-since / decay).exp()), glitch);
    if (groups_.size() > place) groups_.back().decay_seconds = decay;
  }
  for (std::size_t i = first; i < groups_.size(); ++i) {
    groups_[i].glitch = static_cast<int>(glitch_epochs_.size());
    groups_[i].mode = Freedom::tested;
  }
  glitch_epochs_.push_back(epoch);
  return glitch;
}

int Design::find(Term term) const {
  const auto found = std::ranges::find(groups_, term, &TermGroup::term);
  return found == groups_.end() ? -1 : static_cast<int>(found - groups_.begin());
}

TimingModel Design::model_at(const VectorXd& changes) const {
  const VectorXd all = changes.cwiseProduct(vector_of(units_));
  const auto of = [&](Term term, Index count = 1) -> VectorXd {
    const int group = find(term);
    if (group < 0) return VectorXd::Zero(count);
    return all.segment(groups_[group].first, groups_[group].count);
  };
  TimingModel model = model_;
  add_turns(model, spin_origin_,
            {0, of(Term::f0)[0], of(Term::f1)[0], of(Term::f2)[0], of(Term::f3)[0]});
  if (find(Term::spin_noise) >= 0) {
    add_waves(model.phase_waves, wave_basis_, of(Term::spin_noise) / model.spin[0]);
  }
  if (model.position) {
    add_angles(*model.position, of(Term::position, 2)[0], of(Term::position, 2)[1]);
    model.position->pm_ra_mas_per_year += of(Term::proper_motion, 2)[0] * kMasPerYear;
    model.position->pm_dec_mas_per_year += of(Term::proper_motion, 2)[1] * kMasPerYear;
  }
  if (model.orbit) {
    Orbit& orbit = *model.orbit;
    if (const VectorXd waves = of(Term::orbit_noise); !waves.isZero(0)) {
      // So many powers lose all their digits unless they count from the middle.
      const Mjd middle = model_.epoch + span_.middle();
      const VectorXd powers = orbit_wave_powers() * waves;
      std::vector<double> derivatives;
      double scale = 1;
      for (const double power : powers) {
        derivatives.push_back(power * scale);
        scale *= static_cast<double>(derivatives.size()) / (span_.width() / 2);
      }
      orbit = counted_from(orbit, middle);
      add_orbits(orbit, middle, derivatives);
    }
    orbit.a1_light_seconds += of(Term::a1)[0];
    add_orbits(orbit, orbit_origin_, {of(Term::node)[0], of(Term::fb0)[0], of(Term::fb1)[0]});
    add_eccentricity(orbit, of(Term::eccentricity, 2)[0], of(Term::eccentricity, 2)[1]);
  }
  for (const TermGroup& group : groups_) {
    if (group.glitch < 0 || all.segment(group.first, group.count).isZero(0)) continue;
    const double value = all[group.first];
    if (group.term == Term::glitch) {
      model.glitches.push_back({glitch_epochs_[group.glitch], {value, all[group.first + 1]}});
    } else if (group.term == Term::glitch_f1) {
      model.glitches.back().steps[2] = value;
    } else {
      model.glitches.back().decaying_hertz = value;
      model.glitches.back().decay_seconds = group.decay_seconds;
    }
  }
  std::ranges::stable_sort(model.glitches, {}, &Glitch::epoch);
  return model;
}

}  // namespace spinseek
