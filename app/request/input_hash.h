// A fingerprint of what a user gave, for a search's id.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "app/timing/mjd.h"
#include "base/archive.h"
#include "base/fingerprint.h"
#include "base/range.h"

namespace spinseek {

// Nothing that came through libm may go in, since its last bits differ between machines.
class InputHash {
 public:
  template <class... Values>
  void add(const std::string& name, const Values&... values) {
    encoder_(name);
    (put(values), ...);
  }

  // An absent value leaves no trace, so a later release can add an input without changing the ids
  // of searches that do not use it.
  template <class T>
  void add(const std::string& name, const std::optional<T>& value) {
    if (value) add(name, *value);
  }

  u64 value() const { return fingerprint(encoder_.bytes()); }

 private:
  template <class T>
  void put(const T& value) {
    encoder_(value);
  }
  void put(double value) { encoder_(value == 0 ? 0.0 : value); }
  void put(Range range) { (put(range.low), put(range.high)); }
  void put(Mjd time) { encoder_(time.day, time.seconds); }

  Encoder<> encoder_;
};

// Of a file's contents, gzipped or not. Text gives the same whatever ends its lines, and with or
// without a byte-order mark. Throws InputError, naming the file.
u64 file_fingerprint(const std::filesystem::path& path);

}  // namespace spinseek
