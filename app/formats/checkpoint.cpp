#include "app/formats/checkpoint.h"

#include <algorithm>

#include "app/formats/archive.h"
#include "app/formats/container.h"
#include "app/formats/fields.h"

namespace spinseek {

template <class Archive>
void fields(Archive& archive, Checkpoint& checkpoint) {
  archive(checkpoint.unit_id, checkpoint.screen, checkpoint.follow);
}

std::string format_checkpoint(const Checkpoint& checkpoint) {
  return seal(FileKind::checkpoint, kCheckpointFormat, encode(checkpoint));
}

Checkpoint parse_checkpoint(std::string_view file, const WorkUnit& unit) {
  auto checkpoint =
      decode<Checkpoint>(unseal(FileKind::checkpoint, kCheckpointFormat, file).contents);
  if (checkpoint.unit_id != unit_id(unit)) throw InputError("it belongs to another work unit");
  const Workload& workload = unit.workload;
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

Checkpoint read_checkpoint(const std::filesystem::path& path, const WorkUnit& unit) {
  return parse_file(path, [&](std::string_view file) { return parse_checkpoint(file, unit); });
}

}  // namespace spinseek
