// Reads input files, gzipped or not. An InputError from here does not name the file.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace spinseek {

inline constexpr std::uint64_t kMaxUnpackedBytes = std::uint64_t{1} << 31;
inline constexpr std::string_view kFirstFitsCard = "SIMPLE  =";

bool is_gzipped(const std::string& path);
bool is_fits(const std::string& path);

// Returns the whole contents. A file over kMaxUnpackedBytes is refused before any memory is taken.
std::string unpack(const std::string& path);

// The bytes of a file or a pipe, a piece at a time, or some that are already in memory.
class InputBytes {
 public:
  // The text makes one piece, and must outlive this object.
  template <std::convertible_to<std::string_view> Text>
  InputBytes(const Text& text) : in_memory_(text) {}  // NOLINT(google-explicit-constructor)
  static InputBytes of_file(const std::filesystem::path& path);

  // A file's piece is about 1 MiB of whole lines, unless a line is over kMaxLineBytes.
  std::string_view piece() const { return stream_ ? piece_ : in_memory_; }
  // Moves to the next piece. Returns false at the end.
  bool advance();
  // It is empty for bytes in memory.
  const std::string& path() const { return path_; }

 private:
  std::string_view in_memory_;
  std::string path_;
  std::shared_ptr<gzFile_s> stream_;
  std::string piece_;
};

}  // namespace spinseek
