#include "app/plan/bank_file.h"

#include <algorithm>
#include <fstream>
#include <string>
#include <utility>

#include "app/timing/numbers.h"
#include "base/archive.h"
#include "base/error.h"
#include "base/fingerprint.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr std::size_t kPieceBytes = 1 << 20;

BankOrbit parse_orbit(const std::vector<std::string_view>& words) {
  if (words.size() != 3) {
    throw InputError("there are {} values, not the 3 of pb, a1 and tasc", words.size());
  }
  const std::optional<double> period = parse_number(words[0]);
  const std::optional<double> axis = parse_number(words[1]);
  const std::optional<Mjd> node = parse_mjd(words[2]);
  if (!period || *period < kShortestPeriodDays || *period > kLongestPeriodDays) {
    throw InputError("{} is not a period from {} to {} days", excerpt(words[0]),
                     kShortestPeriodDays, kLongestPeriodDays);
  }
  if (!axis || *axis < 0 || *axis > kLargestAxisLightSeconds) {
    throw InputError("{} is not an axis from 0 to {} light-seconds", excerpt(words[1]),
                     kLargestAxisLightSeconds);
  }
  if (!node) throw InputError("{} is not an MJD", excerpt(words[2]));
  return {*period, *axis, *node};
}

bool is_heading(const std::vector<std::string_view>& words) {
  return words.size() == 3 && upper_case(words[0]) == "PB" && upper_case(words[1]) == "A1" &&
         upper_case(words[2]) == "TASC";
}

// The whole lines that start at this offset, up to about kPieceBytes. Empty at the file's end.
std::string read_piece(const std::filesystem::path& path, u64 offset) {
  std::error_code ignored;
  std::ifstream file;
  if (std::filesystem::is_regular_file(path, ignored)) file.open(path, std::ios::binary);
  if (!file.is_open()) throw InputError("it is not a file that can be read");
  std::string text(kPieceBytes, '\0');
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (file.bad()) throw InputError("it cannot be read");
  text.resize(static_cast<std::size_t>(file.gcount()));
  if (text.size() == kPieceBytes) {
    std::size_t end = text.rfind('\n');
    if (end == std::string::npos) end = text.rfind('\r');
    if (end != std::string::npos) text.resize(end + 1);
  }
  return text;
}

}  // namespace

void BankOrbit::put(Parameters& at, Mjd epoch) const {
  at[kA1] = a1_light_seconds;
  at[kFb] = 1 / (period_days * kSecondsPerDay);
  at[kTasc] = ascending_node - epoch;
}

std::vector<BankOrbit> parse_bank(std::string_view text, u64& lines_before) {
  std::vector<BankOrbit> orbits;
  Lines lines(text);
  while (const std::optional<std::string_view> line = lines.next()) {
    const auto words = split_words(line->substr(0, line->find('#')), " \t,;");
    if (words.empty() || is_heading(words)) continue;
    try {
      orbits.push_back(parse_orbit(words));
    } catch (const InputError& error) {
      throw InputError("line {}: {}", lines_before + lines.number(), error.what());
    }
  }
  lines_before += lines.number();
  return orbits;
}

BankFile::BankFile(std::filesystem::path path, Mjd epoch) : path_(std::move(path)), epoch_(epoch) {
  with_file_name(path_.string(), [this] {
    u64 offset = 0;
    u64 lines = 0;
    for (std::string text; !(text = read_piece(path_, offset)).empty(); offset += text.size()) {
      pieces_.push_back({offset, size_, spinseek::fingerprint(text)});
      for (const BankOrbit& orbit : parse_bank(text, lines)) {
        Parameters at{};
        orbit.put(at, epoch_);
        fingerprint_ = spinseek::fingerprint(encode(fingerprint_) + encode(at));
        for (const Parameter i : {kA1, kFb, kTasc}) {
          hull_[i] = size_ == 0 ? Range{at[i], at[i]} : hull(hull_[i], {at[i], at[i]});
        }
        ++size_;
      }
    }
    if (size_ == 0) throw InputError("it holds no orbit");
  });
}

void BankFile::put_hull(Box& box) const {
  for (const Parameter i : {kA1, kFb, kTasc}) box[i] = hull_[i];
}

void BankFile::put(Parameters& at, u64 row) const {
  if (row < first_held_ || row >= first_held_ + held_.size()) {
    const Piece& piece = *std::prev(std::partition_point(
        pieces_.begin(), pieces_.end(), [&](const Piece& some) { return some.first_row <= row; }));
    const std::string text = read_piece(path_, piece.offset);
    if (spinseek::fingerprint(text) != piece.fingerprint) {
      throw InputError("{}: it changed while the search was being planned", path_.string());
    }
    u64 lines = 0;
    held_ = parse_bank(text, lines);
    first_held_ = piece.first_row;
  }
  held_.at(row - first_held_).put(at, epoch_);
}

}  // namespace spinseek
