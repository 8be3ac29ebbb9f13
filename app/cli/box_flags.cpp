#include "app/cli/box_flags.h"

#include "app/cli/quantities.h"

namespace spinseek::cli {

void BoxFlags::declare(Flags& flags) {
  flags.group("Box (a range is LO:HI, and one number fixes the value)");
  flags.option("--f0", f0_, "Spin frequency in Hz (default: 0.5:800 by region, with a --budget)");
  flags.option("--f1", f1_,
               "Its derivative in Hz/s (default: 0, or by region all that pulsars have)");
  flags.option("--f2", f2_,
               "Its second derivative in Hz/s^2 (default: only the follow-up frees it)");
  flags.option("--epoch", epoch_, "The MJD (TDB) of those (default: the middle day)");
  flags.option("--par", box_.par,
               "Take position, proper motion and orbit from here, unless flags give them");
  flags.option("--ra", ra_, "Degrees, or hh:mm:ss (default: the file's centre)");
  flags.option("--dec", dec_, "Degrees, or dd:mm:ss");
  flags.option("--sky-radius", sky_radius_,
               "Arcseconds, or with a unit: 2arcmin, 0.1deg (default: 0)");
  flags.option("--pb", pb_, "Orbital period in days");
  flags.option("--a1", a1_, "Projected axis in light-seconds");
  flags.option("--ecc", ecc_,
               "Eccentricity, at any periastron (default: only the follow-up frees it)");
  flags.option("--tasc", tasc_, "Ascending node as an MJD (default: any)");
  flags.option("--max-companion-mass", box_.max_companion_mass,
               "Leave out orbits that need a heavier companion, in solar masses");
  flags.option("--bank", box_.bank,
               "A file of orbits to search, with pb, a1 and tasc on each line");
  flags.option("--harmonics", harmonics_, "The harmonics of the spin to screen");
  flags.option("--veto-below", box_.veto_below,
               "Leave out signals under this many Hz, where the spacecraft makes its own");

  flags.group("Depth");
  flags.option("--window", box_.window, "T in seconds (default: from the data)");
  flags.option("--max-photons", box_.max_photons,
               "Screen only the best so many; follow up with all");
  flags.option("--max-pairs", box_.max_pairs,
               "Screen at most so many pairs, the heaviest (default: from the data)");
  flags.option("--comb", box_.comb,
               "Pair only photons this near a whole number of orbits apart; 1 for any (default: "
               "from the box)");
  flags.option("--cascade", box_.cascade,
               "Send every cell over this S up the cascade; 0 for none (default: from the data)");
  flags.option("--mismatch", box_.mismatch,
               "The most of S that is lost between f1 steps, sky positions and orbits (default: "
               "0.7, or from the budget)");
  flags.option("--oversample", box_.oversample, "Frequency cells in each 1/T");
  flags.option("--band-fraction", box_.band_fraction, "The part of each transform that is used");
  flags.option("--follow-up", box_.follow_up, "Peaks to follow up in each work unit");
  flags.option("--transform-size", box_.transform_size,
               "Cells, as a power of two (default: the cheapest)");
}

api::BoxRequest BoxFlags::request() const {
  api::BoxRequest box = box_;
  if (f0_) box.f0 = range_flag("--f0", *f0_);
  if (f1_) box.f1 = range_flag("--f1", *f1_);
  if (epoch_) box.epoch = date_flag("--epoch", *epoch_);
  if (ra_) box.ra = ra_flag("--ra", *ra_);
  if (dec_) box.dec = dec_flag("--dec", *dec_);
  if (sky_radius_) box.sky_radius = arcseconds_flag("--sky-radius", *sky_radius_);
  if (pb_) box.pb = range_flag("--pb", *pb_);
  if (f2_) box.f2 = range_flag("--f2", *f2_);
  if (ecc_) box.ecc = range_flag("--ecc", *ecc_);
  if (a1_) box.a1 = range_flag("--a1", *a1_);
  if (tasc_) box.tasc = date_range_flag("--tasc", *tasc_);
  box.harmonics = harmonics_flag("--harmonics", harmonics_);
  return box;
}

}  // namespace spinseek::cli
