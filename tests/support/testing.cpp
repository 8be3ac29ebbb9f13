#define DOCTEST_CONFIG_IMPLEMENT
#include "tests/support/testing.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <random>

#include "base/log.h"

namespace spinseek::testing {
namespace {

// The reasons, by the names of the cases that were skipped.
std::map<std::string, std::string> skips;
std::string current_case;
unsigned cases_begun = 0;

// doctest has no way to skip a case once it has begun, so the cases are counted here.
struct CaseCounter : doctest::IReporter {
  explicit CaseCounter(const doctest::ContextOptions& /*options*/) {}

  void test_case_start(const doctest::TestCaseData& test) override {
    const auto file = std::filesystem::path(test.m_file.c_str());
    current_case =
        fmt::format("{}: {}", file.lexically_relative(SPINSEEK_SOURCE_DIR).string(), test.m_name);
    ++cases_begun;
  }

  void report_query(const doctest::QueryData&) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats&) override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void test_case_end(const doctest::CurrentTestCaseStats&) override {}
  void test_case_exception(const doctest::TestCaseException&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData&) override {}
  void log_message(const doctest::MessageData&) override {}
  void test_case_skipped(const doctest::TestCaseData&) override {}
};
REGISTER_LISTENER("cases", 1, CaseCounter);

// tests/CMakeLists.txt says how skips are reported.
int status_without_failures() {
  constexpr int kSkipped = 77;
  if (skips.empty()) return 0;
  if (skips.size() == cases_begun) return kSkipped;
  std::ofstream list(SPINSEEK_SKIPPED_CASES, std::ios::app);
  for (const auto& [name, reason] : skips) list << name << ": " << reason << '\n';
  return 0;
}

}  // namespace

void record_skip(const std::string& reason) {
  std::printf("SKIPPED: %s\n", reason.c_str());
  skips[current_case] = reason;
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
  // They say which device a case ran on.
  const spinseek::log::Scope messages(
      [](spinseek::log::Severity, std::string_view text) { fmt::print(stderr, "{}\n", text); });
  const int status = doctest::Context(argc, argv).run();
  return status == 0 ? spinseek::testing::status_without_failures() : status;
}
