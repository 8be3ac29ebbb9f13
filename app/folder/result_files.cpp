#include "app/folder/result_files.h"

#include <algorithm>
#include <set>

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

std::vector<std::string> result_names(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".result") names.push_back(entry.path().filename().string());
  }
  if (error) throw InputError("{}: cannot list this folder: {}", folder.string(), error.message());
  std::ranges::sort(names);
  return names;
}

void ResultFiles::add(const fs::path& file) {
  if (folders_.empty() || folders_.back() != file.parent_path()) {
    std::error_code ignored;
    folders_.push_back(file.parent_path());
    last_folder_ = fs::weakly_canonical(fs::absolute(file, ignored).parent_path(), ignored);
  }
  files_.push_back(
      {folders_.size() - 1, file.filename().string(), stamp_of(last_folder_ / file.filename())});
}

void ResultFiles::add_folder(const fs::path& folder) {
  for (const std::string& name : result_names(folder)) add(folder / name);
}

std::vector<fs::path> ResultFiles::folders() const {
  std::set<fs::path> distinct;
  for (const fs::path& folder : folders_) distinct.insert(folder.empty() ? "." : folder);
  return {distinct.begin(), distinct.end()};
}

}  // namespace spinseek
