#include "app/table/unpack.h"

#include <zlib.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

using Stream = std::shared_ptr<gzFile_s>;

Stream open_any(const std::string& path) {
  gzFile file = gzopen(path.c_str(), "rb");
  if (file == nullptr) throw InputError("cannot read it: {}", std::strerror(errno));
  return {file, gzclose};
}

// This is for a file that is read more than once, as a pipe cannot be.
Stream open(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) {
    throw InputError("cannot read it: {}", error ? error.message() : "it is not a plain file");
  }
  return open_any(path);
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
  std::string start(kFirstFitsCard.size(), '\0');
  fill(open(path), start);
  return start == kFirstFitsCard;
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
    throw InputError("it holds over {} GiB, the limit for files that are read whole",
                     kMaxUnpackedBytes >> 30);
  }
  std::string contents(size, '\0');
  contents.resize(fill(open(path), contents));
  return contents;
}

InputBytes InputBytes::of_file(const std::filesystem::path& path) {
  InputBytes bytes("");
  bytes.path_ = path.string();
  bytes.stream_ = open_any(bytes.path_);
  bytes.advance();
  return bytes;
}

bool InputBytes::advance() {
  constexpr std::size_t kPieceBytes = 1 << 20;
  if (!stream_) return false;
  piece_.resize(kPieceBytes);
  piece_.resize(fill(stream_, piece_));
  for (std::string next(1, '\0');
       !piece_.ends_with('\n') && piece_.size() <= kPieceBytes + kMaxLineBytes &&
       fill(stream_, next) > 0;
       piece_ += next) {
    if (piece_.ends_with('\r') && next != "\n") {  // A carriage return alone ends a line too.
      gzungetc(static_cast<unsigned char>(next[0]), stream_.get());
      break;
    }
  }
  return !piece_.empty();
}

}  // namespace spinseek
