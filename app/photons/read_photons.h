// Makes a photon list from the files that a user names. docs/reference/photons.md has the rules.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "app/photons/photon_list.h"

namespace spinseek {

// Second 0 of Fermi's mission elapsed time, in TT.
inline constexpr Mjd kFermiOrigin{51910, 64.184};

inline constexpr double kDefaultPsfMu = 3.6;

struct Interval {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  bool holds(double value) const { return value >= low && value <= high; }
};

struct PhotonCuts {
  std::optional<Interval> energy_mev;
  std::optional<Interval> time_mjd;
  std::optional<double> radius_degrees;
  std::optional<double> max_zenith_degrees;
  std::optional<double> min_weight;
  std::optional<std::string> event_class;  // a LAT class, such as "source"
  bool good_times = false;                 // by the FT2 file's DATA_QUAL and LAT_CONFIG
};

// What a text list does not say about itself.
struct TextOptions {
  std::optional<Mjd> seconds_from;  // times are seconds from this MJD, not MJDs
  TimeFrame frame = TimeFrame::barycentre;
};

struct ReadOptions {
  std::vector<std::string> files;       // "@NAME" is a file of names
  std::vector<std::string> spacecraft;  // likewise; "none" puts it at the geocentre
  std::optional<std::string> weights;   // a column's name, "fit", "psf" or "none"
  std::optional<double> psf_mu;  // log10 of the energy in MeV that "psf" favours; implies "psf"
  std::optional<std::string> catalogue;  // it gives the neighbours for fitted weights
  PhotonCuts cuts;
  TextOptions text;

  // Weights, the radius cut and warnings use this position, or by default the file's own centre.
  std::optional<SkyPosition> position;
};

// Replaces each "@NAME" by the names in that file. Throws InputError.
std::vector<std::string> expand_file_lists(const std::vector<std::string>& names);

// Logs a line on what it read, and any warnings. Throws InputError, also if no photon is left.
PhotonList read_photons(const ReadOptions& options);

}  // namespace spinseek
