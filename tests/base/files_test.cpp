#include "base/files.h"

#include <thread>

#include "base/error.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& path) { return read_file(path, 1 << 20); }

TEST_CASE("a write replaces the file, keeps the old one if asked, and leaves no draft") {
  const testing::ScratchFolder folder;
  write_file(folder / "a.part", "what a killed run left behind");
  write_file(folder / "a", "first", folder / "old");
  CHECK_FALSE(fs::exists(folder / "old"));
  write_file(folder / "a", "2nd", folder / "old");
  CHECK(contents(folder / "a") == "2nd");
  CHECK(contents(folder / "old") == "first");
  CHECK_FALSE(fs::exists(folder / "a.part"));
}

TEST_CASE("a link stays a link, also one whose target does not exist yet") {
  const testing::ScratchFolder folder;
  fs::create_symlink("target", folder / "link");
  write_file(folder / "link", "bytes");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(contents(folder / "target") == "bytes");
}

TEST_CASE("a failed write names the file and the cause") {
  const testing::ScratchFolder folder;
  const fs::path path = folder / "missing/a";
  CHECK_THROWS_WITH_AS(write_file(path, "x"),
                       (path.string() + ": cannot write it: No such file or directory").c_str(),
                       MachineError);
  CHECK_THROWS_AS(write_file(folder / "", "x"), MachineError);
}

TEST_CASE("two writers of one file never leave a mixture") {
  const testing::ScratchFolder folder;
  const std::string long_text(50000, 'a');
  const std::string short_text(300, 'b');
  std::thread other([&] {
    for (int i = 0; i < 30; ++i) write_file(folder / "file", long_text);
  });
  for (int i = 0; i < 30; ++i) {
    write_file(folder / "file", short_text);
    const std::string seen = contents(folder / "file");
    CHECK((seen == long_text || seen == short_text));
  }
  other.join();
}

TEST_CASE("a file over the limit, or a folder, is not read") {
  const testing::ScratchFolder folder;
  write_file(folder / "a", "12345");
  CHECK(read_file(folder / "a", 5) == "12345");
  CHECK_THROWS_AS(read_file(folder / "a", 4), InputError);
  CHECK_THROWS_AS(read_file(folder / "", 4), InputError);
}

}  // namespace
}  // namespace spinseek
