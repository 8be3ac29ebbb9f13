#include "app/cli/photon_flags.h"

#include "app/timing/numbers.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

// LO:HI, where either end may be left out.
std::optional<Interval> parse_cut(const char* flag, const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  const std::size_t colon = text->find(':');
  const auto end = [&](const std::string& part, double open) {
    const std::optional<double> value = part.empty() ? open : parse_number(part);
    if (!value || colon == std::string::npos)
      throw InputError("{}: {} is not LO:HI", flag, excerpt(*text));
    return *value;
  };
  Interval range;
  range.low = end(text->substr(0, colon), range.low);
  range.high = end(text->substr(colon + 1), range.high);
  if (range.low > range.high) throw InputError("{}: the range {} is empty", flag, excerpt(*text));
  return range;
}

}  // namespace

void PhotonFlags::declare(Flags& flags) {
  flags.required("PHOTONS", options_.files,
                 "FT1 or other event files, text lists of times, or @FILE of their names");
  declare_options(flags);
}

void PhotonFlags::declare_options(Flags& flags) {
  flags.group("Photons");
  flags.option("--spacecraft", spacecraft_,
               "FT2 or orbit file, @FILE of several, or 'none' for the Earth's centre (default: "
               "Fermi's place from the zenith angles)");
  flags.option("--weights", options_.weights,
               "A column's name, 'fit', 'psf' or 'none' (default: the file's column, else fit, "
               "else psf, else none)");
  flags.option(
      "--psf-mu", options_.psf_mu,
      "log10 of the energy in MeV that psf weights favour (default: 3.6); makes them the default");
  flags.option("--catalogue", options_.catalogue,
               "A Fermi-LAT source catalogue, for the neighbours in fitted weights and for "
               "a search's --source");
  flags.option("--energy", energy_, "Keep LO:HI, in MeV; either end may be left out");
  flags.option("--time", time_, "Keep LO:HI, as MJDs; either end may be left out");
  flags.option("--radius", options_.cuts.radius_degrees,
               "Keep photons within this many degrees of the source");
  flags.option("--max-zenith", options_.cuts.max_zenith_degrees,
               "Keep zenith angles up to this, in degrees");
  flags.option("--min-weight", options_.cuts.min_weight, "Keep weights from this up");
  flags.option("--event-class", options_.cuts.event_class,
               "Keep this LAT class: source, clean, ultraclean, ultracleanveto or sourceveto");
  flags.flag("--good-times", options_.cuts.good_times,
             "Keep times at which the FT2 file has DATA_QUAL > 0 and LAT_CONFIG = 1");
  flags.option("--seconds-from", seconds_from_,
               "A text list holds seconds from this MJD, or from 'fermi' time 0");
  flags.choice("--text-frame", text_frame_, {"barycentre", "geocentre", "spacecraft"},
               "Where a text list's times are: TDB at the barycentre, else TT");
  flags.group("Options");
}

ReadOptions PhotonFlags::options() const {
  ReadOptions options = options_;
  if (spacecraft_) options.spacecraft = {*spacecraft_};
  options.cuts.energy_mev = parse_cut("--energy", energy_);
  options.cuts.time_mjd = parse_cut("--time", time_);
  if (seconds_from_) {
    options.text.seconds_from =
        *seconds_from_ == "fermi" ? kFermiOrigin : parse_mjd(*seconds_from_);
    if (!options.text.seconds_from) {
      throw InputError("--seconds-from: {} is not an MJD or 'fermi'", excerpt(*seconds_from_));
    }
  }
  for (const TimeFrame frame : {TimeFrame::geocentre, TimeFrame::spacecraft}) {
    if (text_frame_ == frame_name(frame)) options.text.frame = frame;
  }
  return options;
}

}  // namespace spinseek::cli
