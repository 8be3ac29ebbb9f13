#include "app/cli/simulate_flags.h"

#include "app/cli/quantities.h"

namespace spinseek::cli {

void SimulateFlags::declare(Flags& flags) {
  flags.option("--seed", request_.seed, "The same seed gives the same photons");

  flags.group("Observation");
  flags.option("--photons", request_.photons, "How many");
  flags.option("--start", start_, "The first day, as an MJD");
  flags.option("--days", request_.days, "The span");
  flags.option("--ra", ra_, "Degrees, or hh:mm:ss");
  flags.option("--dec", dec_, "Degrees, or dd:mm:ss");
  flags.option("--source-fraction", request_.source_fraction,
               "The part of the photons that is not background; at 1 every weight is 1");
  flags.option("--visible-fraction", request_.visible_fraction,
               "The part of Fermi's orbit in which photons arrive; below 1 it makes sidebands");

  flags.group("Pulsar");
  flags.flag("--no-pulsar", request_.no_pulsar, "Noise alone");
  flags.option("--f0", request_.f0, "Spin frequency in Hz");
  flags.option("--f1", request_.f1, "Its derivative in Hz/s");
  flags.option("--epoch", epoch_, "The MJD of those (default: the middle day)");
  flags.option("--pb", request_.pb, "Orbital period in days (default: no orbit)");
  flags.option("--a1", request_.a1, "Projected axis in light-seconds");
  flags.option("--tasc", tasc_, "Ascending node as an MJD (default: the epoch)");
  flags.choice("--profile", request_.profile, {"narrow", "sinusoid", "double"},
               "The pulse's shape");
  flags.option("--pulsed-fraction", request_.pulsed_fraction,
               "The part of the source's photons that is pulsed");
}

api::SimulateRequest SimulateFlags::request(const std::optional<std::filesystem::path>& out) const {
  api::SimulateRequest request = request_;
  request.out = out;
  request.start = date_flag("--start", start_);
  request.ra = ra_flag("--ra", ra_);
  request.dec = dec_flag("--dec", dec_);
  if (epoch_) request.epoch = date_flag("--epoch", *epoch_);
  if (tasc_) request.tasc = date_flag("--tasc", *tasc_);
  return request;
}

}  // namespace spinseek::cli
