#include "app/photons/outline.h"

#include "app/photons/events.h"
#include "app/table/fits_file.h"
#include "app/table/unpack.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

FileOutline outline_of_text(std::string_view text) {
  Lines lines(text);
  while (lines.next()) {
  }
  return {"text", lines.number(), {}, {}, {}, {}};
}

}  // namespace

FileOutline outline_of(const std::string& path) {
  if (!is_fits(path)) return outline_of_text(unpack(path));
  FitsFile fits(path);
  FileOutline outline{"FITS", 0, {}, {}, {}, {}};
  fits.find_table([&] {
    const std::string name = fits.text("EXTNAME");
    outline.tables.push_back(
        fmt::format("{} ({})", name.empty() ? "unnamed" : name, counted(fits.rows(), "row")));
    return false;
  });
  if (find_event_table(fits) || fits.find_table([&] { return fits.column("TIME") != nullptr; }) ||
      fits.find_table([] { return true; })) {
    outline.rows = fits.rows();
    for (const FitsColumn& column : fits.columns()) outline.columns.push_back(column.name);
  }
  outline.telescope = fits.telescope();
  for (const auto keyword : split_words("INSTRUME OBJECT TIMESYS TIMEREF TREFPOS TIMEUNIT MJDREF "
                                        "MJDREFI MJDREFF TIMEZERO TIMEDEL TIMEPIXR TSTART TSTOP")) {
    const std::string value = fits.text(std::string(keyword));
    if (!value.empty()) outline.keywords.push_back(fmt::format("{} = {}", keyword, value));
  }
  return outline;
}

}  // namespace spinseek
