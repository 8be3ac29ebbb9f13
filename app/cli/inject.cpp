// spinseek inject: the part of simulated pulsars that a search finds, against their pulsed
// fraction.
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "app/cli/box_flags.h"
#include "app/cli/local_run.h"
#include "app/cli/quantities.h"
#include "app/report/injection.h"
#include "app/report/wording.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

using Json = nlohmann::ordered_json;

struct InjectFlags {
  BoxFlags box;
  RunFlags run;
  Simulation observation{
      .span_days = 2000, .source_fraction = 0.6, .visible_fraction = 0.4, .pulsars = {}};
  int photons = 4000;
  std::string profiles = "narrow,sinusoid,double";
  std::string levels = "0.5,0.7,0.85,1";
  std::optional<std::string> pulsed_fractions;
  int runs = 20;
  bool json = false;
};

struct Case {
  std::string name;
  Profile profile = Profile::narrow;
  double stated = 0;
  double pulsed_fraction = 0;
};

std::vector<Case> cases_of(const InjectFlags& flags, const Sensitivity& stated) {
  const std::array<Case, 3> profiles{{{"narrow", Profile::narrow, stated.narrow},
                                      {"sinusoid", Profile::sinusoid, stated.sinusoid},
                                      {"double", Profile::double_peak, stated.double_peak}}};
  const char* flag = flags.pulsed_fractions ? "--pulsed-fractions" : "--levels";
  const std::string values = flags.pulsed_fractions.value_or(flags.levels);
  std::vector<Case> cases;
  for (const std::string_view word : split_words(values, ",")) {
    const double value = range_flag(flag, std::string(word), {0, 100}).low;
    if (value == 0) {
      cases.push_back({"noise"});
      continue;
    }
    for (const std::string_view name : split_words(flags.profiles, ",")) {
      const auto* const known = std::ranges::find(profiles, name, &Case::name);
      if (known == profiles.end()) {
        throw InputError("--profiles: {} is not narrow, sinusoid or double", excerpt(name));
      }
      Case& added = cases.emplace_back(*known);
      added.pulsed_fraction = value * (flags.pulsed_fractions ? 1 : added.stated);
      if (added.pulsed_fraction > 1) {
        throw InputError("{}: {} makes a pulsed fraction of {:.2f} for '{}'; it cannot be over 1",
                         flag, word, added.pulsed_fraction, name);
      }
    }
  }
  if (cases.empty()) throw InputError("{} and --profiles: each needs at least one value", flag);
  return cases;
}

Json run_case(const InjectFlags& flags, const InjectionSetup& setup, const Case& which,
              LocalRun& local) {
  int found = 0;
  int right_spin = 0;
  int false_alarms = 0;
  double least_log10 = 0;
  const double cpu_before = local.usage().cpu;
  for (int i = 0; i < flags.runs; ++i) {
    const InjectionOutcome outcome =
        inject(setup, which.profile, which.pulsed_fraction, flags.observation.seed + i,
               [&](const WorkUnit& unit) { return local.run(unit).result; });
    found += outcome.found ? 1 : 0;
    right_spin += outcome.right_spin ? 1 : 0;
    false_alarms += outcome.false_alarms > 0 ? 1 : 0;
    least_log10 = std::min(least_log10, outcome.log10_false_alarm);
  }
  return {{"profile", which.name},
          {"pulsed_fraction", which.pulsed_fraction},
          {"stated_sensitivity", which.stated},
          {"runs", flags.runs},
          {"found", found},
          {"right_spin", right_spin},
          {"false_alarms", false_alarms},
          {"least_false_alarm_probability", std::pow(10, least_log10)},
          {"cpu_seconds", (local.usage().cpu - cpu_before) / flags.runs}};
}

std::string table_text(const Json& rows) {
  Table table{
      {"profile", "pulsed fraction", "runs", "found", "right spin", "false alarms", "CPU s a run"}};
  for (const Json& row : rows) {
    table.push_back({row["profile"].get<std::string>(),
                     fmt::format("{:.3f}", row["pulsed_fraction"].get<double>()),
                     row["runs"].dump(), row["found"].dump(), row["right_spin"].dump(),
                     row["false_alarms"].dump(),
                     fmt::format("{:.3f}", row["cpu_seconds"].get<double>())});
  }
  return aligned_text(table);
}

int run(InjectFlags& flags) {
  Simulation& observation = flags.observation;
  observation.photons = static_cast<std::size_t>(flags.photons);
  observation.position = flags.box.check().value_or(observation.position);
  const PhotonList noise = simulate(observation);
  const Target target = flags.box.target(noise);
  if (target.request.bank_file || target.request.max_companion_solar_masses) {
    throw InputError(
        "pulsars are injected all over a box, so --bank and --max-companion-mass do not apply");
  }
  const SearchPhotons source(noise, target.known, target.epoch);
  const InjectionSetup setup{observation, target.known, target.epoch, target.request,
                             default_depth(source, target.request, target.limits)};
  const Plan plan(source, setup.request, setup.depth);
  const std::vector<Case> cases = cases_of(flags, plan.search().summary.sensitivity);

  LocalRun local(flags.run, cases.size() * flags.runs * plan.search().unit_count);
  Json rows = Json::array();
  for (const Case& which : cases) rows.push_back(run_case(flags, setup, which, local));
  fmt::print("{}", flags.json ? rows.dump(2) + "\n" : table_text(rows));
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<InjectFlags>();
  flags.option("--profiles", values->profiles, "The shapes of pulse to inject");
  flags.option("--levels", values->levels,
               "Pulsed fractions, in units of the sensitivity that 'plan' states; 0 is noise");
  flags.option("--pulsed-fractions", values->pulsed_fractions,
               "The fractions themselves, in place of --levels");
  flags.bounded("--runs", values->runs, 1, 1'000'000, "Searches for each profile and fraction");
  flags.option("--seed", values->observation.seed, "Of the first run; each next one adds 1");
  flags.flag("--json", values->json, "Print JSON");
  flags.group("Observation, as for 'simulate'");
  flags.bounded("--photons", values->photons, 10, 10'000'000, "How many");
  flags.bounded("--days", values->observation.span_days, 1e-3, 15000.0, "The span, from MJD 55000");
  flags.bounded("--source-fraction", values->observation.source_fraction, 1e-6, 1.0,
                "The part of the photons that come from the source");
  flags.bounded("--visible-fraction", values->observation.visible_fraction, 0.01, 1.0,
                "The part of each spacecraft orbit with photons");
  values->box.declare(flags);
  values->run.declare(flags);
  return [values] { return run(*values); };
}

const Command kInject(82, "inject", "Measure a search's sensitivity on simulated pulsars", declare);

}  // namespace
}  // namespace spinseek::cli
