// Writes the results of a large search, so that a merge can be timed. Each is a copy of one real
// result, with other frequencies and scores.
#include <charconv>
#include <fstream>
#include <random>

#include "app/unit/envelope.h"
#include "app/unit/result.h"

namespace spinseek {
namespace {

void write_copies(const std::filesystem::path& sample, u32 count,
                  const std::filesystem::path& out) {
  const Result real = read_result(sample);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> hertz(0, real.search.box[kF0].width());
  std::normal_distribution<double> gain(1, 0.03);
  std::filesystem::create_directories(out);
  for (u32 number = 0; number < count; ++number) {
    Result copy = real;
    copy.search.unit_count = count;
    copy.unit_number = number;
    const double shift = hertz(random);
    const double scale = gain(random);
    for (std::vector<Peak>* peaks : {&copy.listed, &copy.passed_cells}) {
      for (Peak& peak : *peaks) {
        peak.at[kF0] += shift;
        peak.s *= scale;
        peak.binned_s *= scale;
      }
    }
    for (FollowedCandidate& solution : copy.solutions) solution.at[kF0] += shift;
    // write_file() would wait for the disk.
    const std::filesystem::path path = out / fmt::format("{}.result", number);
    if (!(std::ofstream(path, std::ios::binary) << format_result(copy) << std::flush)) {
      throw MachineError("{}: cannot write it", path.string());
    }
  }
}

}  // namespace
}  // namespace spinseek

int main(int argc, char** argv) {
  const std::string_view text = argc == 4 ? argv[2] : "";
  spinseek::u32 count = 0;
  if (std::from_chars(text.begin(), text.end(), count).ptr != text.end() || count == 0) {
    std::fputs("usage: many_results RESULT COUNT FOLDER\n", stderr);
    return spinseek::kBadInput;
  }
  try {
    spinseek::write_copies(argv[1], count, argv[3]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "many_results: %s\n", error.what());
    return spinseek::kBadInput;
  }
}
