#include "app/fit/refine_box.h"

#include <algorithm>

#include "app/fit/design.h"
#include "base/error.h"

namespace spinseek {
namespace {

// A term that the par file knows to under this rms is known better than photons can tell.
constexpr double kKnownTurns = 0.003;
// The last fit's priors are this much wider than the par file's uncertainties.
constexpr double kPriorWidening = 3;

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

// Returns the term in which two models differ, and by how much.
std::optional<std::pair<Term, double>> difference(const TimingModel& a, const TimingModel& b) {
  std::vector<std::pair<Term, double>> all;
  for (std::size_t n = 0; const Term term : {Term::f0, Term::f1, Term::f2, Term::f3}) {
    all.emplace_back(term, rate(a.spin, n) - rate(b.spin, n));
    ++n;
  }
  if (a.position && b.position) {
    all.emplace_back(Term::position,
                     length(sky_axes(*a.position).toward - sky_axes(*b.position).toward));
    all.emplace_back(Term::proper_motion,
                     length(motion_per_second(*a.position) - motion_per_second(*b.position)));
  }
  if (a.orbit && b.orbit) {
    const Orbit& x = *a.orbit;
    const Orbit& y = *b.orbit;
    all.insert(all.end(),
               {{Term::a1, x.a1_light_seconds - y.a1_light_seconds},
                {Term::fb0, x.frequency[0] - y.frequency[0]},
                {Term::fb1, rate(x.frequency, 1) - rate(y.frequency, 1)},
                {Term::eccentricity,
                 std::hypot(x.eps1 - y.eps1, x.eps2 - y.eps2) + x.eccentricity - y.eccentricity},
                {Term::node, (x.ascending_node() - y.ascending_node()) * x.frequency[0]}});
  }
  for (const auto& [term, change] : all) {
    if (change != 0) return std::pair(term, std::abs(change));
  }
  return std::nullopt;
}

double rms_of(const ArrayXd& values) { return std::sqrt((values - values.mean()).square().mean()); }

std::string phase_terms(TimingModel model) {
  model.zero_phase_arrival.reset();
  return format_par(model);
}

}  // namespace

RefineBox::RefineBox(std::string par_text, const UnitPhotons& photons, const Freedoms& freedoms,
                     const std::map<Term, double>& widths)
    : text_(std::move(par_text)),
      photons_(photons),
      freedoms_(freedoms),
      middle_(model_from(text_)) {
  const std::vector<double> turns = photons.turns(middle_);
  for (const auto& [key, sigma] : par_uncertainties(text_)) add_key(key, sigma, turns);
  add_widths(widths);
  if (freedoms_[Term::f0].mode != Freedom::fixed) freedoms_[Term::f0] = {Freedom::free};
}

void RefineBox::add_key(const std::string& key, double sigma, const std::vector<double>& turns) {
  constexpr double kNonlinearTurns = 0.05;
  const TimingModel moved = model_from(text_, {{key, sigma}});
  if (phase_terms(moved) == phase_terms(middle_)) return;
  const auto changed = difference(moved, middle_);
  if (changed && freedoms_[changed->first].mode == Freedom::fixed) return;
  const VectorXd shift = vector_of(photons_.turns(moved)) - vector_of(turns);
  if (rms_of(shift) < kKnownTurns) return;

  // The search needs phases that are linear in the term, so 2σ must shift them twice as far.
  const VectorXd further = vector_of(photons_.turns(model_from(text_, {{key, 2 * sigma}})));
  if (rms_of(further - vector_of(turns) - 2 * shift) > kNonlinearTurns) {
    throw InputError("{} is too uncertain for a coherent search; give its range to 'search'", key);
  }
  axes_.push_back({key, sigma});
  shifts_.emplace_back(shift.begin(), shift.end());
  if (!changed) return;
  const auto [term, change] = *changed;
  sigmas_[term] = std::max(sigmas_[term], change);
  // The fit counts these from the middle of the photons, where they take up the others' errors.
  const bool is_moved = term == Term::f1 || term == Term::node || term == Term::fb0;
  freedoms_[term] = {Freedom::free, (is_moved ? 10 : 1) * kPriorWidening * sigmas_[term]};
  if (term == Term::node) freedoms_[term].sigma = 0;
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
      axes_.push_back({term_name(group.term), widths.at(group.term), column});
      shifts_.emplace_back(shift.begin(), shift.end());
    }
    freedoms_[group.term].mode = Freedom::free;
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
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].column < 0) changes[axes_[i].name] = sigmas[i] * axes_[i].sigma;
  }
  TimingModel model = model_from(text_, changes);
  if (changes.size() < axes_.size()) {
    const Design design(model, middle_, photons_, {}, 0);
    VectorXd steps = VectorXd::Zero(design.slopes().cols());
    for (std::size_t i = changes.size(); i < axes_.size(); ++i) {
      steps[axes_[i].column] = sigmas[i] * axes_[i].sigma;
    }
    model = design.model_at(steps);
  }
  return {model, model, freedoms_};
}

}  // namespace spinseek
