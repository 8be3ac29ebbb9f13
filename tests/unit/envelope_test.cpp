#include "app/unit/envelope.h"

#include <zlib.h>

#include <limits>
#include <random>

#include "base/archive.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

using namespace std::string_literals;

constexpr FileKind kKinds[] = {FileKind::work_unit, FileKind::result, FileKind::checkpoint};

std::string noise(std::size_t length) {
  std::mt19937 random(length);
  std::string bytes(length, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random() % 7);
  return bytes;
}

std::string complaint(FileKind kind, std::string_view file) {
  try {
    unseal(kind, 1, file);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

// As someone who means it would: with a checksum to match.
std::string overwritten(std::string file, std::size_t offset, const std::string& bytes) {
  file.replace(offset, bytes.size(), bytes).resize(file.size() - 4);
  return file + encode<u32>(crc32(0, reinterpret_cast<const Bytef*>(file.data()), file.size()));
}

TEST_CASE("contents of any length come back, also around the 65,535 bytes of a stored block") {
  for (const FileKind kind : kKinds) {
    for (const std::size_t length : {0, 1, 65534, 65535, 65536, 131070, 200000}) {
      CHECK(unseal(kind, 1, seal(kind, 1, noise(length))).contents == noise(length));
    }
  }
}

TEST_CASE("units are compressed, and a result's bytes do not depend on zlib") {
  CHECK(seal(FileKind::work_unit, 1, noise(10000)).size() < 5000);
  const std::string file = seal(FileKind::result, 1, "abc");
  CHECK(file.substr(0, file.size() - 4) ==
        "SPINRSLT\1\0\0\0\3\0\0\0\x0e\0\0\0"
        "\x78\x01\1\3\0\xfc\xff"
        "abc\x02\x4d\x01\x27"s);
}

TEST_CASE("every truncation, extension and flipped bit is noticed") {
  for (const FileKind kind : kKinds) {
    const std::string file = seal(kind, 1, noise(200));
    int missed = 0;
    for (std::size_t length = 1; length < file.size(); ++length) {
      missed += complaint(kind, file.substr(0, length)).find("truncated") == std::string::npos;
    }
    for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
      std::string flipped = file;
      flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ (1 << bit % 8));
      missed += complaint(kind, flipped).find("damaged") == std::string::npos;
    }
    CHECK(missed == 0);
    CHECK(complaint(kind, file + '\0').starts_with("it is damaged"));
    CHECK(complaint(kind, "").starts_with("it is empty"));
  }
}

TEST_CASE("a file of another kind or a later format is called that") {
  CHECK(complaint(FileKind::result, seal(FileKind::work_unit, 1, "x")) ==
        "it is a work unit, not a result");
  CHECK(complaint(FileKind::result, seal(FileKind::result, 2, "x")) ==
        "it is a result of format 2, and this spinseek reads formats up to 1");
}

TEST_CASE("a false size with a good checksum is refused before any memory is taken for it") {
  const std::string file = seal(FileKind::work_unit, 1, noise(200));
  const auto with_size = [&](u32 size) {
    return complaint(FileKind::work_unit, overwritten(file, 12, encode(size)));
  };
  CHECK(with_size(200).empty());
  CHECK(with_size(199) == "it is damaged: its contents do not unpack");
  CHECK(with_size(201) == "it is damaged: its contents do not unpack");
  CHECK(with_size(1U << 29).ends_with("which is too many"));
}

TEST_CASE("values are little-endian, and bytes that no encoder wrote are refused") {
  CHECK(encode<i32>(-2) == "\xfe\xff\xff\xff");
  CHECK(encode(1.0) == "\0\0\0\0\0\0\xf0\x3f"s);
  CHECK(encode(std::vector<std::string>{"ab"}) == "\1\0\0\0\2\0\0\0ab"s);
  CHECK(decode<i64>(encode(std::numeric_limits<i64>::min())) == std::numeric_limits<i64>::min());

  CHECK_THROWS_AS(decode<u32>("abc"), InputError);
  CHECK_THROWS_AS(decode<u32>("abcde"), InputError);
  CHECK_THROWS_AS(decode<bool>("\2"), InputError);
  CHECK_THROWS_AS(decode<double>(encode(std::numeric_limits<double>::infinity())), InputError);
  CHECK_THROWS_AS(decode<std::vector<u64>>("\xff\xff\xff\xff"), InputError);
}

TEST_CASE("the fingerprint is FNV-1a") {
  CHECK(fingerprint("") == 0xcbf29ce484222325);
  CHECK(fingerprint("foobar") == 0x85944171f73967e8);
}

}  // namespace
}  // namespace spinseek
