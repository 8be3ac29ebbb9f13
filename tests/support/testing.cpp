#define DOCTEST_CONFIG_IMPLEMENT
#include "tests/support/testing.h"

#include <cstdio>
#include <cstdlib>
#include <random>

#include "base/log.h"

namespace spinseek::testing {
namespace {

bool skipped_any = false;

}  // namespace

void record_skip(const std::string& reason) {
  std::printf("SKIPPED: %s\n", reason.c_str());
  skipped_any = true;
}

std::filesystem::path data_folder() {
  const char* chosen = std::getenv("SPINSEEK_DATA");
  return chosen != nullptr ? chosen : SPINSEEK_SOURCE_DIR "/../shared/data";
}

ScratchFolder::ScratchFolder() {
  std::random_device random;
  do {
    path_ = std::filesystem::temp_directory_path() / ("spinseek-" + std::to_string(random()));
  } while (!std::filesystem::create_directory(path_));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace spinseek::testing

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;
  // They say which device a case ran on.
  const spinseek::log::Scope messages(
      [](spinseek::log::Severity, std::string_view text) { fmt::print(stderr, "{}\n", text); });
  const int status = doctest::Context(argc, argv).run();
  return status == 0 && spinseek::testing::skipped_any ? kSkipped : status;
}
