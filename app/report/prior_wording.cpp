#include "app/report/prior_wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <vector>

namespace spinseek {
namespace {

// Rounded down, with enough digits to show what is left out.
std::string format_coverage(double share) {
  const double scale = std::pow(10, std::ceil(-std::log10(std::max(1 - share, 1e-8))) + 1);
  return fmt::format("{:.10g}%", 100 * std::floor(share * scale + 1e-6) / scale);
}

std::string format_age(double years) {
  if (years >= 1e9) return fmt::format("{:.4g} Gyr", years / 1e9);
  if (years >= 1e6) return fmt::format("{:.4g} Myr", years / 1e6);
  return years >= 1e3 ? fmt::format("{:.4g} kyr", years / 1e3) : fmt::format("{:.4g} years", years);
}

std::string format_ellipsoid(const OrbitEllipsoid& orbits) {
  std::vector<std::string_view> axes;
  for (const auto& [i, name] : {std::pair(kFb, "pb"), {kA1, "a1"}, {kTasc, "tasc"}}) {
    if (orbits.radii[i - kA1] > 0) axes.emplace_back(name);
  }
  return fmt::format("an orbit in the ellipsoid that the ranges of {} enclose",
                     fmt::join(axes, ", "));
}

}  // namespace

std::string format_ellipse(const SearchPriors& priors) {
  const SkyEllipse& ellipse = priors.ellipse;
  if (ellipse.major == 0) return "";
  return fmt::format(
      "an ellipse with semi-axes of {:.4g} and {:.4g} arcseconds, at {:.4g} degrees east of north",
      ellipse.major, ellipse.minor, ellipse.angle);
}

std::string format_priors(const SearchPriors& priors) {
  std::vector<std::string> parts;
  if (!priors.source.empty()) parts.push_back("the position of " + priors.source);
  if (priors.ellipse.major > 0) parts.push_back(format_ellipse(priors));
  if (priors.sky_coverage > 0) {
    parts.back() += fmt::format(", which holds {} of the position's probability",
                                format_coverage(priors.sky_coverage));
  }
  if (priors.orbits.dimensions() > 0) parts.push_back(format_ellipsoid(priors.orbits));
  if (priors.least_age_years > 0) {
    parts.push_back("a characteristic age of at least " + format_age(priors.least_age_years));
  }
  if (priors.coverage > 0 &&
      format_coverage(priors.coverage) != format_coverage(priors.sky_coverage)) {
    parts.push_back(fmt::format("{} of the Gaussian priors' joint probability",
                                format_coverage(priors.coverage)));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string caveat_of_limit(const SearchPriors& priors) {
  std::vector<std::string> parts;
  if (priors.ellipse.major > 0) parts.emplace_back("within the ellipse that was searched");
  if (priors.orbits.dimensions() > 0) parts.emplace_back("within the orbits' ellipsoid");
  if (priors.least_age_years > 0) {
    parts.push_back("with a characteristic age of at least " + format_age(priors.least_age_years));
  }
  std::string text;
  if (!parts.empty()) text = fmt::format(" They hold for a pulsar {}.", fmt::join(parts, ", and "));
  if (priors.coverage > 0) {
    text += fmt::format(" The search covered {} of the priors' probability.",
                        format_coverage(priors.coverage));
  }
  return text;
}

}  // namespace spinseek
