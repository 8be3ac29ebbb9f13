#include "app/scoring/v1/checkpoint.h"

#include <algorithm>

#include "app/scoring/v1/codec.h"
#include "app/screen/container.h"

namespace spinseek::v1 {

std::string format_checkpoint(const Checkpoint& checkpoint) {
  return seal(FileKind::checkpoint, kFormat, Codec::encode(checkpoint));
}

Checkpoint parse_checkpoint(std::string_view file, const WorkUnit& unit) {
  auto checkpoint = Codec::decode<Checkpoint>(unseal(FileKind::checkpoint, kFormat, file).contents);
  if (checkpoint.unit_id != unit_id(unit)) throw InputError("it belongs to another work unit");
  const Workload workload = workload_of(unit);
  const auto& cells = checkpoint.screen.cells;
  if (checkpoint.screen.trials_done > workload.trials() || cells.size() > workload.list_length ||
      !std::all_of(cells.begin(), cells.end(),
                   [&](const ListedCell& cell) { return workload.has(cell.band, cell.address); })) {
    throw InputError("it speaks of trials that its work unit does not have");
  }
  const auto& tracks = checkpoint.follow.tracks;
  if (tracks.size() > unit.followed ||
      std::any_of(tracks.begin(), tracks.end(),
                  [&](const Track& track) { return track.peak >= cells.size(); })) {
    throw InputError("it follows up cells that it does not list");
  }
  return checkpoint;
}

}  // namespace spinseek::v1
