#include "app/verdict/spin_choice.h"

#include <fmt/core.h>

#include <cmath>

#include "app/fit/spin_fraction.h"
#include "app/photons/statistics.h"
#include "app/statistics/significance.h"
#include "app/timing/unsteady_terms.h"

namespace spinseek {
namespace {

// These are values of the other harmonics' H, which noise reaches with the chance exp(−0.4 H).
constexpr double kHintH = 9;     // 3%
constexpr double kDoubtH = 15;   // 0.25%
constexpr double kLikelyH = 20;  // 0.03%
constexpr double kSureH = 25;    // 0.005%
constexpr double kFastestSpin = 1000;
constexpr int kMostChanges = 3;

bool may_slip(const LastFit& fit) {
  return fit.connected == Connected::unknown || fit.spin_noise || !fit.model.glitches.empty();
}

class SpinChooser {
 public:
  SpinChooser(const SearchInfo& search, const LastFit& fit, const UnitPhotons& photons)
      : search_(search),
        photons_(connected_photons(fit, photons)),
        model_(fit.model),
        may_slip_(may_slip(fit)) {}

  const TimingModel& model() const { return model_; }
  double squared_weights() const { return sum_of_squares(photons_.weights()); }
  // The ratio to a spin that the photons neither show nor rule out, or 1.
  double doubted_ratio() const { return doubted_ratio_; }

  // Moves to a catalogued pulsar's spin, if this is a low harmonic of one, or half of one.
  bool take_known(std::span<const KnownPulsar> known) {
    if (!model_.position) return false;
    const auto is_known = [&](double ratio) {
      return find_pulsar(known, ratio * model_.spin[0], *model_.position) != nullptr;
    };
    if (is_known(1)) return true;
    for (const int n : {2, 3, 4}) {
      if (!is_known(1.0 / n)) continue;
      model_ = spin_fraction(model_, n, photons_).model;
      return true;
    }
    return false;
  }

  bool slow_down() {
    for (const int n : {2, 3, 5}) {
      const SpinFraction slower = fraction(model_, n);
      const double needed = needed_h(slower.model.spin[0], model_.spin[0]);
      if (slower.h >= needed) {
        model_ = slower.model;
        doubted_ratio_ = slower.h < kSureH && needed > 0 ? n : 1;
        return true;
      }
      if (slower.h > kDoubtH || (n == 2 && needed == kHintH)) doubted_ratio_ = 1.0 / n;
    }
    return false;
  }

  bool speed_up() {
    constexpr double kKeptShareOfH = 0.9;
    for (const int n : {2, 3}) {
      const TimingModel faster = at_spin_ratio(model_, n);
      if (h_of(faster) < kKeptShareOfH * h_of(model_)) continue;
      const double h = fraction(faster, n).h;
      const double needed = needed_h(model_.spin[0], faster.spin[0]);
      if (h < needed) {
        model_ = faster;
        doubted_ratio_ = h > kDoubtH || needed == kHintH ? 1.0 / n : 1;
        return true;
      }
      if (h < kSureH && needed > 0) doubted_ratio_ = n;
    }
    return false;
  }

 private:
  double h_of(const TimingModel& model) const {
    return h_test(photons_.turns(model), photons_.weights()).h;
  }

  // Gaps, bursts and a clock can put power at a slower spin too.
  SpinFraction fraction(const TimingModel& model, int n) const {
    SpinFraction slower = spin_fraction(model, n, photons_);
    if (may_slip_) slower.h = std::max(slower.h, fraction_h_in_best_stretch(model, n, photons_));
    slower.h = unexplained_h(slower.h, {slower.model.spin[0], slower.model.f1()}, search_.summary);
    return slower;
  }

  // The slower spin needs less evidence where it alone is in the box, and more where only the
  // faster one is.
  double needed_h(double slower, double faster) const {
    const Range box = search_.box[kF0];
    const Range spins{box.low * (1 - kSameSpin), box.high * (1 + kSameSpin)};
    if (spins.holds(faster)) return spins.holds(slower) ? kLikelyH : kSureH;
    // A box this narrow is that of a pulsar whose spin is known.
    const bool is_given = spins.holds(slower) && box.width() < 1e-6 * slower;
    if (faster > kFastestSpin || is_given) return 0;
    return spins.holds(slower) ? kHintH : kLikelyH;
  }

  const SearchInfo& search_;
  UnitPhotons photons_;
  TimingModel model_;
  bool may_slip_;
  double doubted_ratio_ = 1;
};

}  // namespace

LastFit at_true_spin(const FitStart& start, const LastFit& fit, const SearchInfo& search,
                     const UnitPhotons& photons, std::span<const KnownPulsar> known) {
  SpinChooser chooser(search, fit, photons);
  if (start.freedoms[Term::f0].mode != Freedom::fixed && !chooser.take_known(known)) {
    const auto repeat = [&](bool (SpinChooser::*step)()) {
      int changes = 0;
      while (changes < kMostChanges && (chooser.*step)()) ++changes;
      return changes > 0;
    };
    // A harmonic that seems empty may only be blurred, or lack photons, unless most of the phase is
    // connected.
    const bool shows_all = fit.connected != Connected::unknown &&
                           2 * chooser.squared_weights() > sum_of_squares(photons.weights());
    if (!repeat(&SpinChooser::slow_down) && shows_all) repeat(&SpinChooser::speed_up);
  }
  LastFit chosen = chooser.model().spin[0] == fit.model.spin[0]
                       ? fit
                       : fit_at_other_spin(start, fit, chooser.model(), photons);
  // The slower spin's further harmonics may connect the phase where the faster one's could not.
  if (const double ratio = chooser.model().spin[0] / fit.model.spin[0];
      ratio < 1 && may_slip(fit)) {
    LastFit afresh = last_fit(start_at_other_spin(start, chooser.model(), ratio), photons);
    if (afresh.is_fitted() && afresh.h > chosen.h) chosen = std::move(afresh);
  }
  chosen.likelier_spin_ratio = chooser.doubted_ratio();
  if (chosen.likelier_spin_ratio != 1) {
    chosen.warnings.push_back(fmt::format("The photons cannot tell this spin from {:.7f} Hz.",
                                          chosen.likelier_spin_ratio * chosen.model.spin[0]));
  }
  return chosen;
}

}  // namespace spinseek
