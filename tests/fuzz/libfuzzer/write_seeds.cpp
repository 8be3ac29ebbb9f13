// fuzz_seeds FOLDER: writes each target's seeds to FOLDER/TARGET/.
#include "base/files.h"
#include "tests/fuzz/targets.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (const auto& [name, target] : spinseek::fuzz::targets()) {
    const std::filesystem::path folder = std::filesystem::path(argv[1]) / name;
    std::filesystem::create_directories(folder);
    for (int n = 0; const std::string& seed : target.seeds()) {
      spinseek::write_file(folder / ("seed" + std::to_string(n++)), seed);
    }
  }
  return 0;
}
