#include "app/photons/spacecraft/spacecraft.h"

#include <algorithm>

#include "app/table/fits_file.h"
#include "app/timing/solar_system.h"
#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

using Sample = SpacecraftTrack::Sample;

constexpr std::uint64_t kMaxSamples = 100'000'000;
constexpr double kEarthRadiusMetres = 6.35e6;

// An FT2 row stands for the 30 s after its START, and other missions' rows are a minute apart.
constexpr double kReachSeconds = 60;
// Nearer to half an orbit, two positions no longer fix its plane.
constexpr double kLongestArcRadians = 2.4;

// Returns the time's column and then the position's, or nothing if the table lacks one.
std::vector<const FitsColumn*> orbit_columns(const FitsFile& fits) {
  const FitsColumn* time = fits.column(fits.column("TIME") != nullptr ? "TIME" : "START");
  const std::vector<std::vector<const FitsColumn*>> layouts = {
      {time, fits.column("SC_POSITION", 3)},
      {time, fits.column("POSITION", 3)},
      {time, fits.column("X"), fits.column("Y"), fits.column("Z")}};
  for (const auto& layout : layouts) {
    if (std::find(layout.begin(), layout.end(), nullptr) == layout.end()) return layout;
  }
  return {};
}

Vec3 metres_of(const Sample& sample) {
  return {sample.metres[0], sample.metres[1], sample.metres[2]};
}

double radians_per_second(const Sample& a, const Sample& b) {
  const double radius = (length(metres_of(a)) + length(metres_of(b))) / 2;
  return std::sqrt(kEarthGm / (radius * radius * radius));
}

double arc_radians(const Sample& a, const Sample& b) {
  return radians_per_second(a, b) * (b.seconds - a.seconds);
}

// Follows the free fall through both samples, with gravity's strength fixed along it. That is
// exact for a circular orbit, where a straight line over 30 s is already 1 km out.
Vec3 on_arc(const Sample& a, const Sample& b, double seconds) {
  const double rate = radians_per_second(a, b);
  return 1 / std::sin(arc_radians(a, b)) *
         (std::sin(rate * (b.seconds - seconds)) * metres_of(a) +
          std::sin(rate * (seconds - a.seconds)) * metres_of(b));
}

void extend(std::vector<QualitySpan>& spans, const QualitySpan& next) {
  constexpr double kRoundingSeconds = 1e-3;
  if (!spans.empty() && spans.back().is_good == next.is_good &&
      std::abs(next.start_seconds - spans.back().stop_seconds) < kRoundingSeconds) {
    spans.back().stop_seconds = next.stop_seconds;
  } else {
    spans.push_back(next);
  }
}

}  // namespace

bool find_orbit_table(FitsFile& fits) {
  return fits.find_table([&fits] { return !orbit_columns(fits).empty(); });
}

std::string read_spacecraft(const std::string& path, std::vector<Sample>& samples,
                            std::vector<QualitySpan>* spans) {
  FitsFile fits(path);
  if (!find_orbit_table(fits)) {
    throw InputError(
        "it is not a spacecraft file: no table has SC_POSITION, POSITION or X, Y and Z");
  }
  if (fits.rows() + samples.size() > kMaxSamples) {
    throw InputError("it passes the limit of {} spacecraft positions", kMaxSamples);
  }
  std::vector<const FitsColumn*> columns = orbit_columns(fits);
  const FitsClock clock = fits.clock(*columns[0]);
  if (clock.in_tdb())
    throw InputError("its times are barycentred; give the original spacecraft file");
  const std::array quality = {fits.column("STOP"), fits.column("DATA_QUAL"),
                              fits.column("LAT_CONFIG")};
  const bool wants_spans = spans != nullptr && std::ranges::count(quality, nullptr) == 0;
  if (wants_spans) columns.insert(columns.end(), quality.begin(), quality.end());
  const auto seconds = [&clock](double value) {
    return clock.at(value) - SpacecraftTrack::kOrigin;
  };
  fits.scan(columns, [&](std::uint64_t, std::span<const double> row) {
    if (wants_spans && std::isfinite(row[0] + row[4])) {
      extend(*spans, {seconds(row[0]), seconds(row[4]), row[5] > 0 && row[6] == 1});
    }
    // No orbit is as far as 6 million km, so the size tells kilometres from metres where the
    // header's unit is missing or wrong. What fits neither is a filler row.
    const double size = length({row[1], row[2], row[3]});
    const double scale = size < kEarthRadiusMetres / 3 ? 1000 : 1;
    if (!std::isfinite(row[0]) || !(size * scale > kEarthRadiusMetres && size < 1e10)) return;
    const auto metres = [&](int axis) { return static_cast<float>(row[axis] * scale); };
    samples.push_back({seconds(row[0]), {metres(1), metres(2), metres(3)}});
  });
  return fits.telescope();
}

SpacecraftFiles read_spacecraft_files(const std::vector<std::string>& paths,
                                      const std::string& telescope) {
  SpacecraftFiles files{paths.at(0), {}, {}};
  for (const std::string& path : paths) {
    const std::string owner =
        with_file_name(path, [&] { return read_spacecraft(path, files.samples, &files.spans); });
    if (!owner.empty() && !telescope.empty() && owner != telescope) {
      log::warning("{}: it is the orbit of {}, but the photons are from {}", path, excerpt(owner),
                   excerpt(telescope));
    }
  }
  std::ranges::sort(files.spans, {}, &QualitySpan::start_seconds);
  return files;
}

SpacecraftTrack::SpacecraftTrack(std::vector<Sample> samples) : samples_(std::move(samples)) {
  std::sort(samples_.begin(), samples_.end(),
            [](const Sample& a, const Sample& b) { return a.seconds < b.seconds; });
  // Between closer samples, rounding would hide the motion.
  const auto too_close = [](const Sample& a, const Sample& b) {
    return b.seconds - a.seconds < 0.5;
  };
  samples_.erase(std::unique(samples_.begin(), samples_.end(), too_close), samples_.end());
  if (samples_.size() < 2) throw InputError("it has fewer than two usable spacecraft positions");
}

SpacecraftTrack::Place SpacecraftTrack::at(Mjd tt) const {
  const double seconds = tt - kOrigin;
  if (seconds < samples_.front().seconds - kReachSeconds ||
      seconds > samples_.back().seconds + kReachSeconds) {
    throw InputError("MJD {:.5f} is outside the spacecraft file's span, MJD {:.5f} to {:.5f}",
                     tt.days(), first().days(), last().days());
  }
  const auto after = std::partition_point(samples_.begin() + 1, samples_.end() - 1,
                                          [&](const Sample& s) { return s.seconds <= seconds; });
  const auto before = after - 1;
  const double from_before = seconds - before->seconds;
  const double to_after = after->seconds - seconds;
  const double arc = arc_radians(*before, *after);
  constexpr double kShortArcRadians = 0.4;
  if (arc < kShortArcRadians) return {on_arc(*before, *after, seconds)};

  // At the edge of a gap, the samples on the near side are the better guide.
  if (from_before <= kReachSeconds && before != samples_.begin() &&
      arc_radians(before[-1], *before) < kShortArcRadians) {
    return {on_arc(before[-1], *before, seconds)};
  }
  if (to_after <= kReachSeconds && after + 1 != samples_.end() &&
      arc_radians(*after, after[1]) < kShortArcRadians) {
    return {on_arc(*after, after[1], seconds)};
  }
  if (arc > kLongestArcRadians) {
    throw InputError("MJD {:.5f} is in a gap of {:.0f} minutes in the spacecraft file", tt.days(),
                     (from_before + to_after) / 60);
  }
  return {on_arc(*before, *after, seconds), true};
}

}  // namespace spinseek
