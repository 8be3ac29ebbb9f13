#include "app/request/search_id.h"

#include "app/request/input_hash.h"
#include "app/timing/par_file.h"
#include "app/unit/work_unit.h"

namespace spinseek {
namespace {

u64 par_fingerprint(const std::filesystem::path& par, const TimingModel& known) {
  std::error_code ignored;
  // A pipe cannot be read again.
  return std::filesystem::is_regular_file(par, ignored) ? file_fingerprint(par)
                                                        : fingerprint(format_par(known));
}

// Numbers of sigmas are rounded, so none of this depends on libm.
void add_priors(InputHash& hash, const Gaussians& gaussians, const Target& target) {
  const auto add = [&](const char* name, const auto& prior) {
    if (prior) hash.add(name, prior->value, prior->sigma);
  };
  add("f0_gaussian", gaussians.f0);
  add("f1_gaussian", gaussians.f1);
  add("f2_gaussian", gaussians.f2);
  add("pb_gaussian", gaussians.pb);
  add("a1_gaussian", gaussians.a1);
  add("ecc_gaussian", gaussians.ecc);
  add("tasc_gaussian", gaussians.tasc);
  add("braking_index_gaussian", gaussians.braking_index);
  add("om_gaussian", gaussians.om);
  add("t0_gaussian", gaussians.t0);
  const SearchPriors& priors = target.request.priors;
  if (priors == SearchPriors{}) return;
  if (const auto& at = target.known.position; at && !priors.source.empty()) {
    hash.add("source", priors.source, at->ra_degrees, at->dec_degrees);
  }
  hash.add("sky_ellipse", priors.ellipse.major, priors.ellipse.minor, priors.ellipse.angle);
  hash.add("min_age", priors.least_age_years);
  hash.add("coverage", priors.coverage, priors.sky_coverage);
}

// A folder is known by its id, so the names and their order here must stay. A new input is added
// only where it differs from its default.
void add_box(InputHash& hash, const BoxRequest& box, const Target& target) {
  hash.add("f0", box.f0);
  hash.add("f1", box.f1.value_or(Range{}));
  if (target.request.regions > 1) hash.add("regions", target.request.regions);
  hash.add("epoch", box.epoch);
  if (box.par) hash.add("par", par_fingerprint(*box.par, target.known));
  hash.add("ra", box.ra);
  hash.add("dec", box.dec);
  hash.add("sky_radius", box.sky_radius.value_or(target.likely_sky_radius.value_or(0)));
  hash.add("pb", box.pb);
  hash.add("a1", box.a1);
  if (box.tasc) hash.add("tasc", box.tasc->first, box.tasc->last);
  hash.add("max_companion_mass", box.max_companion_mass);
  if (target.request.bank_file) hash.add("bank", target.request.bank_file->fingerprint());
  hash.add("harmonics", box.distinct_harmonics());
  hash.add("veto_below", box.veto_below);
  hash.add("window", box.depth.window);
  hash.add("max_photons", box.max_photons);
  hash.add("max_pairs", box.depth.max_pairs.value_or(kPlainDepth.max_pairs));
  hash.add("mismatch", box.depth.mismatch.value_or(kPlainDepth.mismatch));
  hash.add("oversample", box.depth.oversample.value_or(kPlainDepth.oversample));
  hash.add("band_fraction", box.depth.band_fraction.value_or(kPlainDepth.band_fraction));
  hash.add("follow_up", box.follow_up);
  hash.add("transform_size", box.depth.transform_size);
  hash.add("f2", box.f2);
  hash.add("ecc", box.ecc);
  hash.add("comb", box.depth.comb);
  hash.add("cascade", box.depth.cascade);
  if (box.depth.taps > 1U) hash.add("taps", *box.depth.taps);
  if (box.depth.eras > 1U) hash.add("eras", *box.depth.eras);
  if (box.braking_index) hash.add("braking_index", *box.braking_index);
  if (box.steady) hash.add("steady", 1U);
  if (box.om) hash.add("om", *box.om);
  if (box.t0) hash.add("t0", box.t0->first, box.t0->last);
  add_priors(hash, box.gaussians, target);
}

}  // namespace

u64 regions_id(const PlanRequest& request, const Target& target, u64 photons,
               const Population& population) {
  InputHash hash;
  hash.add("photons", photons);
  add_box(hash, request.box, target);
  hash.add("any_f1", u32{!request.box.f1});
  if (request.box.population) {
    for (const KnownPulsar& pulsar : population.pulsars) hash.add("pulsar", pulsar.f0, pulsar.f1);
  }
  hash.add("units", request.least_units());
  if (request.unit_time) hash.add("unit_time", *request.unit_time, request.unit_device);
  return hash.value();
}

u64 search_id(const PlanRequest& request, const Target& target, u64 photons, const Depth& depth,
              u32 units, u32 scoring) {
  InputHash hash;
  hash.add("scoring", scoring);
  hash.add("photons", photons);

  BoxRequest box = request.box;
  if (target.has_likely_f1) box.f1 = target.request.box[kF1];
  for_each_setting([](const char*, auto& given, auto chosen) { given = chosen; }, box.depth, depth);
  add_box(hash, box, target);

  hash.add("units", request.sizes_units_here() ? units : request.least_units());
  if (request.unit_time && !request.sizes_units_here()) {
    hash.add("unit_time", *request.unit_time, request.unit_device);
  }
  return hash.value();
}

}  // namespace spinseek
