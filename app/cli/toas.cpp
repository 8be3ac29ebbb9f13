// spinseek toas: times of arrival, for tempo2 or PINT.
#include "app/api/toas.h"

#include <nlohmann/json.hpp>

#include "app/cli/request_flags.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct ToasCommand {
  api::ToasRequest request;
  bool as_json = false;

  void declare(Flags& flags) {
    declare_photons(flags, std::get<ReadOptions>(request.photons));
    flags.required("--par", request.par, "The timing solution");
    flags.required("--out", request.out.emplace(),
                   "The file for the arrival times, in tempo2's format");
    flags.option("--count", request.count, "How many (default: as many as show the pulse clearly)");
    flags.option(
        "--template", request.pulse_template,
        "The pulse's shape, as pygaussfit.py or PINT writes it (default: fitted to the photons)");
    flags.option("--save-template", request.save_template, "Write the template to this file");
    flags.flag("--json", as_json, "Print JSON");
  }

  int run() const {
    TerminalObserver terminal;
    const api::Toas done = api::toas(request, terminal);
    double sigma = 0;
    for (const api::Toa& toa : done.toas)
      sigma += toa.sigma_seconds / static_cast<double>(done.toas.size());
    if (as_json) {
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
};

const Command<ToasCommand> kToasCommand(59, "toas", "Measure arrival times for a known solution");

}  // namespace
}  // namespace spinseek::cli
