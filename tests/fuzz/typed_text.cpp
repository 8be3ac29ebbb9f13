// The targets for what people type.
#include <cmath>
#include <stdexcept>

#include "app/cli/quantities.h"
#include "app/photons/catalogue.h"
#include "tests/fuzz/targets.h"

namespace spinseek::fuzz {

std::vector<std::string> source_name_seeds() {
  return {"4FGL J0030.4+0451",
          "j0852.7\xE2\x88\x92"
          "4631",
          "psr_B1957+20", "vela jr"};
}

void open_source_name(std::string_view text) {
  static const std::vector<NamedSource> catalogue{
      {"4FGL J0030.4+0451", {"PSR B1957+20"}, {7.6, 4.86}},
      {"4FGL J0852.7-4631e", {"Vela Jr", "-"}, {133.2, -46.5}}};
  find_source(catalogue, text);
}

std::vector<std::string> prior_seeds() {
  return {"-1.5e-15+-2D-16",       "55000.25 +/- 1e-4", "0.38197(8)e1",
          "2arcmin,90,-35deg,95%", "4.8h:290min",       "2456000.25:2456001"};
}

void open_prior(std::string_view text) {
  const std::string flag(text);
  if (flag.find(':') != std::string::npos && flag.find(',') == std::string::npos) {
    if (flag.starts_with('2')) {
      cli::date_range_flag("--tasc", flag);
    } else {
      cli::period_range_flag("--pb", flag);
    }
    return;
  }
  const std::optional<Gaussian> prior = flag.ends_with('h')
                                            ? cli::period_gaussian_flag("--pb", flag)
                                            : cli::gaussian_flag("--f1", flag);
  if (!prior) {
    cli::ellipse_flag("--sky-ellipse", flag);
  } else if (!(prior->sigma >= 0) || !std::isfinite(prior->sigma) || !std::isfinite(prior->value)) {
    throw std::logic_error("a Gaussian is finite");
  }
}

}  // namespace spinseek::fuzz
