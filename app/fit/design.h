// The design matrix: the derivative, or slope, of each photon's phase by each term of a timing
// model. Each column is scaled so that a change of 1 moves the phases by about a turn.
#pragma once

#include "app/fit/fit_terms.h"
#include "app/fit/matrices.h"
#include "app/fit/unit_photons.h"

namespace spinseek {

// A group is the columns of one term, which are freed together.
struct TermGroup {
  Term term = Term::offset;
  Index first = 0;
  Index count = 0;
  Freedom::Mode mode = Freedom::tested;
  double sigma = 0;  // the width of a free term's prior, in the columns' scale; 0 if unknown
  int needs = -1;    // the group without which this one makes no sense
  int glitch = -1;   // its index among the glitches that the fit adds
  double decay_seconds = 0;
  double second_share = 1;  // of the width, that its second column has
  bool is_known = false;    // as in a Freedom

  bool is_noise() const { return term == Term::spin_noise || term == Term::orbit_noise; }
};

class Design {
 public:
  // Changes count from `model`. The slopes are taken at `near`, which may be closer to the truth.
  Design(const TimingModel& model, const TimingModel& near, const UnitPhotons& photons,
         const Freedoms& freedoms, int spin_waves);

  // Adds the groups of a glitch. Returns the first of them, or -1 if there is none.
  int add_glitch(Mjd epoch);

  const MatrixXd& slopes() const { return slopes_; }  // a row for each photon
  const std::vector<TermGroup>& groups() const { return groups_; }
  // Returns the first group of this term, or -1.
  int find(Term term) const;
  // Returns the change of the term that 1 stands for in this column.
  double unit(Index column) const { return units_[column]; }
  // Returns the time of each photon's emission, from the model's epoch.
  const VectorXd& seconds() const { return seconds_; }
  Mjd epoch() const { return model_.epoch; }
  const std::vector<Mjd>& glitch_epochs() const { return glitch_epochs_; }

  // Returns the model with these changes made. Its phases lack the offset, and any other constant.
  TimingModel model_at(const VectorXd& changes) const;

 private:
  // Returns the group's number, or `needs` if the term is fixed.
  int add(Term term, MatrixXd columns, int needs = -1);
  void add_sky(const TimingModel& near, const UnitPhotons& photons);
  void add_orbit(const Orbit& orbit, const std::vector<Mjd>& arrivals);
  void add_spin_noise(int waves);

  TimingModel model_;
  Freedoms freedoms_;
  VectorXd seconds_;
  Range span_;
  Mjd spin_origin_;
  Mjd orbit_origin_;
  Waves wave_basis_;  // holds only the base frequency and the epoch of the spin's noise
  std::vector<Mjd> glitch_epochs_;

  std::vector<TermGroup> groups_;
  std::vector<double> units_;
  MatrixXd slopes_;
};

}  // namespace spinseek
