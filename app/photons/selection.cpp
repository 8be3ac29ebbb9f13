#include "app/photons/selection.h"

#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

double offset_degrees(const Event& event, Vec3 source) {
  return angle_radians(direction_of(event.ra_degrees, event.dec_degrees), source) /
         kRadiansPerDegree;
}

void require(bool condition, std::string_view flag, std::string_view need) {
  if (!condition) throw InputError("{} needs {}, which it lacks", flag, need);
}

Vec3 source_direction(const EventFile& file, const std::optional<SkyPosition>& source,
                      std::string_view flag) {
  require(file.has_direction, flag, "RA and DEC columns");
  if (!source) throw InputError("{} needs the source's position, and the file names none", flag);
  return sky_axes(*source).toward;
}

std::string settle_weights(EventFile& file, const ReadOptions& options,
                           const std::optional<SkyPosition>& source) {
  if (file.weight_columns.size() > 1) {
    throw InputError("it has several columns that could be weights: {}; choose one with --weights",
                     listed(file.weight_columns));
  }
  if (file.weight_columns.size() == 1)
    return "weights from column " + excerpt(file.weight_columns[0]);

  using Kind = WeightChoice::Kind;
  const Kind kind = WeightChoice(options.weights).kind;
  const bool computable = file.is_fermi() && file.has_energy && file.has_direction && source;
  if (kind == Kind::none || (kind == Kind::automatic && !computable)) return "no weights";

  require(file.is_fermi() && file.has_energy, "--weights psf", "LAT photons with an ENERGY column");
  const Vec3 toward = source_direction(file, source, "--weights psf");
  for (Event& event : file.events) {
    event.weight = static_cast<float>(
        psf_weight(event.energy_mev, offset_degrees(event, toward), options.psf_mu));
  }
  return fmt::format("psf weights with mu = {}", options.psf_mu);
}

}  // namespace

double psf_sigma_degrees(double energy_mev) {
  return std::sqrt(5.445 * 5.445 * std::pow(100 / energy_mev, 1.696) + 0.084 * 0.084) / 3;
}

double psf_weight(double energy_mev, double offset_degrees, double mu) {
  const double widths = offset_degrees / (2 * psf_sigma_degrees(energy_mev));
  const double tail = 1 + widths * widths;
  const double from_peak = (std::log10(energy_mev) - mu) / 0.5;
  return std::exp(-from_peak * from_peak / 2) / (tail * tail);
}

std::string assign_weights(EventFile& file, const ReadOptions& options,
                           const std::optional<SkyPosition>& source) {
  std::string method = settle_weights(file, options, source);
  const std::size_t dropped =
      std::erase_if(file.events, [](const Event& event) { return !std::isfinite(event.weight); });
  if (dropped > 0)
    file.warnings.push_back(fmt::format("dropped {} whose weight is NaN", counted(dropped, "row")));
  for (Event& event : file.events) {
    constexpr float kRounding = 1e-5F;
    if (event.weight < 0 || event.weight > 1 + kRounding) {
      throw InputError("row {} has the weight {}, not from 0 to 1 ({}; see --weights)", event.row,
                       event.weight, method);
    }
    event.weight = std::min(event.weight, 1.0F);
  }
  return method;
}

void apply_cuts(EventFile& file, const PhotonCuts& cuts, const std::optional<SkyPosition>& source) {
  const auto keep = [&file](auto passes) {
    std::erase_if(file.events, [&](const Event& event) { return !passes(event); });
  };
  if (const auto range = cuts.time_mjd) {
    keep([&](const Event& event) { return range->holds(event.time.days()); });
  }
  if (const auto range = cuts.energy_mev) {
    require(file.has_energy, "--energy", "an ENERGY column");
    keep([&](const Event& event) { return range->holds(event.energy_mev); });
  }
  if (const auto most = cuts.max_zenith_degrees) {
    require(file.has_zenith, "--max-zenith", "a ZENITH_ANGLE column");
    keep([&](const Event& event) { return event.zenith_degrees <= *most; });
  }
  if (const auto least = cuts.min_weight) {
    keep([&](const Event& event) { return event.weight >= static_cast<float>(*least); });
  }
  if (const auto radius = cuts.radius_degrees) {
    const Vec3 toward = source_direction(file, source, "--radius");
    keep([&](const Event& event) { return offset_degrees(event, toward) <= *radius; });
  }
}

}  // namespace spinseek
