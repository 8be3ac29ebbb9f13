// spinseek crunch DIR: a worker's share of a search.
#include "app/api/work.h"
#include "app/cli/crunch.h"
#include "app/terminal/flag_names.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

void crunch_share(const std::filesystem::path& folder, const std::string& worker,
                  const RunOptions& run, Observer& observer) {
  const std::size_t slash = worker.find('/');
  if (slash == std::string::npos) throw InputError("--worker: {} is not like 0/8", excerpt(worker));
  const auto number = [](const std::string& text) {
    return static_cast<u32>(flag_number<int>("--worker", text));
  };
  api::work({folder, {number(worker.substr(0, slash)), number(worker.substr(slash + 1))}, run},
            observer);
}

[[maybe_unused]] const auto kCrunchFolder = crunch_folder = crunch_share;

}  // namespace
}  // namespace spinseek::cli
