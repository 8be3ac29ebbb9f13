// What every test file needs: doctest, skipping, the real data and a scratch folder.
#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <string>

namespace spinseek::testing {

// Prints the reason, and counts the running case as skipped and not as passed.
void record_skip(const std::string& reason);

// $SPINSEEK_DATA, or ../shared/data beside the checkout.
std::filesystem::path data_folder();

// An empty folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace spinseek::testing

#define SKIP_UNLESS(condition, reason)          \
  do {                                          \
    if (!(condition)) {                         \
      ::spinseek::testing::record_skip(reason); \
      return;                                   \
    }                                           \
  } while (false)

#define NEEDS_DATA()                                                       \
  SKIP_UNLESS(std::filesystem::exists(::spinseek::testing::data_folder()), \
              "no photon files at " + ::spinseek::testing::data_folder().string())
