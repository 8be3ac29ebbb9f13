#include "app/api/inspect.h"

#include <algorithm>

#include "app/photons/events.h"
#include "app/photons/pair_budget.h"
#include "app/photons/spacecraft/spacecraft.h"
#include "app/table/fits_file.h"
#include "app/table/unpack.h"
#include "app/timing/par_file.h"
#include "base/error.h"

namespace spinseek::api {
namespace {

bool is_spacecraft_file(const std::string& path) {
  if (!is_fits(path)) return false;
  FitsFile fits(path);
  return !find_event_table(fits) && find_orbit_table(fits);
}

SpacecraftSummary summarise_spacecraft(const std::string& path) {
  std::vector<SpacecraftTrack::Sample> samples;
  const std::string telescope = read_spacecraft(path, samples);
  const SpacecraftTrack track(std::move(samples));
  return {path, telescope, track.size(), {track.first().days(), track.last().days()}};
}

EventSummary summarise_events(const std::string& path, const ReadOptions& options) {
  const EventFile file = read_events(path, WeightChoice(options.weights), options.text);
  std::optional<Range> mjds;
  if (!file.events.empty()) {
    const auto [first, last] = std::ranges::minmax(file.events, {}, &Event::time);
    mjds = Range{first.time.days(), last.time.days()};
  }
  return {path,       file.format,      file.telescope, file.rows,    mjds,
          file.frame, file.time_system, file.centre,    file.columns, file.weight_columns};
}

Reading summarise_reading(const PhotonList& list) {
  double squares = 0;
  for (const ObservedPhoton& photon : list.photons) squares += photon.weight * photon.weight;
  return {list.photons.size(), list.weighting, list.timing, squares,
          census(list, 2 * Reading::kWindowSeconds).pairs};
}

}  // namespace

Inspection inspect(const InspectRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  check(request.photons);
  const std::optional<SkyPosition> position =
      request.par ? read_par(*request.par).position : std::nullopt;
  Inspection inspection;
  ReadOptions events = request.photons;
  events.files.clear();
  for (const std::string& path : expand_file_lists(request.photons.files)) {
    stop_if_cancelled(observer);
    with_file_name(path, [&] {
      try {
        if (is_spacecraft_file(path)) {
          inspection.files.emplace_back(summarise_spacecraft(path));
        } else {
          inspection.files.emplace_back(summarise_events(path, events));
          events.files.push_back(path);
        }
      } catch (const InputError& error) {
        inspection.files.emplace_back(RefusedFile{path, outline_of(path), error.what()});
        if (!inspection.problem) inspection.problem = fmt::format("{}: {}", path, error.what());
      }
    });
  }
  if (events.files.empty() || inspection.problem) return inspection;
  try {
    inspection.reading = summarise_reading(load_photons(events, position));
  } catch (const InputError& error) {
    inspection.problem = error.what();
  }
  return inspection;
}

}  // namespace spinseek::api
