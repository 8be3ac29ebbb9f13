#include "app/request/photon_input.h"

#include <algorithm>

#include "app/photons/cuts.h"
#include "app/photons/spacecraft/observers.h"
#include "app/request/input_hash.h"
#include "base/checks.h"

namespace spinseek {
namespace {

PhotonList read_files(const ReadOptions& options) {
  check(options);
  return read_photons(options);
}

Mjd detection_time(const ObservedPhoton& photon) { return photon.detection.time; }

void check_list(const PhotonList& list) {
  if (list.photons.empty()) throw InputError("`photons`: there are none");
  if (!std::ranges::is_sorted(list.photons, {}, detection_time)) {
    throw InputError("`photons`: they are not in order of time");
  }
  std::vector<u32> rows;
  for (const ObservedPhoton& photon : list.photons) {
    if (!Range{0, 1}.holds(photon.weight)) {
      throw InputError("`photons`: row {} has the weight {}, not from 0 to 1", photon.row,
                       photon.weight);
    }
    rows.push_back(photon.row);
  }
  std::ranges::sort(rows);
  if (const auto twice = std::ranges::adjacent_find(rows); twice != rows.end()) {
    throw InputError("`photons`: two of them have the row number {}", *twice);
  }
}

void add_position(InputHash& hash, const char* name, const std::optional<SkyPosition>& at) {
  if (!at) return;
  hash.add(name, at->ra_degrees, at->dec_degrees, at->pm_ra_mas_per_year, at->pm_dec_mas_per_year,
           at->parallax_mas, at->epoch);
}

u64 fingerprint_of(const ReadOptions& options) {
  InputHash hash;
  for (const std::string& path : expand_file_lists(options.files)) {
    hash.add("file", file_fingerprint(path));
  }
  for (const std::string& name : options.spacecraft) {
    // They are not opened for photons that need none, and may then be anything.
    try {
      for (const std::string& path : expand_file_lists({name})) {
        hash.add("spacecraft", path == "none" ? 0 : file_fingerprint(path));
      }
    } catch (const InputError&) {
      hash.add("spacecraft", name);
    }
  }
  hash.add("weights", options.weights);
  hash.add("psf_mu", options.psf_mu.value_or(kDefaultPsfMu));
  if (!options.weights && options.psf_mu == kDefaultPsfMu) hash.add("psf_in_place_of_fit");
  if (options.catalogue) hash.add("catalogue", file_fingerprint(*options.catalogue));
  const PhotonCuts& cuts = options.cuts;
  if (cuts.energy_mev) hash.add("energy", cuts.energy_mev->low, cuts.energy_mev->high);
  if (cuts.time_mjd) hash.add("time", cuts.time_mjd->low, cuts.time_mjd->high);
  hash.add("radius", cuts.radius_degrees);
  hash.add("max_zenith", cuts.max_zenith_degrees);
  hash.add("min_weight", cuts.min_weight);
  hash.add("event_class", cuts.event_class);
  if (cuts.good_times) hash.add("good_times");
  hash.add("seconds_from", options.text.seconds_from);
  hash.add("text_frame", std::string(frame_name(options.text.frame)));
  add_position(hash, "position", options.position);
  return hash.value();
}

u64 fingerprint_of(const Photons& photons) {
  if (photons.fingerprint) return *photons.fingerprint;
  InputHash hash;
  for (const ObservedPhoton& photon : photons.list.photons) {
    const Vec3& observer = photon.detection.observer;
    hash.add("", photon.detection.time, observer.x, observer.y, observer.z, double{photon.weight});
  }
  add_position(hash, "centre", photons.list.centre);
  add_position(hash, "corrected_for", photons.list.corrected_for);
  return hash.value();
}

bool needs_reading_again(const Photons& photons, const std::optional<SkyPosition>& position) {
  if (!photons.read_with || !photons.fingerprint) return false;
  const ReadOptions& options = *photons.read_with;
  const PhotonList& list = photons.list;
  const bool weighed_here = list.weight_source == WeightSource::fit ||
                            list.weight_source == WeightSource::psf || list.has_source_columns;
  // Without a position, a LAT file gets no weights by default.
  const bool lacked_position = !options.position && !list.centre;
  if (!weighed_here && !lacked_position && !options.cuts.radius_degrees &&
      list.frame != TimeFrame::barycentre) {
    return false;
  }
  const auto hash_of = [](const std::optional<SkyPosition>& at) {
    InputHash hash;
    add_position(hash, "position", at);
    return hash.value();
  };
  const auto ephemeris_of = [](const auto& at) { return at.value_or(SkyPosition{}).ephemeris; };
  return hash_of(position) != hash_of(options.position) ||
         (list.frame == TimeFrame::barycentre &&
          ephemeris_of(position) != ephemeris_of(options.position));
}

// As reading does, this takes barycentred times of no known position to be the source's.
PhotonList for_position(PhotonList list, const SkyPosition& position) {
  check_in_field(list, position);
  warn_if_far(list, position);
  if (list.needs_position()) return list;
  list.corrected_for = position;
  list.corrected_for->ephemeris = list.ephemeris.value_or(position.ephemeris);
  const Barycentring barycentring(*list.corrected_for);
  for (ObservedPhoton& photon : list.photons)
    photon.detection = barycentring.undo(photon.detection.time);
  std::ranges::stable_sort(list.photons, {}, detection_time);
  return list;
}

}  // namespace

void check(const ReadOptions& options) {
  if (options.files.empty()) throw InputError("`files`: name at least one");
  if (options.psf_mu) check_between("psf_mu", *options.psf_mu, 1, 6);
  if (const auto& name = options.cuts.event_class) check_event_class(*name);
}

Photons read(const ReadOptions& options, Observer& observer) {
  const log::Scope messages = listen(observer);
  return {read_files(options), fingerprint_of(options), options};
}

Photons read(const PhotonArrays& arrays, const ReadOptions& options, Observer& observer) {
  const log::Scope messages = listen(observer);
  return {read_arrays(arrays, options)};
}

const ReadOptions* files_behind(const PhotonInput& input) {
  const auto* photons = std::get_if<Photons>(&input);
  if (photons == nullptr) return &std::get<ReadOptions>(input);
  return photons->read_with ? &*photons->read_with : nullptr;
}

std::vector<std::filesystem::path> input_files(const PhotonInput& input,
                                               const std::optional<std::filesystem::path>& par) {
  const ReadOptions* options = files_behind(input);
  std::vector<std::filesystem::path> files;
  if (par) files.push_back(*par);
  if (options == nullptr) return files;
  for (const auto* names : {&options->files, &options->spacecraft}) {
    for (const std::string& name : *names) {
      if (name.starts_with('@')) files.emplace_back(name.substr(1));
      try {
        for (const std::string& path : expand_file_lists({name})) files.emplace_back(path);
      } catch (const InputError&) {
        continue;  // Reading reports a bad list, if it needs that list at all.
      }
    }
  }
  if (options->catalogue) files.emplace_back(*options->catalogue);
  return files;
}

PhotonList load_photons(const PhotonInput& input, const std::optional<SkyPosition>& position) {
  const auto* photons = std::get_if<Photons>(&input);
  if (photons != nullptr && !needs_reading_again(*photons, position)) {
    check_list(photons->list);
    return position ? for_position(photons->list, *position) : photons->list;
  }
  ReadOptions options = *files_behind(input);
  if (photons != nullptr && fingerprint_of(options) != photons->fingerprint) {
    throw InputError("{}: it has changed since it was read, and this call must read it again",
                     photons->list.name);
  }
  if (position || photons != nullptr) options.position = position;
  return read_files(options);
}

u64 photon_fingerprint(const PhotonInput& input) {
  return std::visit([](const auto& given) { return fingerprint_of(given); }, input);
}

}  // namespace spinseek
