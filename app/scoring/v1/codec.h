// The order of the fields in version 1's files. docs/formats.md describes them.
#pragma once

#include "app/scoring/v1/checkpoint.h"
#include "app/scoring/v1/result.h"
#include "base/archive.h"

namespace spinseek::v1 {

struct Format;
using Codec = spinseek::Codec<Format>;

template <class Archive>
void fields(Archive& archive, Range& range) {
  archive(range.low, range.high);
}

template <class Archive>
void fields(Archive& archive, Photon& photon) {
  archive(photon.arrival, photon.east, photon.north, photon.toward, photon.weight);
}

template <class Archive>
void fields(Archive& archive, Template& where) {
  archive(where.a1, where.orbit_frequency, where.orbit_phase, where.east, where.north,
          where.toward);
}

template <class Archive>
void fields(Archive& archive, ListedBand& band) {
  archive(band.centre, band.first_cell, band.end_cell, band.f1_first, band.f1_step, band.f1_count,
          band.templates);
}

template <class Archive>
void fields(Archive& archive, ListedCell& cell) {
  archive(cell.band, cell.address.template_index, cell.address.f1_index, cell.address.cell,
          cell.score.binned, cell.score.unbinned);
}

template <class Archive>
void fields(Archive& archive, Peak& peak) {
  archive(peak.cell, peak.frequency, peak.f1, peak.where, peak.binned_s, peak.s);
}

template <class Archive>
void fields(Archive& archive, Track& track) {
  archive(track.peak, track.at, track.score);
}

template <class Archive>
void fields(Archive& archive, SearchSummary& summary) {
  archive(summary.photons, summary.screened_photons, summary.largest_weight, summary.window_seconds,
          summary.reach_seconds, summary.mismatch, summary.cells, summary.trials,
          summary.log_coherent_trials, summary.noise_tail, summary.sensitivity.sinusoid,
          summary.sensitivity.narrow, summary.sensitivity.double_peak, summary.known_par);
}

template <class Archive>
void fields(Archive& archive, SearchInfo& info) {
  archive(info.id, info.unit_count, info.epoch_mjd, info.epoch_in_day, info.ra_degrees,
          info.dec_degrees, info.box, info.harmonics, info.summary);
}

template <class Archive>
void fields(Archive& archive, WorkUnit& unit) {
  archive(unit.scoring_version, unit.search, unit.number, unit.photons, unit.window,
          unit.frequency_step, unit.log2_cells, unit.log2_bucket_cells, unit.list_length,
          unit.bands, unit.followed, unit.faint_photons);
}

template <class Archive>
void fields(Archive& archive, Result& result) {
  archive(result.scoring_version, result.search, result.unit_number, result.unit_id, result.peaks,
          result.solutions);
}

template <class Archive>
void fields(Archive& archive, Checkpoint& checkpoint) {
  archive(checkpoint.unit_id, checkpoint.screen.trials_done, checkpoint.screen.cells,
          checkpoint.follow.stages_done, checkpoint.follow.tracks);
}

}  // namespace spinseek::v1
