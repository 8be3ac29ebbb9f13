#include "app/photons/events.h"

#include "app/table/fits_file.h"
#include "app/table/unpack.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {

WeightChoice::WeightChoice(const std::optional<std::string>& flag, std::optional<SkyPosition> at)
    : source(at) {
  if (!flag) return;
  column = *flag;
  const std::string name = upper_case(column);
  kind = name == "FIT"    ? Kind::fit
         : name == "PSF"  ? Kind::psf
         : name == "NONE" ? Kind::none
                          : Kind::column;
}

EventFile read_events(const std::string& path, const WeightChoice& weights,
                      const TextOptions& text) {
  if (!is_fits(path)) return parse_text_events(InputBytes::of_file(path), weights, text);
  FitsFile fits(path);
  EventFile file = read_fits_events(fits, weights);
  if (text.seconds_from || text.frame != TextOptions{}.frame) {
    file.warnings.emplace_back(
        "its header says what its times are, so `seconds_from` and `text_frame` have no effect");
  }
  return file;
}

void check_date(Mjd time, std::uint64_t row) {
  if (time.day <= kFirstEphemerisDay || time.day + 1 >= kLastEphemerisDay) {
    throw InputError("row {} is at MJD {}, outside the years 1900 to 2100", row, time.day);
  }
}

}  // namespace spinseek
