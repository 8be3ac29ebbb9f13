// Text and CSV lists of times, with optional weights.
#include <algorithm>
#include <bit>

#include "app/photons/text_columns.h"
#include "app/timing/time_scale.h"
#include "base/error.h"
#include "base/fingerprint.h"

namespace spinseek {
namespace {

constexpr double kFermiLaunchSeconds = 2.3e8;
// Of titles and comments, only so many just before the data can be its header.
constexpr std::size_t kHeaderReach = 100;

std::optional<TimeScale> scale_mentioned(std::string_view text) {
  for (const char* name : {"UTC", "TAI", "GPS", "TT", "TDT", "TCB", "TDB"}) {
    if (mentions(text, name)) return time_scale_named(name);
  }
  return std::nullopt;
}

// Takes the rows of data.
class TextReader {
 public:
  TextReader(const TextRow& first, std::span<const TextRow> before, const WeightChoice& weights,
             const TextOptions& options)
      : columns_(find_columns(first, before, weights)), origin_(options.seconds_from) {
    file_.format = "text";
    file_.columns = columns_.headings;
    file_.warnings = columns_.warnings;
    for (const std::size_t c : columns_.weights) file_.weight_columns.push_back(file_.columns[c]);
    choose_clock(before, options.frame);
    for (const TextRow& row : before) {
      if (!row.is_comment && std::ranges::count(row.fields, heading()) > 0) header_ = row.fields;
    }
  }

  void take(const TextRow& row) {
    // Lists that were joined repeat their header.
    if (!row.is_comment && row.fields != header_) add_row(row.fields);
  }

  EventFile finish() { return std::move(file_); }

 private:
  const std::string& heading() const { return columns_.headings[columns_.time]; }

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

  Mjd standard_date(SplitNumber time, std::string_view text) {
    if (!origin_ && file_.events.empty()) {
      if (time.whole > kFermiLaunchSeconds && time.whole < 8 * kFermiLaunchSeconds) {
        origin_ = kFermiOrigin;
        file_.warnings.emplace_back(
            "its times are not MJDs, so they are taken as Fermi mission seconds; see "
            "`seconds_from`");
      } else if (mentions(heading(), "S SEC SECONDS MET")) {
        throw InputError("its times are in seconds; give the MJD of second 0 with `seconds_from`");
      }
    }
    if (origin_ == kFermiOrigin) return *origin_ + time.whole + time.fraction;  // already in TT
    if (origin_) return standard_time(*origin_, time.whole, scale_) + time.fraction;
    if (!(time.whole > kFirstEphemerisDay && time.whole < kLastEphemerisDay)) {
      throw InputError("{} is not an MJD from 1900 to 2100; for seconds, give `seconds_from`",
                       excerpt(text));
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

  std::optional<SplitNumber> value_of(std::string_view field, std::string_view what) {
    const std::optional<SplitNumber> number = parse_split_number(decimals_.with_point(field));
    if (!number && !is_missing(field))
      throw InputError("the {} {} is not a number", what, excerpt(field));
    return number;
  }

  float weight_of(std::string_view field) {
    const std::optional<SplitNumber> weight = value_of(field, "weight");
    const double value = weight ? weight->whole + weight->fraction : kUnknown;
    if (value < 0 || value > 1) {
      throw InputError(
          "the weight {} is not from 0 to 1; if it is no weight, give `weights` none, or use "
          "decimal points",
          excerpt(field));
    }
    return static_cast<float>(value);
  }

  void add_row(const Fields& fields) {
    const Fields& headings = columns_.headings;
    const Fields& longer = fields.size() < headings.size() ? headings : fields;
    if (!std::all_of(longer.begin() + std::min(std::ssize(fields), std::ssize(headings)),
                     longer.end(), [](const std::string& field) { return field.empty(); })) {
      throw InputError("it has {}, and the first row has {}", counted(fields.size(), "column"),
                       headings.size());
    }
    if (const auto c = columns_.blank; c && *c < fields.size() && is_number(fields[*c])) {
      throw InputError("it has a second value, and the first row has none; add a header line");
    }
    if (++file_.rows > kMaxEvents)
      throw InputError("it passes the limit of {} photons", kMaxEvents);
    const std::optional<SplitNumber> time = value_of(fields[columns_.time], "time");
    if (!time) return;
    Event event{.time = standard_date(*time, fields[columns_.time]),
                .row = static_cast<std::uint32_t>(file_.rows - 1)};
    check_date(event.time, event.row);
    event.time = in_frame(event.time);
    if (columns_.weights.size() == 1 && columns_.weights[0] < fields.size()) {
      event.weight = weight_of(fields[columns_.weights[0]]);
      event.mark = std::bit_cast<std::uint32_t>(event.weight);
    }
    for (const std::size_t c : columns_.detectors) event.add_detector(fingerprint(fields[c]));
    file_.events.push_back(event);
  }

  TextColumns columns_;
  Fields header_;
  std::optional<Mjd> origin_;
  TimeScale scale_ = TimeScale::tdb;
  DecimalReader decimals_;
  EventFile file_;
};

}  // namespace

EventFile parse_text_events(std::string_view text, const WeightChoice& weights,
                            const TextOptions& options) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError("it is neither a FITS file nor UTF-8 text; if it is UTF-16, save it as UTF-8");
  }
  TextTable table(text, find_separator(text));
  std::vector<TextRow> before;
  const TextRow* row = table.next();
  for (; row != nullptr && !starts_data(*row, before); row = table.next()) {
    if (before.size() == kHeaderReach) before.erase(before.begin());
    before.push_back(*row);
  }
  if (row == nullptr) {
    throw InputError("it is not a FITS file, and as text it has no row of numbers{}",
                     before.empty() ? "" : "; it ends with " + excerpt(before.back().text));
  }
  TextReader reader = at_line(*row, [&] { return TextReader(*row, before, weights, options); });
  for (; row != nullptr; row = table.next()) at_line(*row, [&] { reader.take(*row); });
  return reader.finish();
}

}  // namespace spinseek
