#include "python/call.h"

#include "app/api/plan.h"
#include "app/api/search.h"
#include "app/cli/fold_flags.h"
#include "app/cli/plan_flags.h"
#include "app/cli/quantities.h"
#include "app/cli/refine_flags.h"
#include "app/cli/run_flags.h"
#include "app/cli/simulate_flags.h"
#include "app/request/target.h"
#include "base/error.h"

namespace spinseek::python {
namespace {

using Out = std::optional<std::filesystem::path>;

struct ReadKeywords {
  cli::PhotonFlags photons;
  std::optional<std::string> ra, dec;
  BoxRequest place;

  void declare(cli::Flags& flags) {
    flags.group("The source, for weights and cuts");
    flags.option("--ra", ra, "Degrees, or hh:mm:ss (default: the file's centre)");
    flags.option("--dec", dec, "Degrees, or dd:mm:ss");
    flags.option("--par", place.par, "Take the position from here");
    photons.declare(flags);
  }

  ReadOptions options() {
    if (ra.has_value() != dec.has_value()) throw InputError("give both `ra` and `dec`");
    if (ra) check_ra(place.ra.emplace(cli::ra_flag("--ra", *ra)));
    if (dec) check_dec(place.dec.emplace(cli::dec_flag("--dec", *dec)));
    ReadOptions all = photons.options();
    all.position = known_before(place).position;
    return all;
  }
};

struct SearchKeywords {
  cli::PlanFlags planning;
  RunOptions run;
  Out out;

  void declare(cli::Flags& flags) {
    flags.option("--out", out, "A folder for the results; the same one resumes (default: none)");
    planning.declare(flags);
    cli::declare_run(flags, run);
  }
};

struct PlanKeywords {
  cli::PlanFlags planning;
  RunOptions run;
  Out out;
  bool lazy = false;
  bool dry_run = false;

  void declare(cli::Flags& flags) {
    flags.option("--out", out, "A folder for the work units (default: none)");
    flags.flag("--lazy", lazy, "Write the plan but no units; 'spinseek units' makes those");
    flags.flag("--dry-run", dry_run, "Write nothing, even with --out");
    planning.declare(flags);
    cli::declare_device(flags, run);
  }
};

template <class CommandFlags>
struct WithOut : CommandFlags {
  Out out;

  void declare(cli::Flags& flags) {
    flags.option("--out", out, "Write there what the command writes (default: nothing)");
    CommandFlags::declare(flags);
  }
};

template <class Keywords>
std::vector<cli::FlagHelp> described() {
  Keywords keywords;
  return cli::describe_flags([&](cli::Flags& flags) { keywords.declare(flags); });
}

template <class Keywords>
Keywords parsed(const Call& call) {
  Keywords keywords;
  cli::set_flags([&](cli::Flags& flags) { keywords.declare(flags); }, call.flags);
  return keywords;
}

ReadOptions with_files(ReadOptions options, const Call& call) {
  options.files = call.files;
  if (!call.spacecraft.empty()) options.spacecraft = call.spacecraft;
  return options;
}

template <class Asked>
Asked with_photons(Asked request, const Call& call) {
  if (call.photons != nullptr) {
    request.photons = *call.photons;
  } else {
    request.photons = with_files(std::get<ReadOptions>(request.photons), call);
  }
  return request;
}

}  // namespace

std::vector<cli::FlagHelp> flags_of(const std::string& name) {
  if (name == "read") return described<ReadKeywords>();
  if (name == "search") return described<SearchKeywords>();
  if (name == "plan") return described<PlanKeywords>();
  if (name == "fold") return described<cli::FoldFlags>();
  if (name == "refine") return described<WithOut<cli::RefineFlags>>();
  if (name == "simulate") return described<WithOut<cli::SimulateFlags>>();
  throw InputError("there is no call '{}'", name);
}

Photons Call::read() {
  return spinseek::read(with_files(parsed<ReadKeywords>(*this).options(), *this), inbox);
}

Photons Call::read_arrays(const PhotonArrays& arrays) {
  return spinseek::read(arrays, with_files(parsed<ReadKeywords>(*this).options(), *this), inbox);
}

Report Call::search() {
  const auto given = parsed<SearchKeywords>(*this);
  return api::search(with_photons(given.planning.request(given.out, given.run), *this), inbox,
                     command);
}

std::string Call::plan() {
  const auto given = parsed<PlanKeywords>(*this);
  PlanRequest request =
      with_photons(given.planning.request(given.dry_run ? Out() : given.out, given.run), *this);
  request.lazy = given.lazy;
  return api::plan(request, inbox).json;
}

api::Fold Call::fold() {
  return api::fold(with_photons(parsed<cli::FoldFlags>(*this).request(), *this), inbox);
}

Report Call::refine() {
  const auto given = parsed<WithOut<cli::RefineFlags>>(*this);
  api::RefineRequest request = with_photons(given.request(given.out), *this);
  request.command = command;
  return api::refine(request, inbox);
}

Simulated Call::simulate() {
  const auto given = parsed<WithOut<cli::SimulateFlags>>(*this);
  const api::SimulateRequest request = given.request(given.out);
  api::Simulated made = api::simulate(request, inbox);
  return {api::truth_json(request, made.pulsar), made.par, std::move(made.photons)};
}

}  // namespace spinseek::python
