#include "boinc/volunteer_flags.h"

#include <algorithm>
#include <cctype>

#include "app/run/run_options.h"
#include "app/terminal/flag_names.h"
#include "base/text.h"

namespace spinseek::volunteer {
namespace {

// A negative number, such as -20, is a value.
bool is_flag(const std::string& word) {
  return word.size() > 1 && word[0] == '-' &&
         std::isdigit(static_cast<unsigned char>(word[1])) == 0;
}

// Returns the spelling by which two names compare equal: in capitals, and with no leading dash.
std::string plain_name(std::string_view flag) {
  return upper_case(flag.substr(std::min(flag.find_first_not_of('-'), flag.size())));
}

// Throws InputError, and then leaves the options as they were.
void set_option(RunOptions& run, const RunFlag& flag, std::string text) {
  RunOptions changed = run;
  const auto set = [&]<class T>(T RunOptions::*option) {
    if constexpr (std::is_same_v<T, std::string>) {
      for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
      changed.*option = text;
    } else {
      using Number = std::conditional_t<std::is_floating_point_v<T>, T, int>;
      changed.*option = flag_number<Number>(flag.name, text);
    }
  };
  std::visit(set, flag.option);
  changed.check();
  run = changed;
}

// The scheduler adds this flag to a CPU task.
u64 memory_size(const std::string& megabytes) {
  const auto size = flag_number<u32>("--memory_size_mb", megabytes);
  if (size == 0) throw InputError("it must be at least 1");
  return u64{size} << 20;
}

void set_flag(VolunteerFlags& flags, RunOptions& run, const std::string& word,
              const std::optional<std::string>& value) {
  const std::string name = is_flag(word) ? plain_name(word) : "";
  const auto* flag = std::ranges::find_if(
      kRunFlags, [&](const RunFlag& known) { return plain_name(known.name) == name; });
  if (flag == kRunFlags.end() && !is_one_of(name, "UNIT OUT MEMORY_SIZE_MB")) {
    throw InputError("there is no such flag");
  }
  if (!value) throw InputError("it needs a value");
  if (flag != kRunFlags.end()) set_option(run, *flag, *value);
  if (name == "CHECKPOINT-INTERVAL") flags.checkpoint_interval = run.checkpoint_interval;
  if (name == "MEMORY_SIZE_MB") flags.device.host_memory = memory_size(*value);
  if (name == "UNIT") flags.unit = value;
  if (name == "OUT") flags.out = value;
}

}  // namespace

VolunteerFlags parse_flags(std::span<const std::string> arguments) {
  VolunteerFlags flags;
  RunOptions run;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    std::string typed = word;
    const std::size_t equals = word.find('=');
    std::optional<std::string> value;
    if (equals != std::string::npos) {
      value = word.substr(equals + 1);
    } else if (i + 1 < arguments.size() && !is_flag(arguments[i + 1])) {
      value = arguments[++i];
      typed += " " + *value;
    }
    try {
      set_flag(flags, run, word.substr(0, equals), value);
    } catch (const InputError& error) {
      flags.warnings.push_back(fmt::format("ignoring '{}': {}", typed, error.what()));
    }
  }
  flags.task = run.task_options();
  const u64 host_memory = flags.device.host_memory;
  flags.device = run.device_choice();
  flags.device.host_memory = host_memory;
  if (run.nthreads == 0) flags.device.threads = 0;  // The client says how many cores a task has.
  flags.device.cache_folder.clear();  // a task writes only to its slot and its project's folder
  return flags;
}

std::string in_flags(std::string_view text) {
  std::vector<std::string> names;
  names.reserve(kRunFlags.size());
  for (const RunFlag& flag : kRunFlags) names.emplace_back(flag.name);
  return fields_as_flags(text, names);
}

std::string usage() {
  std::string text =
      "Runs one spinseek work unit for the BOINC client, or by itself.\n"
      "Messages go to stderr.txt, and checkpoints to the current folder.\n"
      "It also has the commands devices, selftest, bench and tune, each with its own --help.\n\n";
  for (const RunFlag& flag : kRunFlags) {
    text += fmt::format("  {} {}\n      {}\n", flag.name,
                        flag.choices != nullptr ? flag.choices : "N", flag.help);
  }
  return text +
         "  --memory_size_mb N\n      The MiB that a CPU task keeps within, by using fewer "
         "threads\n"
         "\nThe client overrules --device and these two:\n"
         "  --unit FILE\n      The work unit (default: unit.wu)\n"
         "  --out FILE\n      Its result (default: result)\n";
}

}  // namespace spinseek::volunteer
