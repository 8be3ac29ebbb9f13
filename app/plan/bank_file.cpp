#include "app/plan/bank_file.h"

#include <cerrno>
#include <cstring>

#include "app/table/table.h"
#include "app/timing/numbers.h"
#include "app/timing/solar_system.h"
#include "base/archive.h"
#include "base/fingerprint.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr u64 kBlockOrbits = 1 << 15;

const TableKind kBank{
    .needed = {{"pb in days", "PB", "PB PORB PERIOD",
                "MS S SEC SECONDS MIN MINUTES H HR HRS HOURS YR YEARS"},
               {"a1 in light-seconds", "A1", "A1 ASINI AXIS X", "MS KM CM M AU"},
               {"tasc as an MJD", "TASC", "TASC NODE", "MET JD SEC SECONDS"}},
    .complaint = "it does not name pb, a1 and tasc, nor has it just those three columns",
    .by_place = {"pb", "a1", "tasc"},
    .is_numeric = true};

}  // namespace

void BankOrbit::put(Parameters& at, Mjd epoch) const {
  at[kA1] = a1_light_seconds;
  at[kFb] = 1 / (period_days * kSecondsPerDay);
  at[kTasc] = ascending_node - epoch;
}

void read_bank(InputBytes bytes, const std::function<void(const BankOrbit&)>& take) {
  const std::string path = bytes.path();
  const auto table = open_table(std::move(bytes), kBank);
  const std::vector<std::size_t> columns = table->find_needed(kBank);
  for (const std::string& warning : table->warnings) log::warning("{}: {}", path, warning);
  const auto within = [&](std::size_t column, Range allowed, std::string_view what,
                          std::string_view unit) {
    const std::optional<double> value = parse_number(table->decimal(column));
    if (value && allowed.holds(*value)) return *value;
    throw InputError("{} is not {} from {} to {} {}", excerpt(table->cell(column)), what,
                     allowed.low, allowed.high, unit);
  };
  table->for_each_row([&] {
    const double period =
        within(columns[0], {kShortestPeriodDays, kLongestPeriodDays}, "a period", "days");
    const double axis =
        within(columns[1], {0, kLargestAxisLightSeconds}, "an axis", "light-seconds");
    const std::optional<SplitNumber> node = parse_split_number(table->decimal(columns[2]));
    if (!node || node->whole < kFirstEphemerisDay || node->whole > kLastEphemerisDay) {
      throw InputError("{} is not an MJD from 1900 to 2100", excerpt(table->cell(columns[2])));
    }
    take({period, axis, Mjd{static_cast<int>(node->whole), 0} + node->fraction * kSecondsPerDay});
  });
}

BankFile::BankFile(const std::filesystem::path& path, Mjd epoch) : epoch_(epoch) {
  const auto add = [this](const BankOrbit& orbit) {
    if (block_.size() == kBlockOrbits) store_block();
    block_.push_back(orbit);
    Parameters at{};
    orbit.put(at, epoch_);
    fingerprint_ = spinseek::fingerprint(encode(fingerprint_) + encode(at));
    for (const Parameter i : {kA1, kFb, kTasc}) {
      hull_[i] = size_ == 0 ? Range{at[i], at[i]} : hull(hull_[i], {at[i], at[i]});
    }
    ++size_;
  };
  with_file_name(path.string(), [&] {
    read_bank(InputBytes::of_file(path), add);
    if (size_ == 0) throw InputError("it holds no orbit");
  });
  if (stored_) store_block();
}

void BankFile::store_block() {
  if (std::FILE* file = stored_ ? nullptr : std::tmpfile()) stored_.reset(file, std::fclose);
  if (!stored_ ||
      std::fwrite(block_.data(), sizeof(BankOrbit), block_.size(), stored_.get()) < block_.size() ||
      std::fflush(stored_.get()) != 0) {
    throw MachineError("cannot keep the bank's orbits in /tmp: {}", std::strerror(errno));
  }
  block_.clear();
}

void BankFile::put_hull(Box& box) const {
  for (const Parameter i : {kA1, kFb, kTasc}) box[i] = hull_[i];
}

void BankFile::put(Parameters& at, u64 row) const {
  const std::lock_guard lock(mutex_);
  if (stored_ && (row < first_in_block_ || row >= first_in_block_ + block_.size())) {
    first_in_block_ = row - row % kBlockOrbits;
    block_.resize(std::min(kBlockOrbits, size_ - first_in_block_));
    if (std::fseek(stored_.get(), static_cast<long>(first_in_block_ * sizeof(BankOrbit)),
                   SEEK_SET) != 0 ||
        std::fread(block_.data(), sizeof(BankOrbit), block_.size(), stored_.get()) <
            block_.size()) {
      throw MachineError("cannot read the bank's orbits back from /tmp: {}", std::strerror(errno));
    }
  }
  block_.at(row - first_in_block_).put(at, epoch_);
}

}  // namespace spinseek
