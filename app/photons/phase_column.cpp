#include "app/photons/phase_column.h"

#include <fitsio.h>

#include <cstdlib>
#include <cstring>
#include <limits>

#include "app/photons/events.h"
#include "app/table/fits_file.h"
#include "app/table/unpack.h"
#include "base/error.h"

namespace spinseek {
namespace {

// CFITSIO keeps the addresses of both members, and grows the block.
struct Memory {
  void* block = nullptr;
  std::size_t size = 0;

  explicit Memory(const std::string& bytes) : block(std::malloc(bytes.size())), size(bytes.size()) {
    if (block == nullptr) throw std::bad_alloc();
    std::memcpy(block, bytes.data(), size);
  }
  ~Memory() { std::free(block); }
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
};

void put_column(fitsfile* file, std::vector<double>& phases, int* status) {
  std::string name = "PULSE_PHASE";
  std::string form = "D";
  int column = 0;
  int absent = 0;
  if (fits_get_colnum(file, CASEINSEN, name.data(), &column, &absent) == 0) {
    fits_delete_col(file, column, status);
  }
  fits_get_num_cols(file, &column, status);
  fits_insert_col(file, ++column, name.data(), form.data(), status);
  fits_write_col_dbl(file, column, 1, 1, std::ssize(phases), phases.data(), status);
  fits_write_history(file, "PULSE_PHASE by spinseek fold; NaN in rows that it left out", status);
  fits_write_chksum(file, status);
}

}  // namespace

std::string with_phase_column(const std::string& path, std::vector<double> phases) {
  FitsFile original(path);
  if (!find_event_table(original) &&
      !original.find_table([&] { return original.column("TIME") != nullptr; })) {
    throw InputError("it has no table of photons");
  }
  phases.resize(original.rows(), std::numeric_limits<double>::quiet_NaN());

  Memory memory(unpack(path));
  fitsfile* file = nullptr;
  int status = 0;
  LONGLONG end = 0;
  constexpr std::size_t kGrowth = 1 << 20;
  if (fits_open_memfile(&file, "copy", READWRITE, &memory.block, &memory.size, kGrowth,
                        std::realloc, &status) == 0) {
    fits_movabs_hdu(file, original.table_number(), nullptr, &status);
    put_column(file, phases, &status);
    int count = 0;
    fits_get_num_hdus(file, &count, &status);
    fits_movabs_hdu(file, count, nullptr, &status);
    fits_get_hduaddrll(file, nullptr, nullptr, &end, &status);
    fits_close_file(file, &status);
  }
  if (status != 0)
    throw InputError("it cannot take a PULSE_PHASE column: {}", fits_complaint(status));
  return {static_cast<const char*>(memory.block),
          std::min(static_cast<std::size_t>(end), memory.size)};
}

}  // namespace spinseek
