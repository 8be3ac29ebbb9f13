#include "app/unit/result.h"

#include <algorithm>

#include "app/unit/codec.h"
#include "app/unit/old_format.h"

namespace spinseek {

std::string format_result(const Result& result) {
  return seal(FileKind::result, result.scoring_version, UnitCodec::encode(result));
}

Result parse_result(std::string_view file) {
  const Unsealed opened = unseal_scored(FileKind::result, file);
  const bool is_old = opened.version < kOldestCodecFormat;
  Result result =
      is_old ? decode_old_result(opened.contents) : UnitCodec::decode<Result>(opened.contents);
  result.file = is_old ? std::string(file) : format_result(result);
  check_search(result.search, result.unit_number);
  if (result.listed.empty() || result.listed.size() > kMaxListLength ||
      result.passed_cells.size() > kMaxListLength) {
    throw InputError(
        "it lists {} cells and {} from the cascade; a result has 1 to {}, and up to as many",
        result.listed.size(), result.passed_cells.size(), kMaxListLength);
  }
  if (!std::ranges::is_sorted(result.listed, std::greater(), &Peak::s) ||
      !std::ranges::is_sorted(result.passed_cells, std::greater(), &Peak::cascade_score)) {
    throw InputError("its cells are out of order");
  }
  const std::size_t peaks = result.peak_count();
  if (result.solutions.size() > peaks ||
      std::ranges::any_of(result.solutions, [&](const FollowedCandidate& candidate) {
        return candidate.peak >= peaks;
      })) {
    throw InputError("it has a solution for a cell that it does not list");
  }
  const auto is_odd = [&](const BestDetection& seen) {
    return seen.peak >= peaks || seen.window_seconds <= 0 || !Range{0.01, 1}.holds(seen.stretch);
  };
  if (result.best_detections.size() > peaks ||
      std::ranges::any_of(result.best_detections, is_odd)) {
    throw InputError("it has a detection with no window, or of a cell that it does not list");
  }
  return result;
}

Result read_result(const std::filesystem::path& path) { return parse_file(path, parse_result); }

}  // namespace spinseek
