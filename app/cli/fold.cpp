// spinseek fold: phases, H and S for a known solution.
#include "app/api/fold.h"

#include <nlohmann/json.hpp>

#include "app/cli/request_flags.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct FoldCommand {
  api::FoldRequest request;
  bool as_json = false;

  void declare(Flags& flags) {
    declare_fold(flags, request);
    flags.flag("--json", as_json, "Print JSON");
  }

  int run() const {
    TerminalObserver terminal;
    const api::Fold done = api::fold(request, terminal);

    const HTest& test = done.test;
    nlohmann::ordered_json json = {
        {"h", test.h}, {"harmonics", test.harmonics}, {"photons", done.rows.size()}};
    std::string text = fmt::format("photons  {}\nH        {:.1f}, with harmonics up to {}\n",
                                   done.rows.size(), test.h, test.harmonics);
    if (const auto window = request.window) {
      const Semicoherent& first = done.semicoherent.at(0);
      const Semicoherent& second = done.semicoherent.at(1);
      json.update({{"window", *window}, {"pairs", first.pairs}, {"s1", first.s}, {"s2", second.s}});
      text += fmt::format("pairs    {}\nS        {:.2f} at harmonic 1, {:.2f} at harmonic 2\n",
                          first.pairs, first.s, second.s);
    }
    fmt::print("{}", as_json ? json.dump(2) + "\n" : text);
    return 0;
  }
};

const Command<FoldCommand> kFoldCommand(60, "fold", "Give the phases and H for a known solution");

}  // namespace
}  // namespace spinseek::cli
