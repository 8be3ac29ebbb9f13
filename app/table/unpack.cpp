#include "app/table/unpack.h"

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>

#include "base/error.h"

namespace spinseek {
namespace {

using Stream = std::unique_ptr<gzFile_s, decltype(&gzclose)>;

Stream open(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) {
    throw InputError("cannot read it: {}", error ? error.message() : "it is not a plain file");
  }
  Stream stream(gzopen(path.c_str(), "rb"), gzclose);
  if (!stream) throw InputError("cannot read it: {}", std::strerror(errno));
  return stream;
}

// Fills the buffer, unless the file ends first. Returns the number of bytes.
std::size_t fill(const Stream& stream, std::string& buffer) {
  const std::size_t size = gzfread(buffer.data(), 1, buffer.size(), stream.get());
  int status = Z_OK;
  gzerror(stream.get(), &status);
  if (status == Z_ERRNO) throw InputError("cannot read it: {}", std::strerror(errno));
  if (status != Z_OK) throw InputError("its gzip data is truncated or damaged");
  return size;
}

}  // namespace

bool is_gzipped(const std::string& path) { return gzdirect(open(path).get()) == 0; }

bool is_fits(const std::string& path) {
  constexpr std::string_view kFirstCard = "SIMPLE  =";
  std::string start(kFirstCard.size(), '\0');
  fill(open(path), start);
  return start == kFirstCard;
}

std::string unpack(const std::string& path) {
  const Stream stream = open(path);
  std::uint64_t size = 0;
  if (gzdirect(stream.get()) != 0) {
    size = std::filesystem::file_size(path);
  } else {
    std::string block(1 << 20, '\0');
    for (std::size_t got = 1; got > 0 && size <= kMaxUnpackedBytes; size += got) {
      got = fill(stream, block);
    }
  }
  if (size > kMaxUnpackedBytes) {
    throw InputError("it holds over {} GiB, the limit for gzipped files and text",
                     kMaxUnpackedBytes >> 30);
  }
  std::string contents(size, '\0');
  contents.resize(fill(open(path), contents));
  return contents;
}

}  // namespace spinseek
