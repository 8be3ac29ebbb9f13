#include "app/follow_up/stretch.h"

#include <algorithm>
#include <cmath>

namespace spinseek::follow {

// The photons are cut into equal pieces. A run's S is the sum of theirs, over the root of their
// number.
std::span<const Photon> best_stretch(std::span<const Photon> photons, const Point& at,
                                     Ticks window) {
  constexpr std::size_t kPieces = 20;
  constexpr std::size_t kFewestInRun = 3;
  constexpr std::size_t kFewestInPiece = 32;
  if (photons.size() < kPieces * kFewestInPiece) return photons;
  const auto run = [&](std::size_t first, std::size_t end) {
    const std::size_t start = photons.size() * first / kPieces;
    return photons.subspan(start, photons.size() * end / kPieces - start);
  };
  std::array<double, kPieces + 1> before{};
  for (std::size_t i = 0; i < kPieces; ++i)
    before[i + 1] = before[i] + Statistic::semicoherent(run(i, i + 1), {window}).read(at).score;

  std::span<const Photon> best = photons;
  double highest = before.back() / std::sqrt(static_cast<double>(kPieces));
  for (std::size_t first = 0; first < kPieces; ++first) {
    for (std::size_t end = first + kFewestInRun; end <= kPieces; ++end) {
      const double s = (before[end] - before[first]) / std::sqrt(static_cast<double>(end - first));
      if (s <= highest) continue;
      highest = s;
      best = run(first, end);
    }
  }
  return best;
}

}  // namespace spinseek::follow
