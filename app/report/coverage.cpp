#include "app/report/coverage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <optional>
#include <vector>

#include "app/fit/solution.h"
#include "base/text.h"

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

std::string format_spins(Range f0) { return fmt::format("{:.7g} to {:.7g}", f0.low, f0.high); }

std::string format_spin_downs(Range f1) {
  return f1.fixed() ? fmt::format("{:.3g}", f1.low)
                    : fmt::format("{:.3g} to {:.3g}", f1.low, f1.high);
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

std::string format_box(const Findings& findings) {
  const SearchInfo& search = findings.search;
  const Box& box = search.box;
  const auto values = [](Range range, int digits) {
    return range.fixed() ? fmt::format("only {:.{}g}", range.low + 0.0, digits)
                         : fmt::format("{:.{}g} to {:.{}g}", range.low, digits, range.high, digits);
  };
  std::string text =
      fmt::format("spins of {} Hz and spin-downs of {} Hz/s{}", values(box[kF0], 9),
                  values(box[kF1], 3), findings.regions.empty() ? "" : " within the regions");
  if (known_model(search).position) {
    text += box[kEast].fixed() ? ", at exactly"
                               : fmt::format(", within {:.4g} arcseconds of",
                                             box[kEast].high / kRadiansPerDegree * 3600);
    text += fmt::format(" RA {:.5f}, Dec {:.5f}", search.ra_degrees, search.dec_degrees);
  }
  if (!(box[kFb].low > 0)) return text + ", for an isolated pulsar and no binary";
  return text +
         fmt::format(", for a binary with a period of {} days and an axis of {} light-seconds",
                     values(periods_in_days(box), 9), values(box[kA1], 6));
}

Range periods_in_days(const Box& box) {
  return Range{1 / box[kFb].high, 1 / box[kFb].low}.times(1 / kSecondsPerDay);
}

std::string format_region(const Region& region) {
  return fmt::format("f0 {} Hz, f1 {} Hz/s{}", format_spins(region.f0),
                     format_spin_downs(region.f1),
                     region.harmonic > 1 ? fmt::format(", harmonic {}", region.harmonic) : "");
}

std::string format_left_out(const std::vector<Region>& regions) {
  std::size_t count = 0;
  double prior = 0;
  for (const Region& region : regions) {
    if (region.is_searched()) continue;
    ++count;
    prior += region.prior;
  }
  if (count == 0) return "";
  return fmt::format("The budget does not reach {}, with {} of the prior.",
                     counted(count, "region"), format_fraction(prior));
}

Table region_table(const Findings& findings) {
  Table table{{"region", "f0 (Hz)", "f1 (Hz/s)", "harmonic", "prior", "window (s)", "sinusoid",
               "narrow", "double", "these are"}};
  for (const RegionFindings& part : findings.regions) {
    const Region& region = part.region;
    std::vector<std::string> row{std::to_string(table.size()), format_spins(region.f0),
                                 format_spin_downs(region.f1), std::to_string(region.harmonic),
                                 format_fraction(region.prior)};
    if (part.search) {
      const SearchSummary& summary = part.search->summary;
      const Sensitivity fractions = upper_limit(*part.search).whole;
      row.push_back(fmt::format("{:.3g}", summary.window_seconds));
      for (const auto profile :
           {&Sensitivity::sinusoid, &Sensitivity::narrow, &Sensitivity::double_peak})
        row.push_back(format_fraction(fractions.*profile));
    }
    row.resize(table[0].size() - 1, "-");
    row.emplace_back(!region.is_searched() ? "not searched"
                     : !part.is_finished   ? "not finished"
                     : part.gives_limit    ? "upper limits"
                                           : "sensitivities");
    table.push_back(std::move(row));
  }
  return table;
}

std::string format_region_limits(const Findings& findings) {
  std::optional<Range> limits;
  double prior = 0;
  for (const RegionFindings& part : findings.regions) {
    if (!part.gives_limit || !part.search) continue;
    const double limit = upper_limit(*part.search).whole.narrow;
    if (limit > 1) continue;
    limits = hull(limits.value_or(Range{limit, limit}), {limit, limit});
    prior += part.region.prior;
  }
  if (!limits) return "";
  const std::string least = format_fraction(limits->low);
  const std::string most = format_fraction(limits->high);
  return fmt::format(
      "Upper limits on the pulsed fraction, at 90% confidence, go by region: for one narrow peak, "
      "{} in those that hold {} of the prior.",
      least == most ? most : least + " to " + most, format_fraction(std::min(prior, 1.0)));
}

}  // namespace spinseek
