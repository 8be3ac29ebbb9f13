#include "app/request/input_hash.h"

#include <zlib.h>

#include <memory>

namespace spinseek {
namespace {

// Gives each run of line ends as one LF before the next line, across the blocks of a file.
class LineEnds {
 public:
  std::string unified(std::string_view block) {
    std::string text;
    for (const char c : block) {
      const bool ends_line = c == '\r' || c == '\n';
      if (!ends_line && pending_) text += '\n';
      if (!ends_line) text += c;
      pending_ = ends_line;
    }
    return text;
  }

 private:
  bool pending_ = false;
};

}  // namespace

u64 file_fingerprint(const std::filesystem::path& path) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"), gzclose);
  std::string buffer(1 << 20, '\0');
  const auto next_block = [&] {
    const int size = file ? gzread(file.get(), buffer.data(), buffer.size()) : -1;
    if (size < 0) throw InputError("{}: it can no longer be read", path.string());
    return std::string_view(buffer.data(), size);
  };

  std::string_view block = next_block();
  const bool is_fits = block.starts_with("SIMPLE  =");
  if (block.starts_with(kByteOrderMark)) block.remove_prefix(kByteOrderMark.size());
  u64 hash = fingerprint("");
  for (LineEnds lines; !block.empty(); block = next_block()) {
    hash = is_fits ? fingerprint(block, hash) : fingerprint(lines.unified(block), hash);
  }
  return hash;
}

}  // namespace spinseek
