// The command line of the volunteer's executable. Part of it comes from a hand-written
// app_config.xml, so a mistake in it costs a warning and never a task.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/task/task.h"
#include "kernels/devices.h"

namespace spinseek::volunteer {

struct VolunteerFlags {
  DeviceChoice device;
  TaskOptions task;
  std::optional<Seconds> checkpoint_interval;  // else the client's
  // For a run without the client, which otherwise names the files.
  std::optional<std::string> unit;
  std::optional<std::string> out;

  std::vector<std::string> warnings;  // one for each thing that was ignored
};

// Reads the flags of app/run/run_options.h, with the checks that the command line has.
// Takes "--flag VALUE" and "--flag=VALUE", in any case and with one dash or two. The last wins.
VolunteerFlags parse_flags(std::span<const std::string> arguments);

// A message of the library's, with these flags in place of the fields that it names.
std::string in_flags(std::string_view text);

// The text of --help.
std::string usage();

}  // namespace spinseek::volunteer
