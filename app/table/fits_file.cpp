#include "app/table/fits_file.h"

#include <fitsio.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <map>

#include "app/table/unpack.h"
#include "app/timing/numbers.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {

struct FitsCard {
  std::string value;
  std::string comment;
};

namespace {

constexpr std::uint64_t kBlockBytes = 2880;

using Header = std::map<std::string, FitsCard>;

void check(int status) {
  if (status != 0) throw InputError("it is a damaged FITS file: {}", fits_complaint(status));
}

Header read_header(fitsfile* file) {
  int status = 0;
  int cards = 0;
  check(fits_get_hdrspace(file, &cards, nullptr, &status));
  Header header;
  for (int n = 1; n <= cards; ++n) {
    std::array<char, FLEN_CARD> name{};
    std::array<char, FLEN_CARD> value{};
    std::array<char, FLEN_CARD> comment{};
    status = 0;
    if (fits_read_keyn(file, n, name.data(), value.data(), comment.data(), &status) != 0) continue;
    std::string_view text = value.data();
    if (text.size() >= 2 && text.starts_with('\'')) text = text.substr(1, text.size() - 2);
    if (!trim(text).empty())
      header[upper_case(name.data())] = {std::string(trim(text)), comment.data()};
  }
  return header;
}

double seconds_in(const std::string& unit) {
  if (unit.empty() || unit == "S" || unit.starts_with("SEC")) return 1;
  if (unit == "D" || unit.starts_with("DAY")) return kSecondsPerDay;
  throw InputError("its time unit, {}, is not s or d; convert the times to one of those",
                   excerpt(unit));
}

}  // namespace

Mjd FitsClock::at(double value) const {
  // Days of UTC are the calendar's, whatever leap seconds they hold.
  return scale == TimeScale::utc && seconds_per_unit == kSecondsPerDay
             ? standard_time(zero + value * kSecondsPerDay, scale)
             : standard_time(zero, value * seconds_per_unit, scale);
}

struct FitsFile::State {
  // CFITSIO keeps the addresses of `memory` and `size`.
  std::string unpacked;
  void* memory = nullptr;
  std::size_t size = 0;
  std::unique_ptr<fitsfile, void (*)(fitsfile*)> file{nullptr, [](fitsfile* open) {
                                                        int status = 0;
                                                        fits_close_file(open, &status);
                                                      }};
  std::vector<int> tables;
  Header primary;
  Header table;

  FitsCard card(const std::string& keyword) const {
    for (const Header* header : {&table, &primary}) {
      if (const auto found = header->find(keyword); found != header->end()) return found->second;
    }
    return {};
  }
};

std::string fits_complaint(int status) {
  std::array<char, FLEN_STATUS> words{};
  fits_get_errstatus(status, words.data());
  return words.data();
}

FitsFile::FitsFile(const std::string& path) : state_(std::make_unique<State>()) {
  if (!is_fits(path)) throw InputError("it is not a FITS file");
  State& state = *state_;
  fitsfile* file = nullptr;
  int status = 0;
  if (is_gzipped(path)) {
    // CFITSIO would unpack it too, but without a limit.
    state.unpacked = unpack(path);
    state.memory = state.unpacked.data();
    state.size = state.unpacked.size();
    fits_open_memfile(&file, "unpacked", READONLY, &state.memory, &state.size, 0, nullptr, &status);
  } else {
    // The path is made absolute, because even this call gives a meaning to a leading ~ or blank.
    state.size = std::filesystem::file_size(path);
    fits_open_diskfile(&file, std::filesystem::absolute(path).string().c_str(), READONLY, &status);
  }
  state.file.reset(file);
  if (status == END_OF_FILE || status == READ_ERROR)
    throw InputError("it is truncated in its first header");
  check(status);
  state.primary = read_header(file);

  LONGLONG end = 0;
  int type = IMAGE_HDU;
  for (int unit = 1; fits_movabs_hdu(file, unit, &type, &status) == 0; ++unit) {
    check(fits_get_hduaddrll(file, nullptr, nullptr, &end, &status));
    if (static_cast<std::uint64_t>(end) > state.size) {
      throw InputError("it is truncated: it has {} bytes, and its headers promise {}", state.size,
                       end);
    }
    if (type != IMAGE_HDU) state.tables.push_back(unit);
  }
  // Whole blocks of padding may follow the last table.
  const bool padded = state.size % kBlockBytes == 0 && !state.tables.empty();
  if (static_cast<std::uint64_t>(end) < state.size && !padded) {
    throw InputError("it is truncated or damaged in the header at byte {}", end);
  }
}

FitsFile::~FitsFile() = default;

int FitsFile::table_number() const {
  int number = 0;
  return fits_get_hdu_num(state_->file.get(), &number);
}

void FitsFile::enter(int unit) {
  fitsfile* file = state_->file.get();
  int status = 0;
  int count = 0;
  LONGLONG rows = 0;
  fits_movabs_hdu(file, unit, nullptr, &status);
  fits_get_num_rowsll(file, &rows, &status);
  check(fits_get_num_cols(file, &count, &status));
  rows_ = rows;
  state_->table = read_header(file);
  columns_.clear();
  for (int number = 1; number <= count; ++number) {
    int type = 0;
    LONGLONG repeat = 0;
    check(fits_get_eqcoltypell(file, number, &type, &repeat, nullptr, &status));
    columns_.push_back(
        {state_->card(fmt::format("TTYPE{}", number)).value, text(fmt::format("TUNIT{}", number)),
         number, repeat, type == TFLOAT || type == TDOUBLE,
         type >= TBYTE && type <= TDOUBLE && type != TLOGICAL && type != TSTRING,
         (type == TBIT && repeat == 32) || (type == TBYTE && repeat == 4), type == TSTRING});
  }
}

bool FitsFile::find_table(const std::function<bool()>& wanted) {
  return std::any_of(state_->tables.begin(), state_->tables.end(), [&](int unit) {
    enter(unit);
    return wanted();
  });
}

const FitsColumn* FitsFile::column(std::string_view name, std::int64_t repeat) const {
  for (const FitsColumn& column : columns_) {
    if (column.is_number && column.repeat == repeat &&
        upper_case(column.name) == upper_case(name)) {
      return &column;
    }
  }
  return nullptr;
}

const FitsColumn* FitsFile::flags_column(std::string_view name) const {
  for (const FitsColumn& column : columns_) {
    if (column.is_packed && upper_case(column.name) == name) return &column;
  }
  return column(name);
}

std::string FitsFile::text(const std::string& keyword) const {
  return upper_case(state_->card(keyword).value);
}

std::string FitsFile::comment(const std::string& keyword) const {
  return upper_case(state_->card(keyword).comment);
}

std::optional<double> FitsFile::number(const std::string& keyword) const {
  const std::string value = text(keyword);
  if (value.empty()) return std::nullopt;
  const std::optional<double> parsed = parse_number(value);
  if (!parsed) throw InputError("its {}, {}, is not a number", keyword, excerpt(value));
  return parsed;
}

std::vector<std::string> FitsFile::keywords() const {
  std::vector<std::string> names;
  for (const Header* header : {&state_->table, &state_->primary}) {
    for (const auto& card : *header) names.push_back(card.first);
  }
  return names;
}

double FitsFile::seconds(const std::string& keyword) const {
  return number(keyword).value_or(0) * seconds_in(text("TIMEUNIT"));
}

std::string FitsFile::telescope() const {
  const std::string name = text("TELESCOP");
  if (name == "GLAST" || name.starts_with("FERMI") || text("INSTRUME") == "LAT") return "FERMI";
  return name == "RXTE" ? "XTE" : name == "AXAF" ? "CHANDRA" : name;
}

FitsClock FitsFile::clock(const FitsColumn& time) const {
  FitsClock clock;
  if (const auto day = number("MJDREFI")) {
    clock.zero = mjd_from_days(*day) + number("MJDREFF").value_or(0) * kSecondsPerDay;
  } else if (const auto reference = parse_mjd(text("MJDREF"))) {
    clock.zero = *reference;
  } else {
    throw InputError(
        "it has no MJDREF or MJDREFI to say when its times start; add it to the header");
  }

  clock.seconds_per_unit = seconds_in(time.unit.empty() ? text("TIMEUNIT") : time.unit);
  const double offset =
      number("TIMEZERO").value_or(number("TIMEZERI").value_or(0) + number("TIMEZERF").value_or(0));
  clock.zero = clock.zero + offset * seconds_in(text("TIMEUNIT"));

  const std::string system = text("TIMESYS");
  if (system.empty()) {
    throw InputError(
        "it has no TIMESYS to name its time system; add it to the header, as 'TT' for most raw "
        "files, or 'TDB' for barycentred ones");
  }
  const std::optional<TimeScale> scale = time_scale_named(system);
  if (!scale) {
    throw InputError(
        "its time system, TIMESYS = {}, is not TT, TAI, GPS, UTC, TDB or TCB; barycentre it with "
        "the mission's own tool",
        excerpt(system));
  }
  clock.scale = *scale;
  return clock;
}

std::string FitsFile::cell(const FitsColumn& column, std::uint64_t row) {
  fitsfile* file = state_->file.get();
  const auto number = static_cast<LONGLONG>(row) + 1;
  int status = 0;
  int any_null = 0;
  if (column.is_number && column.repeat == 1) {
    double value = 0;
    check(fits_read_col_dbl(file, column.number, number, 1, 1,
                            std::numeric_limits<double>::quiet_NaN(), &value, &any_null, &status));
    return fmt::format("{}", value);
  }
  if (!column.is_text) return "";
  LONGLONG width = 0;
  check(fits_get_coltypell(file, column.number, nullptr, nullptr, &width, &status));
  const auto longest = static_cast<std::size_t>(std::max<LONGLONG>(column.repeat, width));
  if (column.repeat < 1 || longest > kMaxLineBytes) return "";
  std::string no_null;
  std::string text(longest + 1, '\0');
  char* start = text.data();
  check(fits_read_col_str(file, column.number, number, 1, 1, no_null.data(), &start, &any_null,
                          &status));
  return std::string(trim(start));
}

void FitsFile::scan(const std::vector<const FitsColumn*>& wanted,
                    const std::function<void(std::uint64_t, std::span<const double>)>& take) {
  fitsfile* file = state_->file.get();
  int status = 0;
  long batch = 0;  // the rows that fit CFITSIO's buffers, so that each is read from disk once
  check(fits_get_rowsize(file, &batch, &status));
  std::vector<std::vector<double>> values(wanted.size());
  std::vector<double> row;
  // CFITSIO reads bits as bytes.
  const auto stored = [](const FitsColumn& column) { return column.is_packed ? 4 : column.repeat; };
  for (std::uint64_t first = 0; first < rows_; first += batch) {
    const std::uint64_t count = std::min<std::uint64_t>(batch, rows_ - first);
    for (std::size_t c = 0; c < wanted.size(); ++c) {
      values[c].resize(count * stored(*wanted[c]));
      int any_null = 0;
      check(fits_read_col_dbl(file, wanted[c]->number, static_cast<LONGLONG>(first) + 1, 1,
                              std::ssize(values[c]), std::numeric_limits<double>::quiet_NaN(),
                              values[c].data(), &any_null, &status));
    }
    for (std::uint64_t r = 0; r < count; ++r) {
      row.clear();
      for (std::size_t c = 0; c < wanted.size(); ++c) {
        const auto cell = std::span(values[c]).subspan(r * stored(*wanted[c]), stored(*wanted[c]));
        if (wanted[c]->is_packed) {
          row.push_back(((cell[0] * 256 + cell[1]) * 256 + cell[2]) * 256 + cell[3]);
        } else {
          row.insert(row.end(), cell.begin(), cell.end());
        }
      }
      take(first + r, row);
    }
  }
}

}  // namespace spinseek
