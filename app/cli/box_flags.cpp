#include "app/cli/box_flags.h"

#include <bit>
#include <cmath>

#include "app/cli/quantities.h"
#include "app/plan/template_space.h"
#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/log.h"
#include "kernels/backend/workload.h"

namespace spinseek::cli {
namespace {

constexpr Range kSpins{1e-6, 2e4};
constexpr double kLargestSignalSpinDown = 7e-9;
constexpr Range kWindows{1e-3, 0x1p28};
constexpr double kLargestSkyRadiusDegrees = 5;
constexpr double kFastestOrbit = 0.02;  // over the speed of light

// Such as J0030+0451.
std::string name_at(const SkyPosition& position) {
  const auto ra_minutes = static_cast<int>(position.ra_degrees * 4);
  const auto dec_minutes = static_cast<int>(std::abs(position.dec_degrees) * 60);
  return fmt::format("J{:02}{:02}{}{:02}{:02}", ra_minutes / 60, ra_minutes % 60,
                     position.dec_degrees < 0 ? '-' : '+', dec_minutes / 60, dec_minutes % 60);
}

}  // namespace

void BoxFlags::declare(Flags& flags) {
  SearchRequest& request = target_.request;
  flags.group("Box (a range is LO:HI, and one number fixes the value)");
  flags.required("--f0", f0_, "Spin frequency in Hz");
  flags.option("--f1", f1_, "Its derivative in Hz/s (default: 0)");
  flags.option("--epoch", epoch_, "The MJD (TDB) of those (default: the middle day)");
  flags.option("--par", par_,
               "Take position, proper motion and orbit from here, unless flags give them");
  flags.option("--ra", ra_, "Degrees, or hh:mm:ss (default: the file's centre)");
  flags.option("--dec", dec_, "Degrees, or dd:mm:ss");
  flags.option("--sky-radius", sky_radius_,
               "Arcseconds, or with a unit: 2arcmin, 0.1deg (default: 0)");
  flags.option("--pb", pb_, "Orbital period in days");
  flags.option("--a1", a1_, "Projected axis in light-seconds");
  flags.option("--tasc", tasc_, "Ascending node as an MJD (default: any)");
  flags.option("--max-companion-mass", request.max_companion_solar_masses,
               "Leave out orbits that need a heavier companion, in solar masses");
  flags.option("--bank", bank_, "A file of orbits to search, with pb, a1 and tasc on each line");
  flags.option("--harmonics", harmonics_, "The harmonics of the spin to screen");
  flags.bounded("--veto-below", request.lowest_hertz, 0.0, kSpins.high,
                "Leave out signals under this many Hz, where the spacecraft makes its own");

  flags.group("Depth");
  flags.option("--window", target_.limits.window_seconds, "T in seconds (default: from the data)");
  flags.option("--max-photons", max_photons_, "Screen only the best so many; follow up with all");
  flags.option("--max-pairs", target_.limits.max_pairs,
               "Likewise, so that there are at most so many pairs");
  flags.bounded("--mismatch", request.mismatch, 0.01, 2.0,
                "The most of S that is lost between f1 steps, sky positions and orbits");
  flags.bounded("--oversample", request.oversample, 1.0, 16.0, "Frequency cells in each 1/T");
  flags.bounded("--band-fraction", request.band_fraction, 0.1, 1.0,
                "The part of each transform that is used");
  flags.bounded("--follow-up", followed_, 0, 1024, "Peaks to follow up in each work unit");
  flags.option("--transform-size", transform_size_,
               "Cells, as a power of two (default: the cheapest)");
}

void BoxFlags::check_spin() {
  SearchRequest& request = target_.request;
  request.harmonics = harmonics_flag("--harmonics", harmonics_);
  request.box[kF0] = range_flag("--f0", f0_, {0, kSpins.high});
  if (request.box[kF0].high < kSpins.low) throw InputError("--f0: it must reach above 0");
  const double largest = kLargestSignalSpinDown / request.harmonics.back();
  if (f1_) request.box[kF1] = range_flag("--f1", *f1_, {-largest, largest});
  if (epoch_) target_.epoch = date_flag("--epoch", *epoch_);
}

void BoxFlags::check_fineness() {
  DepthLimits& limits = target_.limits;
  if (limits.window_seconds && !kWindows.holds(*limits.window_seconds)) {
    throw InputError("--window: {} is not between {} and {:.0f} s", *limits.window_seconds,
                     kWindows.low, kWindows.high);
  }
  if (max_photons_ && *max_photons_ < 2) throw InputError("--max-photons: it must be at least 2");
  limits.max_photons = max_photons_;
  // Barycentring may add a few pairs to those counted for the cut.
  if (limits.max_pairs == 0 || limits.max_pairs > kMaxPairs - kMaxPairs / 100) {
    throw InputError("--max-pairs: it must be from 1 to {}", kMaxPairs - kMaxPairs / 100);
  }
  if (const std::optional<u64> size = transform_size_) {
    const auto log2_cells = static_cast<u32>(std::countr_zero(*size));
    if (!std::has_single_bit(*size) || log2_cells < kMinLog2Cells || log2_cells > kMaxLog2Cells) {
      throw InputError("--transform-size: {} is not a power of two from {} to {}", *size,
                       1U << kMinLog2Cells, 1U << kMaxLog2Cells);
    }
    target_.request.log2_cells = log2_cells;
  }
  target_.request.followed = static_cast<u32>(followed_);
}

std::optional<SkyPosition> BoxFlags::position_from(std::optional<SkyPosition> fallback) const {
  if (ra_ && dec_ && !fallback) fallback.emplace();
  const double ra = ra_ ? ra_flag("--ra", *ra_) : 0;
  const double dec = dec_ ? dec_flag("--dec", *dec_) : 0;
  if (fallback && ra_) fallback->ra_degrees = ra;
  if (fallback && dec_) fallback->dec_degrees = dec;
  return fallback;
}

std::optional<SkyPosition> BoxFlags::check() {
  check_spin();
  check_fineness();
  SearchRequest& request = target_.request;
  const double radius = sky_radius_ ? radians_flag("--sky-radius", *sky_radius_) : 0;
  if (radius > kLargestSkyRadiusDegrees * kRadiansPerDegree) {
    throw InputError("--sky-radius: the limit is {} degrees", kLargestSkyRadiusDegrees);
  }
  if (radius > 0) request.box[kEast] = request.box[kNorth] = {-radius, radius};
  if (request.max_companion_solar_masses.value_or(1) <= 0) {
    throw InputError("--max-companion-mass: it must be above 0");
  }
  if (bank_ && (pb_ || a1_ || tasc_ || request.max_companion_solar_masses)) {
    throw InputError("--bank: it takes the place of --pb, --a1, --tasc and --max-companion-mass");
  }
  if (par_) {
    TimingModel par = read_par(*par_);
    target_.known.name = par.name;
    target_.known.position = par.position;
    target_.known.orbit = std::move(par.orbit);
  }
  target_.known.position = position_from(target_.known.position);
  return target_.known.position;
}

void BoxFlags::put_orbit(Target& target, Mjd middle) const {
  SearchRequest& request = target.request;
  Box& box = request.box;
  std::optional<Orbit>& known = target.known.orbit;
  if (bank_) {
    request.bank_file = std::make_shared<BankFile>(*bank_, target.epoch);
    request.bank_file->put_hull(box);
    known.reset();
    return;
  }
  const std::optional<double> mass = request.max_companion_solar_masses;
  if (known) {
    Parameters at{};
    BankOrbit{known->period_days(), known->a1_light_seconds, known->ascending_node()}.put(
        at, target.epoch);
    for (const Parameter i : {kA1, kFb, kTasc}) box[i] = {at[i], at[i]};
  }
  if (!pb_ && !a1_ && !tasc_ && !mass) return;

  if (pb_) {
    const Range days = range_flag("--pb", *pb_, {kShortestPeriodDays, kLongestPeriodDays});
    box[kFb] = {1 / (days.high * kSecondsPerDay), 1 / (days.low * kSecondsPerDay)};
  }
  if (a1_) box[kA1] = range_flag("--a1", *a1_, {0, kLargestAxisLightSeconds});
  const bool isolated = a1_ && box[kA1].high == 0;
  if (!isolated && !known && (!pb_ || (!a1_ && !mass))) {
    throw InputError("an orbit needs --pb, and --a1 or --max-companion-mass");
  }
  if (isolated) {
    box[kFb] = box[kTasc] = {};
    request.max_companion_solar_masses.reset();
  } else {
    if (mass && !a1_ && !known) box[kA1] = {0, largest_axis(*mass, box[kFb].low)};
    if (tasc_) {
      box[kTasc] = date_range_flag("--tasc", *tasc_, target.epoch);
    } else if (!known) {
      const double node = middle - target.epoch;
      box[kTasc] = {node - 0.5 / box[kFb].low, node + 0.5 / box[kFb].low};
    }
    if (known && (known->ellipticity() > 0 || known->frequency.size() > 1)) {
      log::warning("flags change the par file's orbit, so it is searched as a plain circular one");
    }
  }
  known.reset();
}

Target BoxFlags::target(const PhotonList& list) const {
  Target target = target_;
  const Mjd middle = list.first() + (list.last() - list.first()) / 2;
  if (!epoch_) target.epoch = {middle.day, 0};

  std::optional<SkyPosition>& position = target.known.position;
  if (!position) position = position_from(list.corrected_for ? list.corrected_for : list.centre);
  const Box& box = target.request.box;
  if (!position && (list.needs_position() || !box[kEast].fixed() || ra_ || dec_)) {
    throw InputError("{}: it names no position; give --ra and --dec, or --par", list.name);
  }
  if (position && target.known.name.empty()) target.known.name = name_at(*position);

  put_orbit(target, middle);
  const double speed = kRadiansPerTurn * box[kA1].high * box[kFb].high;
  if (speed > kFastestOrbit && !bank_ && !target.request.max_companion_solar_masses) {
    throw InputError("--a1: at that period the pulsar would move at {:.2g} of the speed of light",
                     speed);
  }
  if (box[kF0].low < target.request.lowest_hertz && box[kF0].high >= target.request.lowest_hertz) {
    log::warning("signals under {} Hz are not searched; see --veto-below",
                 target.request.lowest_hertz);
  }
  return target;
}

}  // namespace spinseek::cli
