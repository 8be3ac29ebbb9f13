// spinseek status: how far a search is, and what it has found.
#include "app/api/status.h"

#include "app/cli/command.h"
#include "app/cli/terminal_observer.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

struct StatusCommand {
  std::filesystem::path folder;
  bool json = false;

  void declare(Flags& flags) {
    flags.required("DIR", folder, "The folder of a search or a survey");
    flags.flag("--json", json, "Print it as JSON");
  }

  void print(const api::Status& status) const {
    fmt::print("{} of {} done\n", status.done, counted(status.units, "work unit"));
    if (const std::optional<Seconds> left = status.left_at_recent_pace) {
      fmt::print("At the pace of the latest results, the rest takes about {}.\n",
                 format_duration(*left));
    }
    if (status.done < status.units)
      fmt::print("The rest would take about {}.\n", format_seconds(status.left));
    if (status.is_survey) fmt::print("\n{}", aligned_text(survey_table(status.sources)));
    if (status.candidates.size() > 1) fmt::print("\n{}", aligned_text(status.candidates));
    fmt::print("\n{}\n",
               status.is_survey ? survey_summary(status.sources) : status.sources[0].summary);
    if (!status.is_merged) {
      fmt::print("For the reports and par files, run: spinseek merge {0} --out {0}\n",
                 shell_word(folder.string()));
    }
  }

  int run() const {
    TerminalObserver terminal;
    const api::Status status = api::status(folder, terminal);
    json ? fmt::print("{}", status.json) : print(status);
    return 0;
  }
};

const Command<StatusCommand> kStatusCommand(35, "status",
                                            "Say how far a search is, and what it has found");

}  // namespace
}  // namespace spinseek::cli
