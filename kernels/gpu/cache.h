// A small file that saves work next time. One that is missing, damaged or unwritable does no harm.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace spinseek::gpu {

class CacheEntry {
 public:
  // `key` is all that the contents depend on. An empty folder means no cache.
  CacheEntry(const std::filesystem::path& folder, std::string_view kind, std::string_view key);

  std::optional<std::string> read() const;
  void write(std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

}  // namespace spinseek::gpu
