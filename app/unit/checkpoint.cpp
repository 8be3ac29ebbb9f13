#include "app/unit/checkpoint.h"

#include <algorithm>

#include "app/screen/passed_list.h"
#include "app/unit/codec.h"
#include "app/unit/old_format.h"

namespace spinseek {
namespace {

// The cells that passed an earlier scoring's cascade go through today's, and the follow-up starts
// again.
void score_again(Checkpoint& checkpoint, const WorkUnit& unit) {
  checkpoint.follow = {};
  std::vector<ListedPass>& passed_cells = checkpoint.screen.passed_cells;
  if (passed_cells.empty()) return;
  const follow::PreparedUnit prepared = prepare(unit);
  PassedList list(prepared.workload, prepared.pairing, {});
  for (const ListedPass& before : passed_cells) {
    const auto run = prepared.run_cascade(before.cell);
    if (run.passed) list.offer({before.cell, run.candidate.score});
  }
  passed_cells = list.list();
}

}  // namespace

std::string format_checkpoint(const Checkpoint& checkpoint) {
  return seal(FileKind::checkpoint, kFormat, UnitCodec::encode(checkpoint));
}

Checkpoint parse_checkpoint(std::string_view file, const WorkUnit& unit) {
  const Unsealed opened = unseal(FileKind::checkpoint, kFormat, file);
  Checkpoint checkpoint = opened.version < kOldestCodecFormat
                              ? decode_old_checkpoint(opened.contents)
                              : UnitCodec::decode<Checkpoint>(opened.contents, opened.version);
  if (checkpoint.unit_id != unit.id) throw InputError("it belongs to another work unit");
  const Workload& workload = unit.workload;
  const ScreenProgress& screen = checkpoint.screen;
  const auto exists = [&](const ListedCell& cell) { return workload.has(cell.band, cell.address); };
  if (screen.trials_done > workload.trials() || screen.cells.size() > workload.list_length ||
      (screen.trials_done > 0 && screen.cells.empty()) ||
      screen.passed_cells.size() > 2 * std::size_t{kMaxListLength} ||
      !std::ranges::all_of(screen.cells, exists) ||
      !std::ranges::all_of(screen.passed_cells, exists, &ListedPass::cell)) {
    throw InputError("it speaks of trials that its work unit does not have");
  }
  const std::size_t peaks = screen.cells.size() + screen.passed_cells.size();
  const std::vector<FollowedCandidate>& candidates = checkpoint.follow.candidates;
  if (candidates.size() > peaks ||
      std::ranges::any_of(candidates, [&](const FollowedCandidate& candidate) {
        return candidate.peak >= peaks;
      })) {
    throw InputError("it follows up cells that it does not list");
  }
  if (opened.version < kFormat) score_again(checkpoint, unit);
  return checkpoint;
}

}  // namespace spinseek
