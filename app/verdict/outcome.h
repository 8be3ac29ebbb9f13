// A search's last step before its report: it refines and fits the candidates, and then judges them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/fit/last_fit.h"
#include "app/merge/merger.h"
#include "app/plan/known_pulsars.h"

namespace spinseek {

// A candidate's one timing solution, which every output shows.
struct Solution {
  TimingModel model;
  std::optional<LastFit> fit{};  // Only a significant candidate has one, and its model is that.
  double log_trials = 0;         // ln N, for the N trials that it was the best of
  std::string known_pulsar{};
  // How far it lies from the searched position, if that is outside the source's error region.
  std::optional<double> neighbour_degrees{};

  // The par file. A comment in it has the trials, for `refine` to count.
  std::string par() const;
};

// Returns ln N from that comment, or nothing for any other par file.
std::optional<double> log_trials_in(std::string_view par);

enum class Verdict { pulsar, neighbour, waiting, unexplained, nothing };

struct Outcome {
  Findings findings;                // The source's own pulsars come before its neighbours.
  std::vector<Solution> solutions;  // one for each candidate

  Verdict verdict() const;
};

// The time that refining may take, out of a search's.
double refining_seconds(double search_seconds);

class Judge {
 public:
  // Without photons, nothing is refined or fitted. Throws InputError for a bad table of pulsars.
  explicit Judge(std::optional<UnitPhotons> photons);

  const std::optional<UnitPhotons>& photons() const { return photons_; }

  // Fits each significant candidate, or if there is none, refines the promising ones for at most so
  // long. A candidate that an earlier call fitted is not fitted again.
  Outcome judge(Findings findings, double refining_seconds);
  // Judges one candidate from this start. If it is not significant, the fit may try so long to make
  // it so.
  Outcome judge_one(Findings findings, const FitStart& start, double fitting_seconds);

 private:
  void solve(Candidate& candidate, const SearchInfo& search, FitStart start, LastFit fit);
  // What else shows that there is a signal. With nothing, its phase must be connected.
  enum class Proof { none, track };
  void try_fit(Candidate& candidate, const SearchInfo& search, const FitStart& start,
               double seconds, Proof proof = Proof::none);
  void refine(Candidate& candidate, SearchInfo search, double seconds);
  void try_sidebands(Findings& findings);
  void refine_best(Findings& findings, double seconds);
  LastFit fit_of(const Candidate& candidate, const FitStart& start) const;
  Outcome outcome_of(Findings findings) const;

  std::optional<UnitPhotons> photons_;
  std::vector<KnownPulsar> known_;
  Range all_spins_;                        // of the whole search that is being judged
  std::map<Parameters, Solution> solved_;  // by a candidate's spin, before and after its fit
};

}  // namespace spinseek
