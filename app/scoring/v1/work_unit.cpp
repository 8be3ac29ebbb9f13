#include "app/scoring/v1/work_unit.h"

#include <algorithm>

#include "app/scoring/v1/codec.h"
#include "app/screen/container.h"

namespace spinseek::v1 {

namespace {

void check_axes(const ListedBand& band) {
  for (const Template& where : band.templates) {
    if (where.a1 > kLargestAxis || where.a1 < -kLargestAxis) {
      throw InputError("an orbit's axis is over {} light-seconds", kLargestAxis >> 32);
    }
  }
}

void check_follow_up(const WorkUnit& unit) {
  const std::vector<Photon>& faint = unit.faint_photons;
  const auto out_of_range = [](const Photon& photon) {
    return photon.weight > SS_MAX_WEIGHT || photon.arrival > kFarthestArrival ||
           photon.arrival < -kFarthestArrival;
  };
  if (!std::is_sorted(faint.begin(), faint.end(), arrives_earlier) ||
      std::any_of(faint.begin(), faint.end(), out_of_range)) {
    throw InputError("the follow-up's photons are out of order or out of range");
  }
  if (unit.followed == 0) return;
  if (unit.followed > unit.list_length || unit.search.harmonics.empty() ||
      faint.size() + unit.photons.size() > SS_MAX_FOLLOW_PHOTONS) {
    throw InputError("its follow-up has too many peaks or photons, or no harmonic");
  }
}

}  // namespace

std::vector<Photon> all_photons(const WorkUnit& unit) {
  const std::vector<Photon>& screened = unit.photons;
  std::vector<Photon> all(screened.size() + unit.faint_photons.size());
  std::merge(screened.begin(), screened.end(), unit.faint_photons.begin(), unit.faint_photons.end(),
             all.begin(), arrives_earlier);
  return all;
}

Workload workload_of(const WorkUnit& unit) {
  Workload workload;
  workload.photons = unit.photons;
  workload.window = unit.window;
  workload.frequency_step = unit.frequency_step;
  workload.log2_cells = unit.log2_cells;
  workload.log2_bucket_cells = unit.log2_bucket_cells;
  workload.list_length = unit.list_length;
  for (const ListedBand& band : unit.bands) {
    workload.bands.push_back({band.centre, band.first_cell, band.end_cell, band.f1_first,
                              band.f1_step, band.f1_count, TemplateRange(band.templates)});
  }
  return workload;
}

u64 unit_id(const WorkUnit& unit) { return fingerprint(Codec::encode(unit)); }

std::string format_work_unit(const WorkUnit& unit) {
  return seal(FileKind::work_unit, kFormat, Codec::encode(unit));
}

WorkUnit decode_work_unit(std::string_view contents) {
  auto unit = Codec::decode<WorkUnit>(contents);
  if (unit.number >= unit.search.unit_count) {
    throw InputError("it is unit {} of a search that has {}", unit.number, unit.search.unit_count);
  }
  check_limits(unit.search);
  check_limits(workload_of(unit));
  for (const ListedBand& band : unit.bands) check_axes(band);
  check_follow_up(unit);
  return unit;
}

}  // namespace spinseek::v1
