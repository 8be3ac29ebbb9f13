#include "python/call.h"

#include "app/api/plan.h"
#include "app/api/search.h"
#include "app/cli/quantities.h"
#include "app/cli/request_flags.h"
#include "app/cli/run_flags.h"
#include "app/request/target.h"
#include "base/error.h"

namespace spinseek::python {
namespace {

using cli::Flags;

constexpr const char* kOutHelp = "Write there what the command writes (default: nothing)";

struct ReadKeywords {
  ReadOptions photons;
  BoxRequest place;
};

struct PlanKeywords : PlanRequest {
  bool dry_run = false;
};

void declare(Flags& flags, ReadKeywords& read) {
  flags.group("The source, for weights and cuts");
  flags.parsed("--ra", read.place.ra, cli::ra_flag,
               "Degrees, or hh:mm:ss (default: the file's centre)");
  flags.parsed("--dec", read.place.dec, cli::dec_flag, "Degrees, or dd:mm:ss");
  flags.option("--par", read.place.par, "Take the position from here");
  cli::declare_photons(flags, read.photons);
}

void declare(Flags& flags, PlanRequest& search) {
  flags.option("--out", search.out,
               "A folder for the results; the same one resumes (default: none)");
  cli::declare_plan(flags, search);
  cli::declare_run(flags, search.run);
}

void declare(Flags& flags, PlanKeywords& plan) {
  flags.option("--out", plan.out, "A folder for the work units (default: none)");
  flags.flag("--lazy", plan.lazy, "Write the plan but no units; 'spinseek units' makes those");
  flags.flag("--dry-run", plan.dry_run, "Write nothing, even with --out");
  cli::declare_plan(flags, plan);
  cli::declare_device(flags, plan.run);
}

void declare(Flags& flags, api::FoldRequest& fold) { cli::declare_fold(flags, fold); }

void declare(Flags& flags, api::RefineRequest& refine) {
  flags.option("--out", refine.out, kOutHelp);
  cli::declare_refine(flags, refine);
}

void declare(Flags& flags, api::SimulateRequest& simulate) {
  flags.option("--out", simulate.out, kOutHelp);
  cli::declare_simulate(flags, simulate);
}

template <class Request>
std::vector<cli::FlagHelp> described() {
  Request request;
  return cli::describe_flags([&](Flags& flags) { declare(flags, request); });
}

template <class Request>
Request parsed(const Call& call) {
  Request request;
  cli::set_flags([&](Flags& flags) { declare(flags, request); }, call.flags);
  return request;
}

ReadOptions with_files(ReadOptions options, const Call& call) {
  options.files = call.files;
  if (!call.spacecraft.empty()) options.spacecraft = call.spacecraft;
  return options;
}

ReadOptions read_options(const Call& call) {
  auto [options, place] = parsed<ReadKeywords>(call);
  if (place.ra.has_value() != place.dec.has_value()) throw InputError("give both `ra` and `dec`");
  if (place.ra) check_ra(*place.ra);
  if (place.dec) check_dec(*place.dec);
  options.position = known_before(place).position;
  return with_files(options, call);
}

template <class Request>
Request with_photons(const Call& call) {
  auto request = parsed<Request>(call);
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
  if (name == "search") return described<PlanRequest>();
  if (name == "plan") return described<PlanKeywords>();
  if (name == "fold") return described<api::FoldRequest>();
  if (name == "refine") return described<api::RefineRequest>();
  if (name == "simulate") return described<api::SimulateRequest>();
  throw InputError("there is no call '{}'", name);
}

Photons Call::read() { return spinseek::read(read_options(*this), inbox); }

Photons Call::read_arrays(const PhotonArrays& arrays) {
  return spinseek::read(arrays, read_options(*this), inbox);
}

Report Call::search() { return api::search(with_photons<PlanRequest>(*this), inbox, command); }

std::string Call::plan() {
  auto request = with_photons<PlanKeywords>(*this);
  if (request.dry_run) request.out.reset();
  return api::plan(request, inbox).json;
}

api::Fold Call::fold() { return api::fold(with_photons<api::FoldRequest>(*this), inbox); }

Report Call::refine() {
  auto request = with_photons<api::RefineRequest>(*this);
  request.command = command;
  return api::refine(request, inbox);
}

Simulated Call::simulate() {
  const auto request = parsed<api::SimulateRequest>(*this);
  api::Simulated made = api::simulate(request, inbox);
  return {api::truth_json(request, made.pulsar), made.par, std::move(made.photons)};
}

}  // namespace spinseek::python
