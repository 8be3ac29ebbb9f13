#include "app/photons/weights/weighting.h"

#include "app/photons/cuts.h"
#include "app/photons/weights/fitted_weights.h"
#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

using Kind = WeightChoice::Kind;

Weighting set_psf_weights(std::span<Event> events, Vec3 toward, double mu) {
  for (Event& event : events) {
    event.weight =
        static_cast<float>(psf_weight(event.energy_mev, offset_degrees(event, toward), mu));
  }
  return {WeightSource::psf, fmt::format("psf weights with mu = {}", mu)};
}

Weighting settle_weights(EventFile& file, const ReadOptions& options,
                         const std::optional<SkyPosition>& source) {
  if (file.weight_columns.size() > 1) {
    throw InputError("it has several columns that could be weights: {}; choose one with `weights`",
                     listed(file.weight_columns));
  }
  if (file.weight_columns.size() == 1) {
    return {WeightSource::column, "weights from column " + excerpt(file.weight_columns[0])};
  }
  Kind kind = WeightChoice(options.weights).kind;
  if (kind == Kind::automatic) {
    const bool computable = file.is_lat && file.has_energy && file.has_direction && source;
    kind = !computable ? Kind::none : options.psf_mu ? Kind::psf : Kind::fit;
  }
  if (kind == Kind::none) return {WeightSource::none, "no weights"};

  const char* flag = kind == Kind::psf ? "`weights` psf" : "`weights` fit";
  require(file.is_lat && file.has_energy, flag, "LAT photons with an ENERGY column");
  const Vec3 toward = source_direction(file, source, flag);
  if (kind == Kind::psf)
    return set_psf_weights(file.events, toward, options.psf_mu.value_or(kDefaultPsfMu));
  for (Event& event : file.events) {
    const bool is_usable = event.energy_mev > 0 &&
                           std::isfinite(event.energy_mev + event.ra_degrees + event.dec_degrees);
    if (!is_usable) event.weight = kUnknown;
  }
  return {WeightSource::fit, "fitted weights"};
}

std::string formatted(const WeightFit& fit) {
  std::string words = fmt::format(
      "fitted weights, by the LAT's psf: {:.0f} photons from the source", fit.source_photons);
  if (fit.catalogued_neighbours > 0) {
    words +=
        fmt::format(", {} from the catalogue", counted(fit.catalogued_neighbours, "neighbour"));
  }
  if (fit.found_neighbours > 0)
    words += fmt::format(", {} found", counted(fit.found_neighbours, "neighbour"));
  return words;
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

Weighting assign_weights(EventFile& file, const ReadOptions& options,
                         const std::optional<SkyPosition>& source) {
  Weighting weighting = settle_weights(file, options, source);
  const std::size_t dropped =
      std::erase_if(file.events, [](const Event& event) { return !std::isfinite(event.weight); });
  if (dropped > 0)
    file.warnings.push_back(fmt::format("dropped {} whose weight is NaN", counted(dropped, "row")));
  for (Event& event : file.events) {
    constexpr float kRounding = 1e-5F;
    if (event.weight < 0 || event.weight > 1 + kRounding) {
      throw InputError("row {} has the weight {}, not from 0 to 1 ({}; see `weights`)", event.row,
                       event.weight, weighting.words);
    }
    event.weight = std::min(event.weight, 1.0F);
  }
  return weighting;
}

Weighting finish_fit(std::span<Event> events, const ReadOptions& options, const SkyPosition& source,
                     const PhotonOrigin& origin) {
  const std::string& name = origin.name;
  std::vector<CatalogueSource> catalogue;
  if (const auto& path = options.catalogue) {
    catalogue = with_file_name(*path, [&] { return read_catalogue(*path); });
  }
  const WeightFit fit = fit_weights(events, source, catalogue);
  if (!fit.obstacle.empty()) {
    if (options.weights) {
      throw InputError("{}: weights cannot be fitted, since {}; give `weights` psf", name,
                       fit.obstacle);
    }
    log::warning("{}: weights cannot be fitted, since {}; so they are psf weights", name,
                 fit.obstacle);
    return set_psf_weights(events, sky_axes(source).toward, kDefaultPsfMu);
  }
  constexpr double kFaintSigmas = 3;
  // A file with a neighbour's weights has often been cut by them, which the fit cannot model.
  if (fit.sigmas < kFaintSigmas && origin.has_source_columns && !options.weights) {
    for (Event& event : events) event.weight = 1;
    return {WeightSource::none, "no weights, since a fit shows no clear source"};
  }
  if (fit.sigmas < kFaintSigmas) {
    log::warning(
        "{}: its photons show no clear source at RA {:.4f}, Dec {:.4f}, so the weights are for a "
        "faint pulsar there",
        name, source.ra_degrees, source.dec_degrees);
  }
  return {WeightSource::fit, formatted(fit)};
}

}  // namespace spinseek
