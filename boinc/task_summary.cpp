#include "boinc/task_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "kernels/backend/units.h"

namespace spinseek::volunteer {
namespace {

// With a space after it, or empty.
std::string source_name(const SearchInfo& search) {
  for (const std::string_view line : split_words(search.summary.known_par, "\n")) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() == 2 && words[0] == "PSR") return excerpt(words[1]) + " ";
  }
  return "";
}

Range signal_hertz(const Workload& workload) {
  Range hertz{std::numeric_limits<double>::max(), 0};
  for (const Band& band : workload.bands) {
    hertz.low = std::min(hertz.low, to_hertz(workload.frequency(band, band.first_cell)));
    hertz.high = std::max(hertz.high, to_hertz(workload.frequency(band, band.end_cell - 1)));
  }
  return hertz;
}

}  // namespace

std::string what_is_searched(const WorkUnit& unit) {
  constexpr double kSecondsPerHour = 3600;
  const SearchInfo& search = unit.search;
  const Range hertz = signal_hertz(unit.workload);
  std::string text = fmt::format(
      "searching the source {}at RA {:.4f}, Dec {:+.4f} for pulses of {:.3f} to {:.3f} Hz",
      source_name(search), search.ra_degrees, search.dec_degrees, hertz.low, hertz.high);
  if (const Range& orbit = search.box[kFb]; orbit.low > 0) {
    text += fmt::format(", in orbits of {:.4g} to {:.4g} h", 1 / orbit.high / kSecondsPerHour,
                        1 / orbit.low / kSecondsPerHour);
  }
  return text;
}

std::string best_score(const Result& result) {
  const Peak& peak = result.listed.front();
  std::string text = fmt::format("best score: S = {:.2f} at {:.6f} Hz", peak.s, peak.at[kF0]);
  if (!result.solutions.empty()) {
    const FollowedCandidate& best = result.solutions.front();
    text += fmt::format("; after the follow-up, H = {:.1f} at {:.6f} Hz", best.score, best.at[kF0]);
  }
  return text;
}

}  // namespace spinseek::volunteer
