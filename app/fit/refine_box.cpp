#include "app/fit/refine_box.h"

#include <algorithm>

#include "app/fit/design.h"
#include "app/timing/par_source.h"
#include "base/error.h"

namespace spinseek {
namespace {

// A term that the par file knows to under this rms is known better than photons can tell.
constexpr double kKnownTurns = 0.003;
// Where a par file's uncertainties are no priors, the fit's are this much wider.
constexpr double kPriorWidening = 30;

TimingModel model_from(std::string_view text, const ParValues& changes = {}) {
  TimingModel model = parse_par(text, changes).model;
  if (model.position && !model.position->moves()) {
    model.position->epoch = model.epoch;
  }
  return model;
}

double rate(const std::vector<double>& rates, std::size_t n) {
  return n < rates.size() ? rates[n] : 0;
}

// A term has one or two parts, such as east and north.
using Change = std::pair<Term, std::array<double, 2>>;

std::array<double, 2> eccentricity_vector(const Orbit& orbit) {
  if (orbit.model == OrbitModel::ell1) return {orbit.eps1, orbit.eps2};
  return {orbit.eccentricity * std::sin(orbit.omega_radians),
          orbit.eccentricity * std::cos(orbit.omega_radians)};
}

// Returns the term in which two models differ, and by how much.
std::optional<Change> difference(const TimingModel& a, const TimingModel& b) {
  std::vector<Change> all;
  for (std::size_t n = 0; const Term term : {Term::f0, Term::f1, Term::f2, Term::f3}) {
    all.push_back({term, {rate(a.spin, n) - rate(b.spin, n)}});
    ++n;
  }
  if (a.position && b.position) {
    const SkyAxes axes = sky_axes(*b.position);
    const auto on_sky = [&](Vec3 v) { return std::array{dot(v, axes.east), dot(v, axes.north)}; };
    all.emplace_back(Term::position, on_sky(sky_axes(*a.position).toward - axes.toward));
    all.emplace_back(Term::proper_motion,
                     on_sky(motion_per_second(*a.position) - motion_per_second(*b.position)));
  }
  if (a.orbit && b.orbit) {
    const Orbit& x = *a.orbit;
    const Orbit& y = *b.orbit;
    const auto [one, other] = std::pair(eccentricity_vector(x), eccentricity_vector(y));
    if (x.omega_dot != y.omega_dot) return std::nullopt;  // The fit has no term for that.
    all.insert(all.end(),
               {{Term::a1, {x.a1_light_seconds - y.a1_light_seconds}},
                {Term::fb0, {x.frequency[0] - y.frequency[0]}},
                {Term::fb1, {rate(x.frequency, 1) - rate(y.frequency, 1)}},
                {Term::eccentricity, {one[0] - other[0], one[1] - other[1]}},
                {Term::node, {(x.ascending_node() - y.ascending_node()) * x.frequency[0]}}});
  }
  const auto found = std::ranges::find_if(all, [](const Change& change) {
    return change.second != std::array{0.0, 0.0};
  });
  return found == all.end() ? std::nullopt : std::optional(*found);
}

// Returns what 1σ of each key adds to the par file's terms.
//
// Timing measures the node and its period far better than it finds the periastron. So T0 moves with
// OM, and PB with OMDOT, and each of those keeps only the uncertainty that this leaves unexplained.
std::map<std::string, ParValues> steps_of(ParValues sigmas, const TimingModel& model) {
  std::map<std::string, ParValues> steps;
  const auto tie = [&](const char* leader, const char* follower, double ratio, double least) {
    if (!sigmas.contains(leader)) return;
    const double shared = steps[leader][follower] = ratio * sigmas.at(leader);
    if (!sigmas.contains(follower)) return;
    double& own = sigmas.at(follower);
    // The two are taken for equal within what rounding and a weak correlation could do.
    if (Range{0.7, 1.3}.holds(own / shared))
      own = std::min(own, least + model.orbit->eccentricity * shared);
  };
  if (const auto& orbit = model.orbit; orbit && orbit->model != OrbitModel::ell1) {
    const double days = orbit->period_days();
    const double axis_share = sigmas.contains("A1") ? sigmas.at("A1") / orbit->a1_light_seconds : 0;
    tie("OM", "T0", days / 360, days * axis_share / kRadiansPerTurn);
    tie("OMDOT", "PB", days * days / 360 / 365.25, 0);
  }
  for (const auto& [key, sigma] : sigmas) steps[key][key] = sigma;
  return steps;
}

double rms_of(const ArrayXd& values) { return std::sqrt((values - values.mean()).square().mean()); }

std::string phase_terms(TimingModel model) {
  model.zero_phase_arrival.reset();
  return format_par(model);
}

}  // namespace

RefineBox::RefineBox(std::string par_text, const UnitPhotons& photons, const Freedoms& freedoms,
                     const std::map<Term, double>& widths, bool is_our_fit)
    : text_(std::move(par_text)),
      photons_(photons),
      freedoms_(freedoms),
      middle_(model_from(text_)) {
  const std::vector<double> turns = photons.turns(middle_);
  for (const auto& [key, step] : steps_of(par_uncertainties(text_), middle_))
    add_key(key, step, turns, !is_our_fit || !middle_.source->fitted.contains(key));
  add_widths(widths);
  if (Freedom& f0 = freedoms_[Term::f0]; f0.mode != Freedom::fixed && !f0.is_known)
    f0 = {Freedom::free};
}

void RefineBox::add_key(const std::string& key, const ParValues& step,
                        const std::vector<double>& turns, bool is_prior) {
  constexpr double kNonlinearTurns = 0.05;
  const TimingModel moved = model_from(text_, step);
  if (phase_terms(moved) == phase_terms(middle_)) return;
  const std::optional<Change> changed = difference(moved, middle_);
  if (changed && freedoms_[changed->first].mode == Freedom::fixed) return;
  const VectorXd shift = vector_of(photons_.turns(moved)) - vector_of(turns);
  const bool matters = rms_of(shift) >= kKnownTurns;
  if (changed) {
    const auto [term, parts] = *changed;
    std::array<double, 2>& variances = variances_[term];
    for (const std::size_t i : {0, 1}) variances[i] += parts[i] * parts[i];
    const double sigma = std::sqrt(std::max(variances[0], variances[1]));
    const auto width = [&](std::size_t i) {
      return (is_prior ? 1 : kPriorWidening) * std::max(std::sqrt(variances[i]), 1e-4 * sigma);
    };
    Freedom& freedom = freedoms_[term];
    freedom = {matters ? Freedom::free : freedom.mode, width(0), width(1), is_prior};
    if (matters) sigmas_[term] = sigma;
  }
  if (!matters) return;
  // The search needs phases that are linear in the term, so 2σ must shift them twice as far.
  ParValues twice = step;
  for (auto& [name, change] : twice) change *= 2;
  const VectorXd further = vector_of(photons_.turns(model_from(text_, twice)));
  if (rms_of(further - vector_of(turns) - 2 * shift) > kNonlinearTurns) {
    throw InputError("{} is too uncertain for a coherent search; give its range to 'search'", key);
  }
  axes_.push_back({key, step, 0, -1, changed.has_value()});
  shifts_.emplace_back(shift.begin(), shift.end());
}

void RefineBox::add_widths(const std::map<Term, double>& widths) {
  if (widths.empty()) return;
  const Design design(middle_, middle_, photons_, {}, 0);
  for (const TermGroup& group : design.groups()) {
    if (!widths.contains(group.term) || sigmas_.contains(group.term) || group.is_noise() ||
        freedoms_[group.term].mode == Freedom::fixed) {
      continue;
    }
    for (Index column = group.first; column < group.first + group.count; ++column) {
      const VectorXd shift = design.slopes().col(column) * widths.at(group.term);
      axes_.push_back({term_name(group.term), {}, widths.at(group.term), column});
      shifts_.emplace_back(shift.begin(), shift.end());
    }
    Freedom& freedom = freedoms_[group.term];
    freedom = {Freedom::free, variances_.contains(group.term) ? 0 : freedom.sigma};
    sigmas_[group.term] = widths.at(group.term) * design.unit(group.first);
  }
}

std::vector<std::string> RefineBox::names() const {
  std::vector<std::string> all;
  for (const Axis& axis : axes_) {
    if (all.empty() || all.back() != axis.name) all.push_back(axis.name);
  }
  return all;
}

FitStart RefineBox::start_at(const std::vector<double>& sigmas) const {
  ParValues changes;
  std::size_t keyed = 0;  // These axes come first.
  for (; keyed < axes_.size() && axes_[keyed].column < 0; ++keyed) {
    for (const auto& [key, step] : axes_[keyed].step) changes[key] += sigmas[keyed] * step;
  }
  TimingModel model = model_from(text_, changes);
  if (keyed < axes_.size()) {
    const Design design(model, middle_, photons_, {}, 0);
    VectorXd steps = VectorXd::Zero(design.slopes().cols());
    for (std::size_t i = keyed; i < axes_.size(); ++i) {
      steps[axes_[i].column] = sigmas[i] * axes_[i].sigma;
    }
    model = design.model_at(steps);
  }
  // A term that the fit lacks keeps the value that the search found for it.
  ParValues unfitted;
  for (std::size_t i = 0; i < keyed; ++i) {
    if (axes_[i].is_fitted) continue;
    for (const auto& [key, step] : axes_[i].step) unfitted[key] += sigmas[i] * step;
  }
  return {model_from(text_, unfitted), model, freedoms_};
}

}  // namespace spinseek
