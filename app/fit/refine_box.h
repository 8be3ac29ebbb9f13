// The terms that `refine` searches about a known solution, each with its uncertainty.
#pragma once

#include <array>
#include <map>

#include "app/fit/last_fit.h"

namespace spinseek {

class RefineBox {
 public:
  // The box has an axis for each term of the par file that has an uncertainty and is not fixed.
  // `widths` adds terms that have none, with their 1σ in rms turns. If these photons may be those
  // that the file was fitted to, its fitted terms are no priors. Throws InputError.
  RefineBox(std::string par_text, const UnitPhotons& photons, const Freedoms& freedoms,
            const std::map<Term, double>& widths, bool is_our_fit = false);

  const TimingModel& middle() const { return middle_; }
  // Returns what 1σ along each axis adds to each photon's phase.
  const std::vector<std::vector<double>>& shifts() const { return shifts_; }
  std::vector<std::string> names() const;
  // Returns σ in the term's unit, or 0 if it is not searched.
  double sigma_of(Term term) const { return sigmas_.contains(term) ? sigmas_.at(term) : 0; }

  // Starts a fit with a guess so many σ along each axis. The terms that the box searched are free,
  // with priors about its middle.
  FitStart start_at(const std::vector<double>& sigmas) const;

 private:
  void add_key(const std::string& key, const ParValues& step, const std::vector<double>& turns,
               bool is_prior);
  void add_widths(const std::map<Term, double>& widths);

  struct Axis {
    std::string name;       // the par file's key, or else the term's name
    ParValues step;         // what 1σ adds to that key, and to any that is correlated with it
    double sigma = 0;       // in the column's unit
    long column = -1;       // its column in a Design, if there is no key
    bool is_fitted = true;  // whether the fit has a term for it
  };

  std::string text_;
  const UnitPhotons& photons_;
  Freedoms freedoms_;
  TimingModel middle_;
  std::vector<Axis> axes_;
  std::vector<std::vector<double>> shifts_;
  std::map<Term, double> sigmas_;
  std::map<Term, std::array<double, 2>> variances_;  // of each of a term's parts
};

}  // namespace spinseek
