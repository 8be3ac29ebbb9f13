#include "app/scoring/v2/result.h"

#include <algorithm>

#include "app/scoring/v2/codec.h"
#include "app/screen/container.h"

namespace spinseek::v2 {

std::string format_result(const Result& result) {
  return seal(FileKind::result, kFormat, Codec::encode(result));
}

Result decode_result(std::string_view contents) {
  auto result = Codec::decode<Result>(contents);
  check_search(result.search, result.unit_number);
  if (result.listed.empty() || result.listed.size() > kMaxListLength ||
      result.finalists.size() > kMaxListLength) {
    throw InputError(
        "it lists {} cells and {} finalists, and a result has 1 to {}, and up to as many",
        result.listed.size(), result.finalists.size(), kMaxListLength);
  }
  if (!std::ranges::is_sorted(result.listed, std::greater(), &Peak::s) ||
      !std::ranges::is_sorted(result.finalists, std::greater(), &Peak::cascade_score)) {
    throw InputError("its cells are out of order");
  }
  const std::size_t peaks = result.listed.size() + result.finalists.size();
  if (result.solutions.size() > peaks ||
      std::ranges::any_of(result.solutions,
                          [&](const Track& track) { return track.peak >= peaks; })) {
    throw InputError("it has a solution for a cell that it does not list");
  }
  const auto is_odd = [&](const Sighting& seen) {
    return seen.peak >= peaks || seen.window_seconds <= 0;
  };
  if (result.sightings.size() > peaks || std::ranges::any_of(result.sightings, is_odd)) {
    throw InputError("it has a sighting with no window, or of a cell that it does not list");
  }
  return result;
}

std::string format_checkpoint(const Checkpoint& checkpoint) {
  return seal(FileKind::checkpoint, kFormat, Codec::encode(checkpoint));
}

Checkpoint parse_checkpoint(std::string_view file, u64 unit_id, const Workload& workload) {
  const Unsealed opened = unseal(FileKind::checkpoint, kFormat, file);
  if (opened.version != kFormat) throw InputError("it belongs to another work unit");
  auto checkpoint = Codec::decode<Checkpoint>(opened.contents);
  if (checkpoint.unit_id != unit_id) throw InputError("it belongs to another work unit");
  const ScreenProgress& screen = checkpoint.screen;
  const auto exists = [&](const ListedCell& cell) { return workload.has(cell.band, cell.address); };
  if (screen.trials_done > workload.trials() || screen.cells.size() > workload.list_length ||
      (screen.trials_done > 0 && screen.cells.empty()) ||
      screen.finalists.size() > 2 * std::size_t{kMaxListLength} ||
      !std::ranges::all_of(screen.cells, exists) ||
      !std::ranges::all_of(screen.finalists, exists, &ListedFinalist::cell)) {
    throw InputError("it speaks of trials that its work unit does not have");
  }
  const std::size_t peaks = screen.cells.size() + screen.finalists.size();
  const std::vector<Track>& tracks = checkpoint.follow.tracks;
  if (tracks.size() > peaks ||
      std::ranges::any_of(tracks, [&](const Track& track) { return track.peak >= peaks; })) {
    throw InputError("it follows up cells that it does not list");
  }
  return checkpoint;
}

}  // namespace spinseek::v2
