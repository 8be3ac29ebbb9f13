#include "base/editable_file.h"

#include <string>

#include "base/files.h"
#include "base/log.h"

namespace spinseek {

void write_editable_file(const std::filesystem::path& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) ||
      (fs::file_size(path, ignored) == bytes.size() && read_file(path, bytes.size()) == bytes)) {
    write_file(path, bytes);
    return;
  }
  fs::path old = fs::path(path) += ".old";
  for (int number = 2; fs::exists(old, ignored); ++number) {
    old = fs::path(path) += ".old" + std::to_string(number);
  }
  write_file(path, bytes, old);
  log::warning("{}: it held something else, which is now in {}", path.string(), old.string());
}

}  // namespace spinseek
