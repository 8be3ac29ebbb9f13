#include "app/photons/catalogue.h"
#include "app/photons/weights/weighting.h"

#include <algorithm>

#include "app/table/fits_file.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

bool has_any(const std::string& text, std::string_view parts) {
  return std::ranges::any_of(split_words(parts), [&](std::string_view part) {
    return text.find(part) != std::string::npos;
  });
}

// The LAT's reconstruction names its variables by subsystem, as in Tkr1FirstLayer or CalEnergyRaw.
bool names_a_score(const std::string& name) {
  const auto is_subsystem = [&name](std::string_view prefix) {
    return name.starts_with(prefix) && name.size() > prefix.size() && name[prefix.size()] < 'a';
  };
  const std::string upper = upper_case(name);
  return upper.starts_with("WP8") || upper.starts_with("CTB") ||
         has_any(upper, "QUAL SCORE CHISQ CHI2") ||
         std::ranges::any_of(split_words("Tkr Cal Acd Evt Vtx Flt Obf Glt Pt"), is_subsystem);
}

bool is_standard(const std::string& upper) {
  return has_any(upper, "PHASE TIME") || upper.starts_with("DIFRSP") || upper.starts_with("MC") ||
         is_one_of(upper, "ENERGY RA DEC L B THETA PHI ZENITH_ANGLE EARTH_AZIMUTH_ANGLE ANGSEP");
}

bool names_a_source(const std::string& upper) {
  return has_any(upper, "FGL FHL FL8Y PSR J0 J1 J2");
}

bool holds_probabilities(FitsFile& fits, const FitsColumn& column) {
  std::uint64_t inside = 0;
  std::uint64_t outside = 0;
  fits.scan({&column}, [&](std::uint64_t, std::span<const double> value) {
    inside += value[0] > 0 && value[0] <= 1 ? 1 : 0;
    outside += value[0] < 0 || value[0] > 1 ? 1 : 0;
  });
  // A few bad values must be reported, not make us overlook the column.
  return inside > 10 * outside;
}

// A source's probabilities gather at one place in the sky. A score's, or the background's, do not.
bool is_spread_evenly(FitsFile& fits, const FitsColumn& column) {
  constexpr double kFewestToJudge = 100;
  constexpr double kEvenShare = 0.9;
  if (fits.column("RA") == nullptr || fits.column("DEC") == nullptr) return false;
  Vec3 plain;
  Vec3 weighted;
  double count = 0;
  double total = 0;
  fits.scan({&column, fits.column("RA"), fits.column("DEC")},
            [&](std::uint64_t, std::span<const double> row) {
              if (!std::isfinite(row[0] + row[1] + row[2])) return;
              const Vec3 direction = direction_of(row[1], row[2]);
              const double squared = row[0] * row[0];
              plain = plain + direction;
              weighted = weighted + squared * direction;
              count += 1;
              total += squared;
            });
  // Each is half the mean squared angle from the photons' own middle.
  const double spread = 1 - length(plain) / count;
  return count >= kFewestToJudge && spread > 1e-9 &&
         1 - length(weighted) / total > kEvenShare * spread;
}

// gtsrcprob names its column after the source, so in an FT1 file we go by what a column is not.
bool could_be_weights(FitsFile& fits, const FitsColumn& column, EventFile& file) {
  const std::string upper = upper_case(column.name);
  if (!column.is_number || column.repeat != 1 || names_a_score(column.name)) return false;
  if (has_any(upper, "WEIGHT")) return true;
  if (!column.is_float || !file.is_lat || is_standard(upper) || !holds_probabilities(fits, column))
    return false;
  if (names_a_source(upper) || !is_spread_evenly(fits, column)) return true;
  file.warnings.push_back(
      fmt::format("its column {} is not taken for weights, since it favours no place in the sky; "
                  "`weights` can name it",
                  excerpt(column.name)));
  return false;
}

// A name cuts its coordinates short, and one with a B gives them for 1950.
double reach_of_name(const std::string& upper) {
  constexpr double kErrorCircleDegrees = 0.2;
  return kErrorCircleDegrees + (!has_any(upper, "J") ? 1.2 : has_any(upper, ".") ? 0.03 : 0.26);
}

// gtsrcprob writes a column for each source of its model. This keeps the one that is named for the
// source's own place, and failing that, drops those of its neighbours.
void keep_own_column(const SkyPosition& source, EventFile& file) {
  std::map<double, std::string> own;
  std::vector<std::string> unplaced;
  std::vector<std::string> neighbours;
  for (const std::string& name : file.weight_columns) {
    const std::optional<SkyPosition> place = place_in_name(name);
    if (!place) {
      unplaced.push_back(name);
    } else if (const double degrees = separation_degrees(*place, source);
               degrees < reach_of_name(upper_case(name))) {
      own.emplace(degrees, name);
    } else {
      neighbours.push_back(name);
    }
  }
  // Several names for one place, as for two models of a source, leave the choice to the user.
  if (!own.empty()) {
    std::erase_if(file.weight_columns, [&](const std::string& name) {
      const std::optional<SkyPosition> place = place_in_name(name);
      return !place || separation_degrees(*place, source) != own.begin()->first;
    });
    return;
  }
  file.weight_columns = unplaced;
  if (!unplaced.empty() || neighbours.empty()) return;
  file.warnings.push_back(
      fmt::format("its weights in {} are for {} elsewhere in the sky, so they are not used; "
                  "`weights` can name a column",
                  listed(neighbours), neighbours.size() > 1 ? "sources" : "a source"));
}

}  // namespace

void find_weight_columns(FitsFile& fits, const WeightChoice& choice, EventFile& file) {
  if (choice.kind == WeightChoice::Kind::column) {
    const FitsColumn* column = fits.column(trim(choice.column));
    if (column == nullptr) {
      throw InputError("it has no column of numbers named {}; it has {}", excerpt(choice.column),
                       listed(file.columns));
    }
    file.weight_columns.push_back(column->name);
  } else if (choice.kind == WeightChoice::Kind::automatic) {
    for (const FitsColumn& column : fits.columns()) {
      if (could_be_weights(fits, column, file)) file.weight_columns.push_back(column.name);
    }
    if (file.weight_columns.size() > 1) std::erase(file.weight_columns, kOwnWeightColumn);
    file.has_source_columns = std::ranges::any_of(file.weight_columns, [](const std::string& name) {
      return place_in_name(name).has_value();
    });
    if (const auto source = choice.source ? choice.source : file.centre)
      keep_own_column(*source, file);
  }
}

}  // namespace spinseek
