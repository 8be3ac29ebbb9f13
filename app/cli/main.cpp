#include <cstdio>
#include <exception>
#include <new>

#include "app/cli/command.h"
#include "app/terminal/console.h"
#include "base/error.h"
#include "base/log.h"
#include "base/platform.h"

namespace {

using spinseek::kBadInput;
using spinseek::kMachineFailure;

void show(spinseek::log::Severity severity, std::string_view text) {
  spinseek::console::show(severity, spinseek::cli::in_flags(text));
}

int fail(const char* cause, int status) {
  spinseek::console::status("");
  spinseek::log::info("spinseek: {}", cause);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  const spinseek::log::Scope messages(show);
  try {
    const int status = spinseek::cli::dispatch(spinseek::platform::prepare_process(argc, argv));
    if (std::fflush(stdout) != 0) return fail("cannot write to standard output", kMachineFailure);
    return status;
  } catch (const spinseek::Stopped& stop) {
    spinseek::console::leave_interrupted(stop.what());
  } catch (const spinseek::InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kMachineFailure);
  } catch (const std::exception& error) {
    return fail(error.what(), kMachineFailure);
  }
}
