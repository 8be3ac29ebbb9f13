#include "app/api/refine.h"

#include <algorithm>

#include "app/fit/solution.h"
#include "app/folder/gathered_results.h"
#include "app/folder/output_folder.h"
#include "app/folder/plan_folder.h"
#include "app/folder/report_files.h"
#include "app/photons/statistics.h"
#include "app/request/input_hash.h"
#include "app/request/source.h"
#include "app/timing/par_file.h"
#include "app/verdict/refine_findings.h"
#include "app/verdict/refinement.h"
#include "base/checks.h"
#include "base/files.h"
#include "base/outputs.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "base/text.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

// The 1σ, in rms turns, of a term that is freed without an uncertainty.
constexpr double kFreedTurns = 0.3;

Term term_for(const char* field, const std::string& name) {
  if (const std::optional<Term> term = term_named(name)) return *term;
  std::string names;
  for (std::size_t i = 1; i < kTermCount; ++i)
    names += fmt::format(" {}", term_name(static_cast<Term>(i)));
  throw InputError("`{}`: {} is none of{}", field, excerpt(name), names);
}

void apply_choices(const RefineRequest& request, const TimingModel& model, Freedoms& freedoms) {
  for (const std::string& name : request.fix) freedoms[term_for("fix", name)] = {Freedom::fixed};
  for (const std::string& name : request.free) {
    const Term term = term_for("free", name);
    const bool of_orbit =
        (term >= Term::a1 && term <= Term::eccentricity) || term == Term::orbit_noise;
    const bool of_sky = term == Term::position || term == Term::proper_motion;
    if (freedoms[term].mode == Freedom::fixed)
      throw InputError("`free`: {} is also in `fix`", name);
    if (term >= Term::glitch)
      throw InputError("`free`: {} needs a date, so it is only ever tested", name);
    if ((of_orbit && !model.orbit) || (of_sky && !model.position)) {
      throw InputError("`free`: {} needs a solution with {}", name,
                       of_orbit ? "an orbit" : "a position");
    }
    freedoms[term].mode = Freedom::free;
  }
}

void check(const RefineRequest& request) {
  if (request.par.has_value() == request.from.has_value())
    throw InputError("give either `par` or `from`");
  if (request.candidate && !request.from) throw InputError("`candidate`: it needs `from`");
  check_positive("budget", request.budget);
}

// Where the search starts.
struct Origin {
  std::string name;
  std::string par_text;
  FitStart start;
  std::optional<Findings> search{};  // with only that candidate
  std::vector<Photon> photons{};     // that search's, if its folder has them
};

Origin from_par(const fs::path& path) {
  const TimingModel model = read_solution(path);
  return {path.string(), read_file(path, kMaxParBytes), {model, model, {}}};
}

// A survey's source is known by the times of its photons, which barycentring moves by up to 510 s.
const StoredSource& source_with(const GatheredResults& gathered, const PhotonInput& photons) {
  constexpr double kLightSeconds = 520;
  const StoredSearch& search = gathered.search();
  if (search.sources.size() == 1) return search.sources.front();
  const log::Scope quiet([](log::Severity, std::string_view) {});  // They will be read again.
  const PhotonList list = load_photons(photons, std::nullopt);
  std::vector<const StoredSource*> matches;
  for (const StoredSource& source : search.sources) {
    for (const StoredPlan& plan : std::span(source.plans).first(source.plans.empty() ? 0 : 1)) {
      const auto unit =
          plan.summary ? any_unit_in(search.folder / plan.place, plan.summary->id) : std::nullopt;
      if (!unit) continue;
      std::vector<double> given;
      for (const ObservedPhoton& photon : list.photons)
        given.push_back(photon.detection.time - epoch_of(unit->search));
      const std::vector<double> searched = arrival_seconds(all_photons(*unit));
      if (std::min(share_among(given, searched, kLightSeconds),
                   share_among(searched, given, kLightSeconds)) > 0.9)
        matches.push_back(&source);
    }
  }
  if (matches.size() == 1) return *matches.front();
  throw InputError(
      "`from`: {} of the survey's sources have these photons; name one's folder, such as {}",
      matches.empty() ? "none" : std::to_string(matches.size()),
      (search.folder / (matches.empty() ? search.sources[0] : *matches[0]).place).string());
}

// The verdict may have ranked the candidates anew, so the number is that of the folder's
// result.json, if it has one.
const Candidate& candidate_numbered(u64 number, const Findings& merged, const fs::path& folder) {
  const std::optional<double> hertz = reported_signal(folder, number - 1);
  const auto found = std::ranges::find(merged.candidates, hertz,
                                       [](const Candidate& some) { return some.signal.at[kF0]; });
  return found != merged.candidates.end() ? *found : merged.candidates[number - 1];
}

Origin from_search(const RefineRequest& request, const fs::path& folder, Observer& observer) {
  GatheredResults gathered(load_search(folder));
  gathered.add(folder);
  std::optional<Findings> merged;
  std::vector<Photon> photons;
  if (!gathered.search().sources.empty()) {
    const StoredSource& source = source_with(gathered, request.photons);
    merged = gathered.merge(source, {}, observer);
    photons = gathered.photons(source, {});
  }
  if (!merged) throw InputError("{}: this folder has no whole *.result file", folder.string());
  const u64 number = request.candidate.value_or(1);
  if (number < 1 || number > merged->candidates.size()) {
    throw InputError("`candidate`: {} is not from 1 to the {} of {}", number,
                     merged->candidates.size(), folder.string());
  }
  const Candidate& candidate = candidate_numbered(number, *merged, folder);
  Findings own{merged->search_of(candidate), {candidate}, merged->missing, merged->followed_up};
  own.search.unit_count = merged->search.unit_count;
  const FitStart start = fit_start(candidate, own.search);
  return {fmt::format("candidate {} of {}", number, folder.string()), format_par(start.guess),
          start, own, photons};
}

// As for a search, the budget does not count.
u64 refinement_id(const RefineRequest& request, const Origin& origin) {
  InputHash hash;
  hash.add("refine", photon_fingerprint(request.photons), origin.par_text, request.free,
           request.fix);
  return hash.value();
}

// Only a candidate that is significant in these same photons needs no search.
bool is_proven(const Origin& origin, const UnitPhotons& photons) {
  constexpr double kSameShare = 0.99;
  if (!origin.search || !origin.search->detected() || origin.photons.empty()) return false;
  const TimingModel& guess = origin.start.guess;
  const Folded then = UnitPhotons(origin.photons, origin.search->search).fold(guess);
  const Folded now = photons.fold(guess);
  const double searched_h = h_test(then.phase_turns, then.weights).h;
  return share_among(then.emitted_seconds, now.emitted_seconds, 1e-3) > kSameShare &&
         h_test(now.phase_turns, now.weights).h > kSameShare * searched_h;
}

Refinement refine_origin(const Origin& origin, const RefineRequest& request,
                         const UnitPhotons& photons) {
  std::map<Term, double> widths;
  for (const std::string& name : request.free) widths[term_for("free", name)] = kFreedTurns;
  if (!origin.search) {
    return refine_box({origin.par_text, photons, origin.start.freedoms, widths,
                       log_trials_in(origin.par_text).has_value()},
                      photons, request.budget);
  }
  return refine_candidate(origin.search->search, origin.start, photons, widths, request.budget);
}

void search_about(Origin& origin, const RefineRequest& request, const PhotonList& list,
                  const UnitPhotons& photons) {
  const Refinement found = refine_origin(origin, request, photons);
  const auto& [box, peak] = found;
  if (box.shifts().empty()) {
    // A good radio solution is often better than photons can tell.
    log::send(
        par_uncertainties(origin.par_text).empty() ? log::Severity::warning : log::Severity::info,
        fmt::format("{}: no term has an uncertainty that matters to these photons, so there is one "
                    "trial; see "
                    "`free`",
                    origin.name));
  } else {
    log::info("searched {} to {:.1f}σ: {:.3g} coherent trials, on a grid for {}",
              listed(box.names()), peak.radius_sigmas, peak.trials,
              counted(peak.harmonics, "harmonic"));
  }
  // A search chose its candidate, perhaps by these photons, so its trials count too.
  const double earlier = origin.search ? origin.search->search.summary.log_coherent_trials
                                       : log_trials_in(origin.par_text).value_or(0);
  if (origin.search) {
    origin.start.guess = found.best();
  } else {
    origin.start = box.start_at(peak.sigmas);
  }
  origin.search = refine_findings(box, peak, origin.start.guess, list, photons, earlier);
}

}  // namespace

Report refine(const RefineRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  const ThreadAllowance threads(platform::usable_cores());
  check(request);
  std::optional<OutputFolder> out;
  if (request.out) out.emplace(*request.out, input_files(request.photons, request.par), observer);
  Origin origin = request.par ? from_par(*request.par)
                              : from_search(request, request.from.value_or(""), observer);
  apply_choices(request, origin.start.guess, origin.start.freedoms);
  const std::optional<SkyPosition> position = origin.start.guess.position;
  const PhotonList list = load_photons(request.photons, position);
  if (!position && list.needs_position()) {
    throw InputError("{}: it has no position, which {} needs", origin.name, list.name);
  }
  if (std::ranges::max(weights_of(list)) <= 0)
    throw InputError("{}: every photon's weight is 0", list.name);
  stop_if_cancelled(observer);

  const UnitPhotons photons(list, position);
  const u64 id = refinement_id(request, origin);
  if (out) out->claim(id);
  if (!is_proven(origin, photons)) {
    with_file_name(origin.name, [&] { search_about(origin, request, list, photons); });
  }
  stop_if_cancelled(observer);
  origin.search.value().search.id = id;
  Outcome outcome = Judge(photons).judge_one(std::move(*origin.search), origin.start,
                                             request.from ? request.budget : 0);
  Provenance provenance = provenance_of(request.photons, list, request.command);
  provenance.photons = &list;
  return conclude(std::move(outcome), photons, request.out.value_or(""), provenance);
}

}  // namespace spinseek::api
