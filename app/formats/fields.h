// The order in files of the fields of a workload and of the structures in kernels/common.
#pragma once

#include "app/formats/screen_progress.h"
#include "app/formats/workload.h"

namespace spinseek {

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
void fields(Archive& archive, Band& band) {
  archive(band.centre, band.first_cell, band.end_cell, band.f1_first, band.f1_step, band.f1_count,
          band.templates);
}

template <class Archive>
void fields(Archive& archive, Workload& workload) {
  archive(workload.photons, workload.window, workload.frequency_step, workload.log2_cells,
          workload.log2_bucket_cells, workload.list_length, workload.bands);
}

template <class Archive>
void fields(Archive& archive, ListedCell& cell) {
  archive(cell.band, cell.address.template_index, cell.address.f1_index, cell.address.cell,
          cell.score.binned, cell.score.unbinned);
}

template <class Archive>
void fields(Archive& archive, ScreenProgress& progress) {
  archive(progress.trials_done, progress.cells);
}

}  // namespace spinseek
