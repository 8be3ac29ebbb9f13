// Lists of times, with optional weights, in delimited text or a VOTable.
#include <algorithm>
#include <bit>

#include "app/photons/events.h"
#include "app/table/table.h"
#include "app/timing/mjd.h"
#include "app/timing/numbers.h"
#include "base/error.h"
#include "base/fingerprint.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr double kFermiLaunchSeconds = 2.3e8;

constexpr Quantity kTime{
    "the time", "TIME",
    "TIME TIMES T TOA TOAS MJD MJDS BMJD TDB TCB TT TAI UTC MET SEC SECONDS BARYTIME"};
constexpr Quantity kWeight{"the weight", "WEIGHT", "WEIGHT WEIGHTS W WT WGT PROB PROBABILITY"};

// Such columns tell apart two photons of one time.
bool names_detectors(std::string_view heading) {
  return mentions(heading, "DET DETECTOR DETID CCD PIXEL CHANNEL PI PHA ENERGY");
}

bool names_others(std::string_view heading) {
  return names_detectors(heading) ||
         mentions(heading,
                  "PHASE PHASES ERR ERROR SIGMA RA DEC INDEX ROW ID QUALITY SCORE FLUX RATE");
}

std::optional<TimeScale> scale_mentioned(std::string_view text) {
  for (const char* name : {"UTC", "TAI", "GPS", "TT", "TDT", "TCB", "TDB"}) {
    if (mentions(text, name)) return time_scale_named(name);
  }
  return std::nullopt;
}

// Turns a table's rows into events. It is made at the first row.
class TextReader {
 public:
  TextReader(TableReader& table, const WeightChoice& weights, const TextOptions& options,
             EventFile& file)
      : table_(table), origin_(options.seconds_from), file_(file) {
    file_.warnings = table.warnings;
    file_.columns = table.headings;
    if (!table.has_header && title_rules_out_weights()) {
      std::ranges::replace(file_.columns, std::string("weight"), std::string("second"));
    }
    choose_time();
    choose_weights(weights);
    detectors_ = columns_that(file_.columns, names_detectors);
    choose_clock(table.preamble, options.frame);
  }

  void add_row() {
    if (++file_.rows > kMaxEvents)
      throw InputError("it passes the limit of {} photons", kMaxEvents);
    const std::optional<SplitNumber> time = value_in(time_, "time");
    if (!time) return;
    Event event{.time = standard_date(*time), .row = static_cast<std::uint32_t>(file_.rows - 1)};
    check_date(event.time, event.row);
    event.time = in_frame(event.time);
    if (weights_.size() == 1) {
      event.weight = weight_in(weights_[0]);
      event.mark = std::bit_cast<std::uint32_t>(event.weight);
    }
    for (const std::size_t c : detectors_) event.add_detector(fingerprint(table_.cell(c)));
    file_.events.push_back(event);
  }

 private:
  const std::string& heading() const { return file_.columns[time_]; }

  // A line such as "Arrival time  Pulse phase" is no header, but it tells what the columns are.
  bool title_rules_out_weights() const {
    if (table_.preamble.empty()) return false;
    const TextRow& above = table_.preamble.back();
    return !kWeight.is_named_by(above.text) &&
           (above.is_comment ? mentions(above.text, "PHASE PHASES") : names_others(above.text));
  }

  void choose_time() {
    const std::optional<std::size_t> named = table_.find(kTime);
    const auto possible = columns_that(file_.columns, [&](const std::string& some) {
      return named ? kTime.is_named_by(some)
                   : is_filled(some) && !kWeight.is_named_by(some) && !names_others(some);
    });
    if (possible.empty()) {
      throw InputError("none of its columns, {}, is the time; name one 'time'",
                       listed(file_.columns));
    }
    time_ = named.value_or(possible[0]);
    if (possible.size() > 1) {
      file_.warnings.push_back(fmt::format(
          "several of its columns could be the time, and {} is taken", excerpt(heading())));
    }
  }

  void choose_weights(const WeightChoice& choice) {
    const Fields& headings = file_.columns;
    if (choice.kind == WeightChoice::Kind::column) {
      weights_ = columns_that(headings, [&](const std::string& some) {
        return upper_case(some) == upper_case(choice.column);
      });
      if (weights_.empty()) {
        throw InputError("it has no column named {}; it has {}", excerpt(choice.column),
                         listed(headings));
      }
    } else if (choice.kind == WeightChoice::Kind::automatic) {
      weights_ = kWeight.columns_in(headings);
      std::erase(weights_, time_);
      bool has_more = std::ranges::count_if(headings, is_filled) > 1;
      for (std::size_t c = 1; c < headings.size(); ++c)
        has_more |= c != time_ && !table_.cell(c).empty();
      if (weights_.empty() && has_more) {
        file_.warnings.push_back(
            "none of its columns is named as weights; choose with `weights` from " +
            listed(headings));
      }
    }
    for (const std::size_t c : weights_) file_.weight_columns.push_back(headings[c]);
  }

  void choose_clock(std::span<const TextRow> before, TimeFrame frame) {
    const std::optional<TimeScale> named = scale_mentioned(heading());
    if (frame == TimeFrame::barycentre && named && !is_barycentric(*named) &&
        !mentions(heading(), "BMJD BJD BARY BARYTIME BARYCENTRIC BARYCENTRED BARYCENTERED SSB")) {
      file_.warnings.push_back(
          fmt::format("its times are read as {}, and taken to be at the barycentre; if they are "
                      "not, give `text_frame`",
                      scale_name(*named)));
    }
    file_.frame = frame;
    scale_ = named.value_or(file_.frame == TimeFrame::barycentre ? TimeScale::tdb : TimeScale::tt);
    file_.time_system = scale_name(scale_);
    if (named) return;
    for (const TextRow& row : before) {
      if (scale_mentioned(row.text).value_or(scale_) == scale_) continue;
      file_.warnings.push_back(fmt::format(
          "line {} speaks of {}, but its times are taken as {}; a heading such as 'MJD_UTC' would "
          "be believed",
          row.line, scale_name(scale_mentioned(row.text).value_or(scale_)), scale_name(scale_)));
      return;
    }
  }

  Mjd standard_date(SplitNumber time) {
    if (!origin_ && file_.events.empty()) {
      if (time.whole > kFermiLaunchSeconds && time.whole < 8 * kFermiLaunchSeconds) {
        origin_ = kFermiOrigin;
        file_.warnings.emplace_back(
            "its times are not MJDs, so they are taken as Fermi mission seconds; see "
            "`seconds_from`");
      } else if (mentions(heading() + " " + table_.units[time_], "S SEC SECONDS MET")) {
        throw InputError("its times are in seconds; give the MJD of second 0 with `seconds_from`");
      }
    }
    if (origin_ == kFermiOrigin) return *origin_ + time.whole + time.fraction;  // already in TT
    if (origin_) return standard_time(*origin_, time.whole, scale_) + time.fraction;
    if (!(time.whole > kFirstEphemerisDay && time.whole < kLastEphemerisDay)) {
      throw InputError("{} is not an MJD from 1900 to 2100; for seconds, give `seconds_from`",
                       excerpt(table_.cell(time_)));
    }
    return standard_time(Mjd{static_cast<int>(time.whole), 0} + time.fraction * kSecondsPerDay,
                         scale_);
  }

  // An event's time is in TDB at the barycentre, and in TT elsewhere.
  Mjd in_frame(Mjd date) const {
    if (is_barycentric(scale_) == (file_.frame == TimeFrame::barycentre)) return date;
    const double tdb_minus_tt = detect(date).time - date;
    return date + (is_barycentric(scale_) ? -tdb_minus_tt : tdb_minus_tt);
  }

  std::optional<SplitNumber> value_in(std::size_t column, std::string_view what) {
    const std::optional<SplitNumber> number = parse_split_number(table_.decimal(column));
    if (!number && !lacks_number(table_.cell(column))) {
      throw InputError("the {} {} is not a number", what, excerpt(table_.cell(column)));
    }
    return number;
  }

  float weight_in(std::size_t column) {
    const std::optional<SplitNumber> weight = value_in(column, "weight");
    const double value = weight ? weight->whole + weight->fraction : kUnknown;
    if (value < 0 || value > 1) {
      throw InputError(
          "the weight {} is not from 0 to 1; if it is no weight, give `weights` none, or use "
          "decimal points",
          excerpt(table_.cell(column)));
    }
    return static_cast<float>(value);
  }

  TableReader& table_;
  std::size_t time_ = 0;
  std::vector<std::size_t> weights_;  // the columns that could be; they are used if there is one
  std::vector<std::size_t> detectors_;
  std::optional<Mjd> origin_;
  TimeScale scale_ = TimeScale::tdb;
  EventFile& file_;
};

}  // namespace

EventFile parse_text_events(InputBytes bytes, const WeightChoice& weights,
                            const TextOptions& options) {
  if (bytes.piece().find('\0') != std::string_view::npos) {
    throw InputError("it is neither a FITS file nor UTF-8 text; if it is UTF-16, save it as UTF-8");
  }
  const auto is_usual = [&](const std::string& heading) {
    return kWeight.is_named_by(heading) || names_others(heading) ||
           (is_filled(heading) && upper_case(heading) == upper_case(weights.column));
  };
  const auto table = open_table(
      std::move(bytes),
      {{kTime}, "none of its columns is the time; name one 'time'", {"time", "weight"}, is_usual});
  EventFile file;
  file.format = table->separator != 0 ? "text" : "VOTable";
  std::optional<TextReader> reader;
  table->for_each_row([&] {
    if (!reader) reader.emplace(*table, weights, options, file);
    reader->add_row();
  });
  return file;
}

}  // namespace spinseek
