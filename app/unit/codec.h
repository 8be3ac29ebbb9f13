// The order of the fields in units, results and checkpoints. docs/reference/formats.md describes
// them.
#pragma once

#include "app/unit/checkpoint.h"
#include "app/unit/envelope.h"
#include "app/unit/result.h"
#include "base/archive.h"

namespace spinseek::unit_format {

struct Format;

void fields(auto& archive, Range& range) { archive(range.low, range.high); }

// Takes Parameters or a Box. Before format 3 they ended with the node.
void by_parameter(auto& archive, auto& values) {
  const std::size_t count = archive.version > 2 ? kParameterCount : kEps1;
  for (std::size_t i = 0; i < count; ++i) archive(values[i]);
}

void fields(auto& archive, Sensitivity& fractions) {
  archive(fractions.sinusoid, fractions.narrow, fractions.double_peak);
}

void fields(auto& archive, Photon& photon) {
  archive(photon.arrival, photon.east, photon.north, photon.toward, photon.weight);
}

void fields(auto& archive, OrbitEllipsoid& orbits) { archive(orbits.centre, orbits.radii); }

void fields(auto& archive, SearchPriors& priors) {
  archive(priors.source, priors.ellipse.major, priors.ellipse.minor, priors.ellipse.angle,
          priors.orbits, priors.least_age_years, priors.sky_coverage, priors.coverage);
}

void fields(auto& archive, SearchInfo& search) {
  SearchSummary& summary = search.summary;
  archive(search.id, search.unit_count, search.epoch_mjd, search.epoch_in_day, search.ra_degrees,
          search.dec_degrees);
  by_parameter(archive, search.box);
  archive(search.f2, search.eccentricity, search.harmonics);
  archive(summary.photons, summary.screened_photons, summary.largest_weight, summary.window_seconds,
          summary.comb_width, summary.reach_seconds, summary.span_seconds, summary.mismatch,
          summary.cells, summary.trials, summary.log_coherent_trials, summary.noise_tail);
  archive(summary.sensitivity, summary.known_par);
  TimeStructure& structure = summary.structure;
  archive(structure.clock_step, structure.bounds, structure.aliases, structure.flicker,
          summary.sidelobe_hertz, summary.highest_noise_s, summary.weights_are_probabilities,
          summary.limit_spins);
  archive(search.priors);
  if (archive.version <= 2) return;
  archive(search.eras, search.steady, summary.steady_sensitivity, search.spin_noise_turns,
          search.braking_index, search.least_eccentricity, search.periastron_degrees);
}

void fields(auto& archive, Workload& screen) {
  archive(screen.photons, screen.window, screen.least_pair_weight, screen.comb.spacing,
          screen.comb.width, screen.comb.gap, screen.frequency_step, screen.log2_cells,
          screen.log2_bucket_cells, screen.list_length);
  if (archive.version > 2) archive(screen.taps);
}

// The box says how large the metric is.
template <class Archive>
void fields(Archive& archive, Patch& patch) {
  by_parameter(archive, patch.box);
  const std::size_t size = patch.free().size();
  if constexpr (std::is_same_v<Archive, Decoder<Format>>) patch.metric = Matrix(size);
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column < size; ++column) archive(patch.metric(row, column));
  }
  if (archive.version > 2) archive(patch.snug, patch.fineness);
}

void fields(auto& archive, SlotBand& slotted) {
  Band& band = slotted.band;
  archive(band.centre, band.first_cell, band.end_cell, band.f1_first, band.f1_step, band.f1_count);
  archive(slotted.top_hertz, slotted.mismatch, slotted.first_slot, slotted.slots, slotted.rows);
  if (archive.version > 2) archive(slotted.f2.first, slotted.f2.step, slotted.f2.count);
}

void fields(auto& archive, PlannedStage& stage) {
  archive(stage.window, stage.comb_width, stage.least_weight, stage.threshold);
}

void fields(auto& archive, UnitMethod& method) {
  Tiling& tiling = method.tiling;
  archive(tiling.patches, tiling.sky_cosine, tiling.sky_sine, tiling.sky_radius, tiling.mass_limit,
          tiling.ellipse.xx, tiling.ellipse.xy, tiling.ellipse.yy, tiling.orbits, tiling.rows);
  PlannedCascade& cascade = method.cascade;
  archive(method.bands, cascade.entry, cascade.bright, cascade.stages, cascade.entry_share,
          cascade.photons_per_cell);
  if (archive.version <= 2) return;
  FurtherAxes& further = cascade.further;
  archive(tiling.eccentricity, further.f2, further.eccentricity, further.wander_terms);
}

// Units and results are written in the format that they were read in, so that they keep their ids.
void fields(auto& archive, WorkUnit& unit) {
  archive(unit.scoring_version);
  archive.version = unit.scoring_version;
  archive(unit.search, unit.number, unit.workload, unit.method, unit.followed, unit.faint_photons);
}

void fields(auto& archive, ListedCell& cell) {
  archive(cell.band, cell.address.template_index, cell.address.f1_index, cell.address.cell,
          cell.score.binned, cell.score.unbinned);
}

void fields(auto& archive, ListedPass& passed_cell) {
  archive(passed_cell.cell, passed_cell.score);
}

void fields(auto& archive, Peak& peak) {
  archive(peak.cell);
  by_parameter(archive, peak.at);
  archive(peak.binned_s, peak.s, peak.cascade_score);
}

void fields(auto& archive, FollowedCandidate& candidate) {
  archive(candidate.peak);
  by_parameter(archive, candidate.at);
  archive(candidate.score);
}

// In format 2 a wander is FB1 to FB3, at the node.
template <class Archive>
void fields(Archive& archive, BestDetection& seen) {
  archive(seen.peak);
  by_parameter(archive, seen.spin);
  ByDegree& derivatives = seen.wander.derivatives;
  if (archive.version > 2) {
    archive(seen.wander.about_seconds, derivatives, seen.stretch);
  } else {
    archive(seen.spin[kF2], seen.spin[kEps1], seen.spin[kEps2], derivatives[2], derivatives[3],
            derivatives[4]);
    if constexpr (std::is_same_v<Archive, Decoder<Format>>)
      seen.wander.about_seconds = seen.spin[kTasc];
  }
  archive(seen.window_seconds, seen.minus_ln_p, seen.power, seen.h);
}

void fields(auto& archive, Result& result) {
  archive(result.scoring_version);
  archive.version = result.scoring_version;
  archive(result.search, result.unit_number, result.unit_id, result.listed, result.passed_cells,
          result.solutions, result.best_detections);
}

void fields(auto& archive, Checkpoint& checkpoint) {
  archive(checkpoint.unit_id, checkpoint.screen.trials_done, checkpoint.screen.cells,
          checkpoint.screen.passed_cells, checkpoint.follow.stages_done,
          checkpoint.follow.candidates);
}

}  // namespace spinseek::unit_format

namespace spinseek {

using UnitCodec = Codec<unit_format::Format>;
using UnitEncoder = Encoder<unit_format::Format>;
using UnitDecoder = Decoder<unit_format::Format>;

// Opens a unit or a result. Their contents start with the scoring version, and each scoring version
// so far has had the format of its number.
inline Unsealed unseal_scored(FileKind kind, std::string_view file) {
  Unsealed opened = unseal(kind, kFormat, file);
  u32 scoring = 0;
  Decoder(opened.contents)(scoring);
  if (scoring == 0 || scoring > kScoringVersion) {
    throw InputError("it needs scoring version {}, and this spinseek knows only up to {}", scoring,
                     kScoringVersion);
  }
  if (scoring != opened.version) {
    throw InputError("it claims scoring version {} in a file of format {}", scoring,
                     opened.version);
  }
  return opened;
}

}  // namespace spinseek
