#include "app/request/known_solution.h"

#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/files.h"

namespace spinseek {

namespace fs = std::filesystem;

TimingModel load_solution(const ParInput& par) {
  const auto* path = std::get_if<fs::path>(&par);
  TimingModel model = path != nullptr ? read_par(*path) : std::get<TimingModel>(par);
  if (model.spin.empty()) {
    throw InputError("{}: it has no F0, so it gives no phases",
                     path != nullptr ? path->string() : "`par`");
  }
  return model;
}

void check_output(const fs::path& output, const PhotonInput& photons, const ParInput& par) {
  check_output_path(output);
  std::vector<std::string> inputs;
  if (const auto* options = files_behind(photons)) {
    inputs = options->files;
    inputs.insert(inputs.end(), options->spacecraft.begin(), options->spacecraft.end());
    if (options->catalogue) inputs.push_back(*options->catalogue);
  }
  if (const auto* path = std::get_if<fs::path>(&par)) inputs.push_back(path->string());
  for (const std::string& input : expand_file_lists(inputs)) {
    std::error_code ignored;
    if (fs::equivalent(input, output, ignored)) {
      throw InputError("{}: it is an input, and would be overwritten", output.string());
    }
  }
}

}  // namespace spinseek
