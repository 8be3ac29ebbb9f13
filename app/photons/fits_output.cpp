#include "app/photons/fits_output.h"

#include <fitsio.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "app/table/fits_file.h"
#include "base/error.h"

namespace spinseek {
namespace {

// Edits a FITS file in memory, or makes one if there are no bytes. So CFITSIO never sees a path,
// and the file can appear whole or not at all.
std::string edited(std::string bytes, const std::function<void(fitsfile*, int*)>& edit) {
  constexpr std::size_t kGrowth = 1 << 20;
  // CFITSIO keeps the addresses of `block` and `size`, and grows the block.
  std::size_t size = bytes.size();
  void* block = std::malloc(size + 1);
  if (block == nullptr) throw std::bad_alloc();
  const std::unique_ptr<void*, void (*)(void**)> owner(&block, [](void** at) { std::free(*at); });
  bytes.copy(static_cast<char*>(block), size);
  std::string().swap(bytes);
  fitsfile* file = nullptr;
  int status = 0;
  if (size == 0) {
    fits_create_memfile(&file, &block, &size, kGrowth, std::realloc, &status);
  } else {
    fits_open_memfile(&file, "copy", READWRITE, &block, &size, kGrowth, std::realloc, &status);
  }
  LONGLONG end = 0;
  if (status == 0) {
    edit(file, &status);
    int count = 0;
    fits_flush_file(file, &status);
    fits_get_num_hdus(file, &count, &status);
    fits_movabs_hdu(file, count, nullptr, &status);
    fits_get_hduaddrll(file, nullptr, nullptr, &end, &status);
    fits_close_file(file, &status);
  }
  if (status != 0) throw InputError("its table cannot be written: {}", fits_complaint(status));
  return {static_cast<const char*>(block), std::min(static_cast<std::size_t>(end), size)};
}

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

void put_column(fitsfile* file, std::string name, std::vector<double>& values, int* status) {
  std::string form = "D";
  int column = 0;
  int absent = 0;
  if (fits_get_colnum(file, CASEINSEN, name.data(), &column, &absent) == 0) {
    fits_delete_col(file, column, status);
  }
  fits_get_num_cols(file, &column, status);
  fits_insert_col(file, ++column, name.data(), form.data(), status);
  fits_write_col_dbl(file, column, 1, 1, std::ssize(values), values.data(), status);
}

}  // namespace

std::string geocentred_ft1(std::span<const Event> events, const SkyPosition& source) {
  return edited({},
                [&](fitsfile* file, int* status) { write_table(file, events, source, status); });
}

std::string with_phase_column(const std::string& path, std::vector<double> phases,
                              std::vector<double> weights) {
  FitsFile original(path);
  if (!find_event_table(original) &&
      !original.find_table([&] { return original.column("TIME") != nullptr; })) {
    throw InputError("it has no table of photons");
  }
  phases.resize(original.rows(), kUnknown);
  weights.resize(original.rows(), 0);
  return edited(unpack(path), [&](fitsfile* file, int* status) {
    fits_movabs_hdu(file, original.table_number(), nullptr, status);
    put_column(file, "PULSE_PHASE", phases, status);
    put_column(file, kOwnWeightColumn, weights, status);
    fits_write_history(file, "spinseek fold: rows that it left out have phase NaN and weight 0",
                       status);
    fits_write_chksum(file, status);
  });
}

}  // namespace spinseek
