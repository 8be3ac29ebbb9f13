#include "boinc/volunteer_flags.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <functional>
#include <map>

#include "app/terminal/flag_names.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek::volunteer {

const char* const kUsage = R"(Runs one spinseek work unit for the BOINC client, or by itself.
Messages go to stderr.txt, and checkpoints to the current folder.

  --sleepTimeFFT N, --sleepTimeKern N   How to wait for transforms, and for other kernels:
                                        N > 0 sleeps N microseconds between looks at the GPU,
                                        N < 0 tunes the sleep and wakes |N| microseconds early,
                                        0 leaves it to the driver
  --gpu-duty PERCENT                    The share of the time that the GPU may be busy
  --gpu-max-temp CELSIUS                Pause while the GPU is this hot; 120 for no limit
  --gpu-memory MIB                      The most GPU memory to use for buffers
  --nthreads N                          CPU threads
  --backend auto|cuda|opencl|cpu
  --fft fused|library
  --checkpoint-interval SECONDS
  --hang-timeout SECONDS                0 for never

Only without the client:
  --device N
  --unit FILE                           Default unit.wu
  --out FILE                            Default result
)";

namespace {

using Value = const std::string&;
using Setters = std::map<std::string, std::function<void(Value)>>;

template <class T>
T number(Value text, T least, T most) {
  T value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc{} || stop != end || !(value >= least && value <= most)) {
    throw InputError("it takes a {}number from {} to {}", std::is_integral_v<T> ? "whole " : "",
                     least, most);
  }
  return value;
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

// `allowed` is like "a|b".
std::string one_of(Value text, const std::string& allowed) {
  std::string word = lower_case(text);
  if (word.find('|') != std::string::npos ||
      ("|" + allowed + "|").find("|" + word + "|") == std::string::npos) {
    throw InputError("it takes one of {}", allowed);
  }
  return word;
}

Setters setters(VolunteerFlags& flags) {
  PacingOptions& pacing = flags.task.pacing;
  DeviceChoice& device = flags.device;
  static constexpr auto sleep = [](Value v) {
    return number(v, -kMaxSleepMicroseconds, kMaxSleepMicroseconds);
  };
  return {
      {"sleeptimefft", [&](Value v) { pacing.sleep_fft_microseconds = sleep(v); }},
      {"sleeptimekern", [&](Value v) { pacing.sleep_kernel_microseconds = sleep(v); }},
      {"gpu-duty", [&](Value v) { pacing.duty_percent = number(v, kMinDutyPercent, 100); }},
      {"gpu-max-temp",
       [&](Value v) {
         flags.task.gpu_max_celsius = number(v, kLowestTemperatureLimit, kNoTemperatureLimit);
       }},
      // The scheduler adds this to a CPU task, whose threads it has already fitted to the memory.
      {"memory_size_mb", [](Value) {}},
      {"gpu-memory",
       [&](Value v) { device.memory_limit = number<u64>(v, 0, kMaxGpuMegabytes) << 20; }},
      {"nthreads", [&](Value v) { device.threads = number<unsigned>(v, 0, kMaxThreads); }},
      {"backend", [&](Value v) { device.backend = one_of(v, "auto|cuda|opencl|cpu"); }},
      {"device", [&](Value v) { device.number = number(v, 0, 1023); }},
      {"fft",
       [&](Value v) {
         device.fft = one_of(v, "fused|library") == "fused" ? FftPath::fused : FftPath::library;
       }},
      {"checkpoint-interval", [&](Value v) { flags.checkpoint_interval = number(v, 0.0, 1e9); }},
      {"hang-timeout", [&](Value v) { flags.task.hang_timeout = number(v, 0.0, kMaxHangTimeout); }},
      {"unit", [&](Value v) { flags.unit = v; }},
      {"out", [&](Value v) { flags.out = v; }},
  };
}

// "-20" is a value.
bool is_flag(const std::string& word) {
  return word.size() > 1 && word[0] == '-' &&
         std::isdigit(static_cast<unsigned char>(word[1])) == 0;
}

}  // namespace

VolunteerFlags parse_flags(std::span<const std::string> arguments) {
  VolunteerFlags flags;
  const Setters known = setters(flags);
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
      std::string name = lower_case(word.substr(0, equals));
      name.erase(0, name.find_first_not_of('-'));
      const auto setter = known.find(name);
      if (!is_flag(word) || setter == known.end()) throw InputError("there is no such flag");
      if (!value) throw InputError("it needs a value");
      setter->second(*value);
    } catch (const InputError& error) {
      flags.warnings.push_back(fmt::format("ignoring '{}': {}", typed, error.what()));
    }
  }
  return flags;
}

std::string in_flags(std::string_view text) {
  std::vector<std::string> flags;
  for (const std::string_view word : split_words(kUsage, " \n")) {
    if (word.starts_with("--")) flags.emplace_back(word);
  }
  return fields_as_flags(text, flags);
}

}  // namespace spinseek::volunteer
