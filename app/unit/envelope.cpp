#include "app/unit/envelope.h"

#include <zlib.h>

#include <algorithm>
#include <array>

#include "base/archive.h"

namespace spinseek {
namespace {

struct KindNames {
  std::string_view magic;
  std::string_view noun;
};

constexpr std::array<KindNames, 6> kKinds{{
    {"SPINUNIT", "work unit"},
    {"SPINRSLT", "result"},
    {"SPINCKPT", "checkpoint"},
    {"SPINJOB_", "job"},
    {"SPINPLAN", "saved plan"},
    {"SPINMRGE", "saved merge"},
}};
constexpr std::size_t kMagicBytes = 8;
constexpr std::size_t kHeaderBytes = kMagicBytes + 3 * sizeof(u32);
constexpr std::size_t kChecksumBytes = sizeof(u32);
constexpr u64 kBestDeflateRatio = 1032;

const KindNames& names(FileKind kind) { return kKinds.at(static_cast<std::size_t>(kind)); }

const Bytef* zlib_bytes(std::string_view bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

u32 checksum(std::string_view bytes) { return crc32_z(0, zlib_bytes(bytes), bytes.size()); }

std::string deflated(std::string_view contents) {
  uLongf size = compressBound(contents.size());
  std::string stream(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(stream.data()), &size, zlib_bytes(contents),
                contents.size(), Z_DEFAULT_COMPRESSION) != Z_OK) {
    throw MachineError("zlib cannot compress {} bytes", contents.size());
  }
  stream.resize(size);
  return stream;
}

// A zlib stream of stored blocks (RFC 1950 and 1951), whose bytes depend on the contents alone.
std::string stored(std::string_view contents) {
  std::string stream = "\x78\x01";
  std::string_view rest = contents;
  do {
    const auto length = static_cast<std::uint16_t>(std::min<std::size_t>(rest.size(), 0xffff));
    stream += encode(length == rest.size()) + encode(length) +
              encode(static_cast<std::uint16_t>(~length));
    stream += rest.substr(0, length);
    rest.remove_prefix(length);
  } while (!rest.empty());
  const std::string adler =
      encode(static_cast<u32>(adler32_z(1, zlib_bytes(contents), contents.size())));
  return stream.append(adler.rbegin(), adler.rend());
}

std::string inflated(std::string_view stream, u32 expected_size) {
  if (expected_size > std::min(kMaxContentBytes, kBestDeflateRatio * stream.size())) {
    throw InputError("it claims to unpack to {} bytes, which is too many", expected_size);
  }
  std::string contents(expected_size, '\0');
  uLongf size = expected_size;
  if (uncompress(reinterpret_cast<Bytef*>(contents.data()), &size, zlib_bytes(stream),
                 stream.size()) != Z_OK ||
      size != expected_size) {
    throw InputError("it is damaged: its contents do not unpack");
  }
  return contents;
}

void check_kind(FileKind kind, std::string_view file) {
  const KindNames& wanted = names(kind);
  if (file.empty()) throw InputError("it is empty, not a {}", wanted.noun);
  if (wanted.magic.starts_with(file.substr(0, kMagicBytes))) return;
  for (const KindNames& other : kKinds) {
    if (file.starts_with(other.magic)) {
      throw InputError("it is a {}, not a {}", other.noun, wanted.noun);
    }
  }
  throw InputError("it is not a spinseek {}, or its start is damaged", wanted.noun);
}

}  // namespace

bool is_of_kind(FileKind kind, std::string_view file) {
  return file.starts_with(names(kind).magic);
}

bool is_sealed(std::string_view file) {
  if (file.size() < kHeaderBytes + kChecksumBytes) return false;
  const std::size_t body_size = file.size() - kChecksumBytes;
  return decode<u32>(file.substr(body_size)) == checksum(file.substr(0, body_size));
}

std::string seal(FileKind kind, u32 version, std::string_view contents) {
  if (contents.size() > kMaxContentBytes) {
    throw InputError("a {} of {} bytes is over the limit of {}", names(kind).noun, contents.size(),
                     kMaxContentBytes);
  }
  const std::string stream = kind == FileKind::result ? stored(contents) : deflated(contents);
  Encoder sizes;
  sizes(version, static_cast<u32>(contents.size()), static_cast<u32>(stream.size()));
  const std::string body = std::string(names(kind).magic) + sizes.bytes() + stream;
  return body + encode(checksum(body));
}

Unsealed unseal(FileKind kind, u32 newest_version, std::string_view file) {
  check_kind(kind, file);
  if (file.size() < kHeaderBytes + kChecksumBytes) {
    throw InputError("it is truncated: it has only {} bytes", file.size());
  }
  u32 version = 0;
  u32 content_size = 0;
  u32 stream_size = 0;
  Decoder(file.substr(kMagicBytes))(version, content_size, stream_size);
  const u64 body_size = u64{kHeaderBytes} + stream_size;
  if (file.size() != body_size + kChecksumBytes) {
    throw InputError("it is {}: it has {} bytes, and its header says {}",
                     file.size() < body_size + kChecksumBytes ? "truncated or damaged" : "damaged",
                     file.size(), body_size + kChecksumBytes);
  }
  if (decode<u32>(file.substr(body_size)) != checksum(file.substr(0, body_size))) {
    throw InputError("it is damaged: its checksum does not match");
  }
  if (version == 0 || version > newest_version) {
    throw InputError("it is a {} of format {}, and this spinseek reads formats up to {}",
                     names(kind).noun, version, newest_version);
  }
  return {version, inflated(file.substr(kHeaderBytes, stream_size), content_size)};
}

}  // namespace spinseek
