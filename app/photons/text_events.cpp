// Text and CSV lists of times, with optional weights.
#include <algorithm>
#include <bit>

#include "app/photons/events.h"
#include "app/timing/numbers.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr double kFermiLaunchSeconds = 2.3e8;

using Fields = std::vector<std::string_view>;

std::string_view unquoted(std::string_view field) {
  field = trim(field);
  const bool is_quoted = field.size() >= 2 && field.starts_with('"') && field.ends_with('"');
  return is_quoted ? trim(field.substr(1, field.size() - 2)) : field;
}

// Beside semicolons, or tabs and no point, a comma is a decimal comma. A space means any blanks.
char separator_of(std::string_view line) {
  const auto has = [line](char c) { return line.find(c) != std::string_view::npos; };
  if (has(';')) return ';';
  if (has('|')) return '|';
  return has(',') && (has('.') || !has('\t')) ? ',' : ' ';
}

Fields split_fields(std::string_view line) {
  const char separator = separator_of(line);
  Fields fields;
  bool enclosed = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size()) {
      const char c = line[at];
      if (c == '"') enclosed = !enclosed;
      if (enclosed || (c != separator && (separator != ' ' || c != '\t'))) continue;
    }
    const std::string_view field = line.substr(start, at - start);
    start = at + 1;
    if (separator == ' ' && !fields.empty() && (field.starts_with('(') || field.starts_with('['))) {
      fields.back() = {fields.back().data(), field.data() + field.size()};  // a heading's unit
    } else if (separator != ' ' || !field.empty()) {
      fields.push_back(unquoted(field));
    }
  }
  return fields;
}

std::optional<SplitNumber> number_in(std::string_view field) {
  std::string text(field);
  std::replace(text.begin(), text.end(), ',', '.');
  return parse_split_number(text);
}

bool is_missing(std::string_view field) {
  return field.empty() ||
         is_one_of(upper_case(field), "NAN -NAN NA N/A #N/A NULL NONE INF -INF - --");
}

// Whether a heading such as "Arrival time (MJD)" has one of these words.
bool mentions(std::string_view heading, std::string_view words) {
  const std::string upper = upper_case(heading);
  const Fields parts = split_words(upper, " _-/()[]");
  return std::any_of(parts.begin(), parts.end(),
                     [words](auto part) { return is_one_of(part, words); });
}

bool names_times(std::string_view heading) {
  return mentions(heading, "TIME TIMES T TOA TOAS MJD MJDS BMJD TDB MET SEC SECONDS BARYTIME") &&
         !mentions(heading, "ERR ERROR SIGMA");
}

bool names_weights(std::string_view heading) {
  return mentions(heading, "WEIGHT WEIGHTS W WT WGT PROB PROBABILITY");
}

class TextReader {
 public:
  TextReader(const WeightChoice& weights, const TextOptions& options)
      : choice_(weights), origin_(options.seconds_from) {
    file_.format = "text";
    file_.frame = options.frame;
  }

  void take(std::string_view line) {
    line = trim(line);
    if (line.starts_with('#') && !line.starts_with("#N/A")) {
      if (width_ == 0) consider_header(split_fields(line.substr(1)));
      return;
    }
    const Fields fields = split_fields(line.substr(0, line.find(" #")));
    if (std::all_of(fields.begin(), fields.end(), [](auto field) { return field.empty(); })) return;
    if (width_ == 0) {
      if (!starts_data(fields)) {
        consider_header(fields);
        if (fields != header_) title_ = line;
        return;
      }
      choose_columns(fields);
    }
    if (fields != header_) add_row(fields);  // lists that were joined repeat their header
  }

  EventFile finish() {
    if (file_.rows == 0) {
      throw InputError("it is not a FITS file, and as text it has no row of numbers{}",
                       title_.empty() ? "" : "; it ends with " + excerpt(title_));
    }
    return std::move(file_);
  }

 private:
  void consider_header(const Fields& fields) {
    if (std::any_of(fields.begin(), fields.end(), names_times) &&
        std::none_of(fields.begin(), fields.end(), number_in)) {
      header_ = fields;
    }
  }

  bool starts_data(const Fields& fields) const {
    if (fields.size() == header_.size()) {
      return std::any_of(fields.begin(), fields.end(), number_in);
    }
    return std::all_of(fields.begin(), fields.end(), [](auto field) {
      return (is_missing(field) && !field.starts_with('-')) || number_in(field);
    });
  }

  template <class Wanted>
  std::vector<std::size_t> columns_that(Wanted wanted) const {
    std::vector<std::size_t> found;
    for (std::size_t c = 0; c < header_.size(); ++c) {
      if (wanted(header_[c])) found.push_back(c);
    }
    return found;
  }

  void choose_columns(const Fields& first_row) {
    width_ = first_row.size();
    const bool has_header = header_.size() == width_;
    if (!has_header) guess_header(first_row);
    file_.columns.assign(header_.begin(), header_.end());
    if (!has_header && title_.find_first_of("0123456789") != std::string_view::npos) {
      file_.warnings.push_back(fmt::format("the line {} is skipped as a title", excerpt(title_)));
    }

    const auto times = columns_that(names_times);
    if (times.size() != 1) {
      throw InputError("several of its columns could be the time: {}; keep one",
                       listed(file_.columns));
    }
    time_column_ = times[0];

    using Kind = WeightChoice::Kind;
    const auto weights = columns_that([this](std::string_view heading) {
      return choice_.kind == Kind::automatic
                 ? names_weights(heading)
                 : choice_.kind == Kind::column &&
                       upper_case(heading) == upper_case(choice_.column);
    });
    if (choice_.kind == Kind::column && weights.empty()) {
      throw InputError("it has no column named {}; it has {}", excerpt(choice_.column),
                       listed(file_.columns));
    }
    for (const std::size_t column : weights) file_.weight_columns.push_back(file_.columns[column]);
    if (weights.size() == 1) weight_column_ = weights[0];
    if (choice_.kind == Kind::automatic && weights.empty() && filled(header_) > 1) {
      file_.warnings.push_back(
          "none of its columns is named as weights; choose with --weights from " +
          listed(file_.columns));
    }
  }

  static std::size_t filled(const Fields& fields) {
    return fields.size() - std::count(fields.begin(), fields.end(), "");
  }

  // Without headings there is a time, and perhaps a weight. Empty columns may be around them.
  void guess_header(const Fields& first_row) {
    if (filled(first_row) > 2) {
      throw InputError(
          "{} columns need a header line, with 'time' and 'weight'; or are these decimal commas?",
          width_);
    }
    header_.assign(width_, "");
    header_[0] = "time";
    if (filled(first_row) == 2) header_[1] = "weight";
  }

  Mjd date_of(SplitNumber time, std::string_view text) {
    const bool could_be_mjd = time.whole > kFirstEphemerisDay && time.whole < kLastEphemerisDay;
    if (!origin_ && file_.events.empty()) {
      const std::string_view heading = header_[time_column_];
      if (time.whole > kFermiLaunchSeconds && time.whole < 8 * kFermiLaunchSeconds) {
        origin_ = kFermiOrigin;
        file_.warnings.emplace_back(
            "its times are not MJDs, so they are taken as Fermi mission seconds; see "
            "--seconds-from");
      } else if (mentions(heading, "S SEC SECONDS MET")) {
        throw InputError("its times are in seconds; give the MJD of second 0 with --seconds-from");
      }
    }
    if (origin_) return *origin_ + time.whole + time.fraction;
    if (!could_be_mjd) {
      throw InputError("{} is not an MJD from 1900 to 2100; for seconds, give --seconds-from",
                       excerpt(text));
    }
    return Mjd{static_cast<int>(time.whole), 0} + time.fraction * kSecondsPerDay;
  }

  static std::optional<SplitNumber> value_of(std::string_view field, std::string_view what) {
    const std::optional<SplitNumber> number = number_in(field);
    if (!number && !is_missing(field))
      throw InputError("the {} {} is not a number", what, excerpt(field));
    return number;
  }

  void add_row(const Fields& fields) {
    const auto is_empty = [](std::string_view field) { return field.empty(); };
    if (fields.size() < width_
            ? !std::all_of(header_.begin() + std::ssize(fields), header_.end(), is_empty)
            : !std::all_of(fields.begin() + std::ssize(header_), fields.end(), is_empty)) {
      throw InputError("it has {}, and the first row has {}", counted(fields.size(), "column"),
                       width_);
    }
    if (++file_.rows > kMaxEvents)
      throw InputError("it passes the limit of {} photons", kMaxEvents);
    const std::optional<SplitNumber> time = value_of(fields[time_column_], "time");
    if (!time) return;
    Event event{.time = date_of(*time, fields[time_column_]),
                .row = static_cast<std::uint32_t>(file_.rows - 1)};
    check_date(event.time, event.row);
    if (weight_column_ && *weight_column_ < fields.size()) {
      const std::optional<SplitNumber> weight = value_of(fields[*weight_column_], "weight");
      const double value = weight ? weight->whole + weight->fraction : kUnknown;
      if (value < 0 || value > 1) {
        throw InputError(
            "the weight {} is not from 0 to 1; if it is no weight, give --weights none, or use "
            "decimal points",
            excerpt(fields[*weight_column_]));
      }
      event.weight = static_cast<float>(value);
      event.mark = std::bit_cast<std::uint32_t>(event.weight);
    }
    file_.events.push_back(event);
  }

  const WeightChoice& choice_;
  std::optional<Mjd> origin_;
  EventFile file_;
  std::string_view title_;  // the last line before the data that is no comment or header
  Fields header_;
  std::size_t width_ = 0;  // 0 until the data starts
  std::size_t time_column_ = 0;
  std::optional<std::size_t> weight_column_;
};

}  // namespace

EventFile parse_text_events(std::string_view text, const WeightChoice& weights,
                            const TextOptions& options) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError("it is neither a FITS file nor UTF-8 text");
  }
  TextReader reader(weights, options);
  Lines lines(text);
  while (const auto line = lines.next()) {
    try {
      reader.take(*line);
    } catch (const InputError& error) {
      throw InputError("line {}: {}", lines.number(), error.what());
    }
  }
  return reader.finish();
}

}  // namespace spinseek
