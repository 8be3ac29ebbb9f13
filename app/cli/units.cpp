// spinseek units: write some of a plan's work units.
#include "app/api/units.h"

#include <charconv>

#include "app/cli/command.h"
#include "app/cli/terminal_observer.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

bool read_number(std::string_view text, u64& number) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc{} && stop == end;
}

struct UnitsCommand {
  api::UnitsRequest request;
  std::string range;

  void declare(Flags& flags) {
    flags.required("PLAN", request.plan, "The folder of a search or a survey");
    flags.required("--range", range, "FIRST:LAST, from 0, with both ends included");
    flags.required("--out", request.out, "The folder for the work units");
    flags.flag("--jobs", request.jobs,
               "For BOINC: write the photons once, as shared.wu, and a small *.job for each unit");
  }

  int run() {
    const std::size_t colon = range.find(':');
    const std::string last = colon == std::string::npos ? range : range.substr(colon + 1);
    if (!read_number(range.substr(0, colon), request.first) || !read_number(last, request.last)) {
      throw InputError("--range: {} is not like 0:99, or one unit's number", excerpt(range));
    }
    TerminalObserver terminal;
    api::write_units(request, terminal);
    return 0;
  }
};

const Command<UnitsCommand> kUnitsCommand(25, "units", "Write some of a plan's work units");

}  // namespace
}  // namespace spinseek::cli
