#include "app/merge/merger.h"

#include <algorithm>

#include "app/unit/envelope.h"
#include "app/unit/result.h"
#include "base/archive.h"

namespace spinseek {
namespace merge_state {

constexpr u32 kFormat = 3;

struct Format;

void fields(auto& archive, MergedFile& file) { archive(file.stamp, file.unit); }

void fields(auto& archive, std::pair<u32, u64>& answer) { archive(answer.first, answer.second); }

template <class Archive>
void fields(Archive& archive, Candidate& candidate) {
  bool followed = candidate.h.has_value();
  double h = candidate.h.value_or(0);
  archive(candidate.spin, candidate.signal.at, candidate.signal.s, followed, h,
          candidate.log10_false_alarm, candidate.significant, candidate.unit, candidate.other_units,
          candidate.coherence_seconds, candidate.wander.about_seconds, candidate.wander.derivatives,
          candidate.power, candidate.is_beyond_noise, candidate.has_close_twins,
          candidate.is_in_crowd);
  if constexpr (std::is_same_v<Archive, Decoder<Format>>) {
    if (followed) candidate.h = h;
  }
}

}  // namespace merge_state

using Answers = std::vector<std::pair<u32, u64>>;

std::string format_merge_state(const std::string& program, const std::vector<MergedFile>& files,
                               const MergeTally& tally) {
  Encoder<merge_state::Format> encoder;
  encoder(program, files, tally.first.file,
          Answers(tally.fingerprints.begin(), tally.fingerprints.end()), tally.candidates,
          tally.followed_up);
  return seal(FileKind::merge_state, merge_state::kFormat, encoder.bytes());
}

MergeState parse_merge_state(std::string_view file) {
  const Unsealed opened = unseal(FileKind::merge_state, merge_state::kFormat, file);
  MergeState state;
  MergeTally& tally = state.tally;
  std::string first;
  Answers answers;
  Decoder<merge_state::Format> decoder(opened.contents);
  decoder(state.program, state.files, first, answers, tally.candidates, tally.followed_up);
  decoder.finish();
  tally.first = parse_result(first);
  tally.fingerprints = {answers.begin(), answers.end()};
  if (answers.empty() || tally.fingerprints.rbegin()->first >= tally.first.search.unit_count) {
    throw InputError("it counts no unit, or one that its search lacks");
  }
  return state;
}

}  // namespace spinseek
