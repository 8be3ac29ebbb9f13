// spinseek toas: times of arrival, for tempo2 or PINT.
#include "app/api/toas.h"

#include <memory>
#include <nlohmann/json.hpp>

#include "app/cli/photon_flags.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct ToasFlags {
  PhotonFlags photons;
  std::filesystem::path par;
  std::filesystem::path out;
  std::optional<std::uint64_t> count;
  std::optional<std::filesystem::path> pulse_template;
  std::optional<std::filesystem::path> save_template;
  bool json = false;
};

int run(const ToasFlags& flags) {
  TerminalObserver terminal;
  const api::Toas done = api::toas({flags.photons.options(), flags.par, flags.out, flags.count,
                                    flags.pulse_template, flags.save_template},
                                   terminal);
  double sigma = 0;
  for (const api::Toa& toa : done.toas)
    sigma += toa.sigma_seconds / static_cast<double>(done.toas.size());
  if (flags.json) {
    const nlohmann::ordered_json json = {{"toas", done.toas.size()},
                                         {"mean_sigma", sigma},
                                         {"chi_square", done.chi_square},
                                         {"peaks", done.pulse.peaks().size()}};
    fmt::print("{}\n", json.dump(2));
  } else {
    fmt::print(
        "arrival times  {}, good to {:.1f} µs on average\nχ²             {:.1f}, against the "
        "solution\n",
        done.toas.size(), 1e6 * sigma, done.chi_square);
  }
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<ToasFlags>();
  values->photons.declare(flags);
  flags.required("--par", values->par, "The timing solution");
  flags.required("--out", values->out, "The file for the arrival times, in tempo2's format");
  flags.option("--count", values->count, "How many (default: as many as show the pulse clearly)");
  flags.option("--template", values->pulse_template,
               "A file of the pulse's Gaussian peaks (default: fitted to the photons)");
  flags.option("--save-template", values->save_template, "Write the template to this file");
  flags.flag("--json", values->json, "Print JSON");
  return [values] { return run(*values); };
}

const Command kToas(59, "toas", "Measure arrival times for a known solution", declare);

}  // namespace
}  // namespace spinseek::cli
