#include "app/report/region_wording.h"

#include <fmt/core.h>

#include <optional>

#include "base/text.h"

namespace spinseek {
namespace {

std::string format_spins(Range f0) { return fmt::format("{:.7g} to {:.7g}", f0.low, f0.high); }

std::string format_spin_downs(Range f1) {
  return f1.fixed() ? fmt::format("{:.3g}", f1.low)
                    : fmt::format("{:.3g} to {:.3g}", f1.low, f1.high);
}

}  // namespace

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
