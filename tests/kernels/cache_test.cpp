#include "kernels/gpu/cache.h"

#include <fstream>

#include "tests/support/testing.h"

using spinseek::gpu::CacheEntry;

TEST_CASE("a cache entry comes back for its own key, and not once it is damaged") {
  const spinseek::testing::ScratchFolder scratch;
  const CacheEntry entry(scratch / "cache", "kernels", "card, driver, source");
  CHECK(!entry.read());
  entry.write("binary");
  CHECK(entry.read().value_or("") == "binary");
  CHECK(!CacheEntry(scratch / "cache", "kernels", "card, new driver, source").read());

  std::ofstream(std::filesystem::directory_iterator(scratch / "cache")->path(), std::ios::app) << 0;
  CHECK(!entry.read());
}

TEST_CASE("a cache that cannot be written is no error") {
  const spinseek::testing::ScratchFolder scratch;
  std::ofstream(scratch / "file") << "not a folder";
  const CacheEntry entry(scratch / "file" / "cache", "kernels", "key");
  entry.write("binary");
  CHECK(!entry.read());
}
