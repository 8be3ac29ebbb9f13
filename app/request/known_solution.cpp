#include "app/request/known_solution.h"

#include "app/timing/par_file.h"
#include "base/error.h"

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

std::vector<fs::path> input_files(const PhotonInput& photons, const ParInput& par) {
  std::vector<fs::path> files = input_files(photons);
  if (const auto* path = std::get_if<fs::path>(&par)) files.push_back(*path);
  return files;
}

}  // namespace spinseek
