#include "app/photons/ft1_writer.h"

#include <fitsio.h>

#include <array>

#include "app/table/fits_file.h"
#include "base/error.h"
#include "base/outputs.h"

namespace spinseek {
namespace {

void write_header(fitsfile* file, std::span<const Event> events, const SkyPosition& source,
                  int* status) {
  const auto text = [&](const char* key, const char* value) {
    fits_write_key_str(file, key, value, nullptr, status);
  };
  const auto number = [&](const char* key, double value) {
    constexpr int kAllDigits = -17;
    fits_write_key_dbl(file, key, value, kAllDigits, nullptr, status);
  };
  text("TELESCOP", "GLAST");
  text("INSTRUME", "LAT");
  text("HDUCLASS", "OGIP");
  text("HDUCLAS1", "EVENTS");
  text("CREATOR", "spinseek simulate");
  text("RADECSYS", "ICRS");
  text("TIMESYS", "TT");
  text("TIMEREF", "GEOCENTRIC");
  text("TIMEUNIT", "s");
  number("MJDREFI", kFermiOrigin.day);
  number("MJDREFF", kFermiOrigin.seconds / kSecondsPerDay);
  number("TIMEZERO", 0);
  number("TSTART", events.front().time - kFermiOrigin);
  number("TSTOP", events.back().time - kFermiOrigin);
  number("RA_NOM", source.ra_degrees);
  number("DEC_NOM", source.dec_degrees);
}

void write_table(fitsfile* file, std::span<const Event> events, const SkyPosition& source,
                 int* status) {
  std::array names = {"TIME", "ENERGY", "RA", "DEC", "WEIGHT"};
  std::array forms = {"D", "E", "E", "E", "E"};
  std::array units = {"s", "MeV", "deg", "deg", ""};
  const auto strings = [](auto& array) { return const_cast<char**>(array.data()); };
  fits_create_tbl(file, BINARY_TBL, std::ssize(events), names.size(), strings(names),
                  strings(forms), strings(units), "EVENTS", status);
  write_header(file, events, source, status);
  std::vector<double> values(events.size());
  int column = 0;
  const auto write_column = [&](auto value_of) {
    for (std::size_t row = 0; row < events.size(); ++row) values[row] = value_of(events[row]);
    fits_write_col_dbl(file, ++column, 1, 1, std::ssize(values), values.data(), status);
  };
  write_column([](const Event& event) { return event.time - kFermiOrigin; });
  for (const auto member :
       {&Event::energy_mev, &Event::ra_degrees, &Event::dec_degrees, &Event::weight}) {
    write_column([member](const Event& event) { return event.*member; });
  }
}

}  // namespace

void write_geocentred_ft1(std::span<const Event> events, const SkyPosition& source,
                          const std::filesystem::path& path) {
  // Built in memory, so that CFITSIO never sees the path and the file appears whole or not at all.
  constexpr std::size_t kRowBytes = 24;
  constexpr std::size_t kHeaderBytes = 4 * 2880;
  std::string bytes(events.size() * kRowBytes + kHeaderBytes, '\0');
  void* memory = bytes.data();
  std::size_t size = bytes.size();
  fitsfile* file = nullptr;
  int status = 0;
  LONGLONG end = 0;
  if (fits_create_memfile(&file, &memory, &size, 0, nullptr, &status) == 0) {
    write_table(file, events, source, &status);
    fits_flush_file(file, &status);
    fits_get_hduaddrll(file, nullptr, nullptr, &end, &status);
    fits_close_file(file, &status);
  }
  if (status != 0)
    throw MachineError("{}: cannot write it: {}", path.string(), fits_complaint(status));
  bytes.resize(end);
  write_output(path, bytes);
}

}  // namespace spinseek
