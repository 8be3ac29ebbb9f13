// Turns structures into little-endian bytes and back. A structure lists its fields once, in
//   template <class Archive> void fields(Archive& archive, Name& value);
// and that list serves both directions. It is looked for in the namespace of the archive's Format,
// so each file format has its own list, even for a structure that formats share.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.h"
#include "base/integers.h"

namespace spinseek {

// An archive's `version` is for the lists of fields, which may set it and leave out later fields.
inline constexpr u32 kLatestLayout = ~0U;

template <class Format = void>
class Encoder {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  const std::string& bytes() const { return bytes_; }

  u32 version = kLatestLayout;

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_integral_v<T>) {
      std::array<char, sizeof(T)> bytes{};
      for (std::size_t i = 0; i < sizeof(T); ++i) {
        bytes[i] = static_cast<char>(static_cast<u64>(value) >> (8 * i));
      }
      bytes_.append(bytes.data(), bytes.size());
    } else {
      fields(*this, const_cast<T&>(value));  // an Encoder never changes the value
    }
  }
  void put(double value) { put(std::bit_cast<u64>(value)); }
  void put(const std::string& text) {
    put(static_cast<u32>(text.size()));
    bytes_ += text;
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put(static_cast<u32>(values.size()));
    for (const T& value : values) put(value);
  }
  template <class T, std::size_t N>
  void put(const std::array<T, N>& values) {
    for (const T& value : values) put(value);
  }

  std::string bytes_;
};

// Throws InputError on bytes that no Encoder wrote.
template <class Format = void>
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  void finish() const {
    if (!rest_.empty()) throw InputError("its contents go on past their end");
  }

  u32 version = kLatestLayout;

 private:
  std::string_view next(std::size_t count) {
    if (count > rest_.size()) throw InputError("its contents end too early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class T>
  T read() {
    T value{};
    get(value);
    return value;
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_integral_v<T>) {
      const std::string_view bytes = next(sizeof(T));
      u64 bits = 0;
      for (std::size_t i = 0; i < sizeof(T); ++i) {
        bits |= u64{static_cast<unsigned char>(bytes[i])} << (8 * i);
      }
      if (std::is_same_v<T, bool> && bits > 1)
        throw InputError("it holds a flag that is not 0 or 1");
      value = static_cast<T>(bits);
    } else {
      fields(*this, value);
    }
  }
  void get(double& value) {
    value = std::bit_cast<double>(read<u64>());
    if (!std::isfinite(value)) throw InputError("it holds a number that is not finite");
  }
  void get(std::string& text) { text = next(read<u32>()); }
  // The list grows with the bytes that are really there, so a false count costs no memory.
  template <class T>
  void get(std::vector<T>& values) {
    values.clear();
    for (u32 left = read<u32>(); left > 0; --left) values.push_back(read<T>());
  }
  template <class T, std::size_t N>
  void get(std::array<T, N>& values) {
    for (T& value : values) get(value);
  }

  std::string_view rest_;
};

template <class Format>
struct Codec {
  template <class T>
  static std::string encode(const T& value) {
    Encoder<Format> encoder;
    encoder(value);
    return encoder.bytes();
  }

  template <class T>
  static T decode(std::string_view bytes, u32 version = kLatestLayout) {
    T value{};
    Decoder<Format> decoder(bytes);
    decoder.version = version;
    decoder(value);
    decoder.finish();
    return value;
  }
};

// These two serve numbers, text and lists of them, which are the same in every format.
template <class T>
std::string encode(const T& value) {
  return Codec<void>::encode(value);
}

template <class T>
T decode(std::string_view bytes) {
  return Codec<void>::decode<T>(bytes);
}

}  // namespace spinseek
