#include "boinc/volunteer.h"

int main(int argc, char** argv) {
  return spinseek::volunteer::run(argc, argv, spinseek::open_backend);
}
