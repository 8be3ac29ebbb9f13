// spinseek refine: search about a known solution, and fit.
#include "app/api/refine.h"

#include <memory>

#include "app/cli/command_line.h"
#include "app/cli/photon_flags.h"
#include "app/cli/print_report.h"
#include "app/cli/quantities.h"
#include "app/cli/terminal_observer.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

struct RefineFlags {
  PhotonFlags photons;
  api::RefineRequest request;
  std::filesystem::path out;
  std::optional<std::string> free;
  std::optional<std::string> fix;
  std::string budget = "15s";
  bool json = false;
};

std::vector<std::string> names_in(const std::string& text) {
  const std::vector<std::string_view> words = split_words(text, ", ");
  return {words.begin(), words.end()};
}

int run(const RefineFlags& flags) {
  TerminalObserver terminal;
  api::RefineRequest request = flags.request;
  request.photons = flags.photons.options();
  request.free = names_in(flags.free.value_or(""));
  request.fix = names_in(flags.fix.value_or(""));
  request.budget = seconds_flag("--budget", flags.budget);
  request.out = flags.out;
  request.command = command_line();
  print_report(api::refine(request, terminal), flags.json);
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<RefineFlags>();
  values->photons.declare(flags);
  flags.option("--par", values->request.par, "The solution; its uncertainties make the box");
  flags.option("--from", values->request.from, "A search's folder, in place of --par");
  flags.option("--candidate", values->request.candidate, "Which of that search's (default: 1)");
  flags.required("--out", values->out, "The folder for the results");
  flags.option("--free", values->free,
               "Terms to search and fit, with commas: f0, f1, f2, f3, position, pm, a1, tasc, pb, "
               "fb1, ecc, noise, wander");
  flags.option("--fix", values->fix, "Terms to leave as they are: those, or glitch");
  flags.option("--budget", values->budget, "About the most time for the coherent search");
  flags.flag("--json", values->json, "Print result.json in place of the table");
  return [values] { return run(*values); };
}

const Command kRefine(15, "refine", "Search about a known solution or a candidate, and fit",
                      declare);

}  // namespace
}  // namespace spinseek::cli
