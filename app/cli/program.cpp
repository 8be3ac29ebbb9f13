#include "app/cli/program.h"

#include <cstdio>
#include <exception>
#include <new>

#include "app/cli/command.h"
#include "app/terminal/console.h"
#include "base/error.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

void show_message(log::Severity severity, std::string_view text) {
  console::show(severity, in_flags(text));
}

int fail(const char* cause, int status) {
  console::status("");
  log::info("spinseek: {}", cause);
  return status;
}

}  // namespace

int run_program(const char* name, const std::vector<std::string>& arguments) {
  const log::Scope messages(show_message);
  try {
    const int status = dispatch(name, arguments);
    if (std::fflush(stdout) != 0) return fail("cannot write to standard output", kMachineFailure);
    return status;
  } catch (const Stopped& stop) {
    console::leave_interrupted(stop.what());
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kMachineFailure);
  } catch (const std::exception& error) {
    return fail(error.what(), kMachineFailure);
  }
}

}  // namespace spinseek::cli
