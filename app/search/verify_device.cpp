#include "app/search/verify_device.h"

#include <array>

#include "app/formats/archive.h"
#include "app/formats/container.h"
#include "app/formats/fields.h"
#include "app/search/verify.h"

namespace spinseek {
namespace {

// The fingerprints are of scoring version 1. The tests derive the first by scoring every cell.
constexpr std::array<KnownAnswer, 4> kKnownAnswers{{
    {"a small transform", {10, 600, 75, 3, 3, 1}, 0x51376e7546809596},
    {"many trials", {16, 1000, 60, 9, 11, 2}, 0x2d9beabf4a6cc24e},
    {"a bright pulsar", {20, 4000, 100, 2, 5, 3}, 0x6acef907e3065e26},
    {"a full-size transform", {24, 4000, 35, 2, 3, 4}, 0x93c2e91ecc67996b},
}};

}  // namespace

std::span<const KnownAnswer> known_answers() { return kKnownAnswers; }

u64 list_fingerprint(const Result& result) {
  Encoder cells;
  for (const Peak& peak : result.peaks) cells(peak.cell);
  return fingerprint(cells.bytes());
}

void verify_known_answer(const KnownAnswer& known, const SyntheticUnit& made,
                         const Result& result) {
  verify_result(result, made.unit);
  const CellAddress best = result.peaks.front().cell.address;
  if (best.template_index != made.pulsar.template_index || best.f1_index != made.pulsar.f1_index ||
      best.cell != made.pulsar.cell) {
    throw InputError("its best candidate is not the pulsar");
  }
  if (list_fingerprint(result) != known.list_fingerprint) {
    throw InputError("its list of cells has the fingerprint {:016x}, not {:016x}",
                     list_fingerprint(result), known.list_fingerprint);
  }
}

}  // namespace spinseek
