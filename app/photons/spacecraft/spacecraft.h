// Interpolates a spacecraft's position at any time from FT2 or orbit files.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "app/timing/mjd.h"
#include "app/timing/vector.h"

namespace spinseek {

class FitsFile;

// Makes the file's table of positions the current one, if it has any.
bool find_orbit_table(FitsFile& fits);

class SpacecraftTrack {
 public:
  struct Sample {
    double seconds = 0;  // TT, from kOrigin
    std::array<float, 3> metres{};
  };
  static constexpr Mjd kOrigin{51910, 0};

  // The samples may be in any order, and need at least two different times. Throws InputError.
  explicit SpacecraftTrack(std::vector<Sample> samples);

  struct Place {
    Vec3 metres;          // from the Earth's centre
    bool in_gap = false;  // so far from a sample that it may be 2 µs out, or more
  };
  // Throws InputError outside the track, and deep in a gap of more than about 35 minutes.
  Place at(Mjd tt) const;

  std::size_t size() const { return samples_.size(); }
  Mjd first() const { return kOrigin + samples_.front().seconds; }
  Mjd last() const { return kOrigin + samples_.back().seconds; }

 private:
  std::vector<Sample> samples_;
};

// Consecutive rows of an FT2 file that agree on whether the LAT's data were good.
struct QualitySpan {
  double start_seconds = 0;  // TT, from SpacecraftTrack::kOrigin
  double stop_seconds = 0;
  bool is_good = false;  // DATA_QUAL > 0 and LAT_CONFIG = 1
};

// Adds the file's positions, and returns its telescope. If there is a place for them, also adds its
// spans; only an FT2 file has any. An InputError does not name the file.
std::string read_spacecraft(const std::string& path, std::vector<SpacecraftTrack::Sample>& samples,
                            std::vector<QualitySpan>* spans = nullptr);

// What all the files that --spacecraft names hold.
struct SpacecraftFiles {
  std::string name;  // the first file's
  std::vector<SpacecraftTrack::Sample> samples;
  std::vector<QualitySpan> spans;  // by their start
};

// Warns of a file from another telescope than this. Throws InputError.
SpacecraftFiles read_spacecraft_files(const std::vector<std::string>& paths,
                                      const std::string& telescope);

}  // namespace spinseek
