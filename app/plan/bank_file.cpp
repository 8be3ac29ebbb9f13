#include "app/plan/bank_file.h"

#include <algorithm>
#include <fstream>
#include <string>
#include <utility>

#include "app/timing/numbers.h"
#include "app/timing/solar_system.h"
#include "base/archive.h"
#include "base/error.h"
#include "base/fingerprint.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr std::size_t kPieceBytes = 1 << 20;

constexpr std::size_t kHeaderReach = 100;  // lines before the data

struct Quantity {
  const char* name;
  const char* words;        // in a heading
  const char* other_units;  // likewise
};
constexpr std::array<Quantity, 3> kQuantities = {
    {{"pb", "PB PORB PERIOD", "S SEC SECONDS MIN MINUTES H HR HRS HOURS YR YEARS"},
     {"a1", "A1 ASINI AXIS X", "MS KM CM M AU"},
     {"tasc", "TASC NODE", "MET JD SEC SECONDS"}}};

// The column of each quantity, if each has just one.
std::optional<std::array<std::size_t, 3>> columns_in(const Fields& headings) {
  std::array<std::size_t, 3> columns{};
  for (std::size_t q = 0; q < kQuantities.size(); ++q) {
    const auto names_it = [q](const std::string& heading) {
      return mentions(heading, kQuantities[q].words) && !mentions(heading, "ERR ERROR SIGMA DOT");
    };
    if (std::ranges::count_if(headings, names_it) != 1) return std::nullopt;
    columns[q] = std::ranges::find_if(headings, names_it) - headings.begin();
  }
  const auto [pb, a1, tasc] = columns;
  return pb != a1 && a1 != tasc && pb != tasc ? std::optional(columns) : std::nullopt;
}

void check_units(const Fields& headings, const std::array<std::size_t, 3>& columns) {
  for (std::size_t q = 0; q < kQuantities.size(); ++q) {
    if (mentions(headings[columns[q]], kQuantities[q].other_units)) {
      throw InputError(
          "the heading {} has another unit; give pb in days, a1 in light-seconds and tasc as an "
          "MJD",
          excerpt(headings[columns[q]]));
    }
  }
}

bool is_filled(const std::string& field) { return !field.empty(); }

// Three numbers with decimal points cannot be misread, whatever is between them.
TextRow with_any_separators(TextRow row) {
  const auto is_plain = [](const std::string& field) { return field.empty() || is_number(field); };
  if (std::ranges::all_of(row.fields, is_plain)) return row;
  const auto words = split_words(row.text, " \t,;");
  if (words.size() == 3 && std::ranges::all_of(words, is_number) &&
      row.text.find('.') != row.text.npos) {
    row.fields.assign(words.begin(), words.end());
  }
  return row;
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

// Whether the data starts at this row.
bool BankParser::find_layout(const TextRow& row) {
  const auto numbers = std::ranges::count_if(row.fields, is_number);
  if (row.is_comment || numbers == 0) return false;
  for (auto above = before_.rbegin(); above != before_.rend(); ++above) {
    const Fields headings = as_headings(*above, row).value_or(Fields{});
    if (const auto columns = columns_in(headings)) {
      check_units(headings, *columns);
      columns_ = *columns;
      header_ = above->fields;
      return true;
    }
  }
  // A title may hold a number, but a row that starts with one is data, however damaged.
  if (numbers < 2 && !is_number(row.fields[0])) return false;
  if (const auto values = std::ranges::count_if(row.fields, is_filled); values != 3) {
    throw InputError("there are {} values, not the 3 of pb, a1 and tasc", values);
  }
  if (!before_.empty() && !before_.back().is_comment && !row.follows_gap &&
      std::ranges::count_if(before_.back().fields, is_filled) == 3 &&
      std::ranges::any_of(kQuantities, [&](const Quantity& some) {
        return mentions(before_.back().text, some.words);
      })) {
    throw InputError("the header {} does not name pb, a1 and tasc", excerpt(before_.back().text));
  }
  for (std::size_t c = 0, q = 0; c < row.fields.size(); ++c) {
    if (is_filled(row.fields[c])) columns_.at(q++) = c;
  }
  return true;
}

BankOrbit BankParser::orbit_in(const TextRow& row) {
  const Fields& fields = row.fields;
  if (fields.size() <= std::ranges::max(columns_) ||
      std::any_of(
          fields.begin() + std::min(std::ssize(fields), static_cast<std::ptrdiff_t>(width_)),
          fields.end(), is_filled)) {
    throw InputError("there are {} values, and the first row has {}", fields.size(), width_);
  }
  const auto within = [&](std::size_t quantity, double low, double high, std::string_view what,
                          std::string_view unit) {
    const std::string text = decimals_.with_point(fields[columns_[quantity]]);
    const std::optional<double> value = parse_number(text);
    if (!value || *value < low || *value > high) {
      throw InputError("{} is not {} from {} to {} {}", excerpt(fields[columns_[quantity]]), what,
                       low, high, unit);
    }
    return *value;
  };
  const double period = within(0, kShortestPeriodDays, kLongestPeriodDays, "a period", "days");
  const double axis = within(1, 0, kLargestAxisLightSeconds, "an axis", "light-seconds");
  const std::optional<SplitNumber> node =
      parse_split_number(decimals_.with_point(fields[columns_[2]]));
  if (!node || node->whole < kFirstEphemerisDay || node->whole > kLastEphemerisDay) {
    throw InputError("{} is not an MJD from 1900 to 2100", excerpt(fields[columns_[2]]));
  }
  return {period, axis, Mjd{static_cast<int>(node->whole), 0} + node->fraction * kSecondsPerDay};
}

std::vector<BankOrbit> BankParser::parse(std::string_view text) {
  if (width_ == 0) separator_ = find_separator(text);
  std::vector<BankOrbit> orbits;
  TextTable table(text, separator_, lines_);
  while (const TextRow* split = table.next()) {
    const TextRow row = with_any_separators(*split);
    if (width_ == 0 && at_line(row, [&] { return find_layout(row); })) width_ = row.fields.size();
    if (width_ == 0) {
      if (before_.size() == kHeaderReach) before_.erase(before_.begin());
      before_.push_back(row);
    } else if (!row.is_comment && row.fields != header_) {
      orbits.push_back(at_line(row, [&] { return orbit_in(row); }));
    }
  }
  before_.clear();  // they point into the text
  lines_ = table.lines_read();
  return orbits;
}

BankFile::BankFile(std::filesystem::path path, Mjd epoch) : path_(std::move(path)), epoch_(epoch) {
  with_file_name(path_.string(), [this] {
    u64 offset = 0;
    BankParser parser;
    for (std::string text; !(text = read_piece(path_, offset)).empty(); offset += text.size()) {
      pieces_.push_back({offset, size_, spinseek::fingerprint(text), parser});
      for (const BankOrbit& orbit : parser.parse(text)) {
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
    held_ = BankParser(piece.parser).parse(text);
    first_held_ = piece.first_row;
  }
  held_.at(row - first_held_).put(at, epoch_);
}

}  // namespace spinseek
