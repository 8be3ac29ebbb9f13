#include "packaging/manual/manual.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/version/version.h"
#include "base/text.h"

namespace spinseek::manual {
namespace {

constexpr const char* kMainPage = R"(.SH NAME
spinseek \- search gamma-ray photons for isolated and binary pulsars
.SH SYNOPSIS
.B spinseek
.I COMMAND
.RI [ FLAG ...]
.br
.B spinseek
.BR \-\-help " | " \-\-version
.SH DESCRIPTION
.B spinseek
searches Fermi-LAT and other photons over spin, sky position and orbit, on CUDA, OpenCL or the CPU.
No choice of device changes a result.
Messages and progress go to standard error.
With
.BR \-\-json ,
standard output holds one JSON value and nothing else.
.SH COMMANDS
{}.SH EXIT STATUS
.TP
.B 0
Success, also when no pulsar is found
.TP
.B 1
.B validate
found a result invalid
.TP
.B 2
A bad flag or input file
.TP
.B 3
The machine failed: a disk, a driver or a device
.SH FILES
.TP
.I $XDG_CACHE_HOME/spinseek
Compiled kernels, and the fastest kernel for each card; by default in
.IR ~/.cache .
It is safe to delete.
.SH EXAMPLE
.EX
spinseek simulate \-\-out sim.fits \-\-f0 311.4
spinseek search sim.fits \-\-f0 311:312 \-\-f1=\-2e\-14:0 \-\-out found
.EE
.SH SEE ALSO
The manual is in
.I share/doc/spinseek/docs
under the prefix that spinseek was installed in.
)";

std::string roff(std::string_view text) {
  std::string escaped = "\\&";  // so that a line is never taken for a request
  for (const char c : text) {
    escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : std::string(1, c);
  }
  return escaped;
}

std::string heading(const std::string& name) {
  return fmt::format(".TH {} 1 \"\" \"spinseek {}\"\n", upper_case(name), version_number());
}

std::string usage(const cli::FlagHelp& flag) {
  if (flag.positional())
    return fmt::format("\\fI{}\\fR{}", roff(flag.name), flag.repeats ? "..." : "");
  // A long list of choices may break after any of them.
  std::string value;
  for (const char letter : roff(flag.value))
    value += letter == '|' ? "|\\:" : std::string(1, letter);
  return fmt::format("\\fB{}\\fR{}", roff(flag.name),
                     value.empty() ? "" : " \\fI" + value + "\\fR");
}

std::string entry(const cli::FlagHelp& flag) {
  return fmt::format(
      ".TP\n{}\n{}{}\n", usage(flag), roff(flag.help),
      flag.default_value.empty() ? "" : roff(" (default: " + flag.default_value + ")"));
}

}  // namespace

std::string main_page(const std::vector<cli::CommandHelp>& commands) {
  std::string list;
  for (const cli::CommandHelp& command : commands) {
    list += fmt::format(".TP\n.BR spinseek\\-{} (1)\n{}\n", command.name, roff(command.summary));
  }
  return heading("spinseek") + fmt::format(kMainPage, list);
}

std::string command_page(const cli::CommandHelp& command) {
  std::string synopsis;
  std::vector<std::string> groups;
  for (const cli::FlagHelp& flag : command.flags) {
    if (flag.required) synopsis += usage(flag) + "\n";
    if (!flag.required && flag.positional()) synopsis += "[" + usage(flag) + "]\n";
    if (std::ranges::count(groups, flag.group) == 0) groups.push_back(flag.group);
  }
  std::string page = heading("spinseek-" + command.name);
  page += fmt::format(
      ".SH NAME\nspinseek\\-{0} \\- {1}\n.SH SYNOPSIS\n.B spinseek {0}\n{2}.RI [ FLAG ...]\n.SH "
      "OPTIONS\n",
      command.name, roff(command.summary), synopsis);
  for (const std::string& group : groups) {
    if (group != groups.front()) page += ".SS " + roff(group) + "\n";
    for (const cli::FlagHelp& flag : command.flags) {
      if (flag.group == group) page += entry(flag);
    }
  }
  return page + ".SH SEE ALSO\n.BR spinseek (1)\n";
}

}  // namespace spinseek::manual
