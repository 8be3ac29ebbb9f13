#include "app/cli/program.h"
#include "base/platform.h"

int main(int argc, char** argv) {
  return spinseek::cli::run_program("spinseek", spinseek::platform::prepare_process(argc, argv));
}
