#include "app/folder/result_files.h"

#include <algorithm>

#include "base/archive.h"
#include "base/error.h"
#include "base/fingerprint.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

u64 stamp_of(const fs::path& path) {
  std::error_code error;
  const u64 size = fs::file_size(path, error);
  if (error) return 0;
  const auto time = static_cast<i64>(fs::last_write_time(path, error).time_since_epoch().count());
  return error ? 0 : fingerprint(path.string() + encode(size) + encode(time));
}

}  // namespace

void ResultFiles::add(const fs::path& given) {
  std::error_code error;
  const bool is_folder = fs::is_directory(given, error);
  const fs::path folder = is_folder ? given : given.parent_path();
  if (folders_.empty() || folders_.back() != folder) folders_.push_back(folder);
  const fs::path place = fs::weakly_canonical(folder.empty() ? "." : folder, error);
  const auto add_file = [&](const fs::path& name) {
    files_.push_back({folders_.size() - 1, name.string(), stamp_of(place / name)});
  };
  if (!is_folder) {
    add_file(given.filename());
    return;
  }
  const auto first = static_cast<std::ptrdiff_t>(files_.size());
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".result") add_file(entry.path().filename());
  }
  if (error) throw InputError("{}: cannot list this folder: {}", given.string(), error.message());
  if (files_.begin() + first == files_.end()) {
    throw InputError("{}: this folder has no *.result file", given.string());
  }
  std::sort(files_.begin() + first, files_.end(),
            [](const File& a, const File& b) { return a.name < b.name; });
}

}  // namespace spinseek
