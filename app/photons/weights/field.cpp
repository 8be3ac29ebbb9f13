#include "app/photons/weights/field.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

namespace spinseek {
namespace {

constexpr double kLowestMev = 10;
constexpr double kHighestMev = 3e5;
// The PSF's width changes by 12% from the middle of a step to its edge.
constexpr int kStepsPerDecade = 8;
constexpr int kStepsPerBand = 2;

double along(Offset point, Offset direction) {
  return point.x * direction.x + point.y * direction.y;
}

double log_energy_of(const FieldPhoton& photon) {
  return std::log(std::clamp<double>(photon.energy_mev, kLowestMev, kHighestMev));
}

int step_of(const FieldPhoton& photon) {
  return static_cast<int>(log_energy_of(photon) / std::numbers::ln10 * kStepsPerDecade + 1e-9);
}

double middle_of_band(int band) {
  return (band + 0.5) * kStepsPerBand / kStepsPerDecade * std::numbers::ln10;
}

// A band reaches about five times the PSF's 68% radius. That is wide enough to tell the source from
// its background, and narrow enough for the background to be simple.
double radius_of_band(int band) {
  return std::clamp(4 * std::pow(std::exp(middle_of_band(band)) / 1000, -0.8), 2.0, kFieldDegrees);
}

// The photons of one step in energy and one type.
struct Gathered {
  std::vector<Offset> photons;
  double log_energies = 0;

  void add(const FieldPhoton& photon) {
    photons.push_back(photon.offset);
    log_energies += log_energy_of(photon);
  }
  double energy_mev() const { return std::exp(log_energies / static_cast<double>(photons.size())); }
};
using GatheredByBand = std::map<std::pair<int, PsfType>, Gathered>;

void thin(EnergyBand& band, std::size_t most) {
  std::size_t count = 0;
  for (const PsfGroup& group : band.groups) count += group.photons.size();
  if (count <= most) return;
  for (PsfGroup& group : band.groups) {
    std::vector<Offset> kept(group.photons.size() * most / count + 1);
    for (std::size_t n = 0; n < kept.size(); ++n) {
      kept[n] = group.photons[n * group.photons.size() / kept.size()];
    }
    group.photons = std::move(kept);
  }
}

// Uncut photons thin out no faster than the PSF. Take the n photons beyond a group's median angle,
// and let u be the share of the PSF's light out there that falls inside the furthest of them. Then
// -n ln u is at most an exponential variate of mean 1, and a much larger sum betrays a cut.
bool ends_early(const GatheredByBand& gathering, std::span<const Footprint::Chord> chords) {
  double missing = 0;
  double groups = 0;
  for (const auto& [key, gathered] : gathering) {
    if (gathered.photons.size() < 4) continue;
    std::vector<double> angles(gathered.photons.size());
    std::ranges::transform(gathered.photons, angles.begin(),
                           [](Offset at) { return std::sqrt(squared_distance(at)); });
    const auto median = angles.begin() + std::ssize(angles) / 2 - 1;
    std::ranges::nth_element(angles, median);
    const auto beyond = [&, psf = Psf(gathered.energy_mev(), key.second)](double degrees) {
      double sum = 0;
      for (const Footprint::Chord& chord : chords)
        sum += std::max(0.0, psf.contained(chord.far) - psf.contained(degrees));
      return sum;
    };
    const double left = beyond(*std::max_element(median, angles.end()));
    if (left > 0) {
      missing -= static_cast<double>(angles.end() - median - 1) *
                 std::log(std::max(1 - left / beyond(*median), 1e-3));
    }
    groups += 1;
  }
  return missing > groups + 2 * std::sqrt(groups) + 2;
}

}  // namespace

Offset Footprint::bearing(int number) {
  static const auto all = [] {
    std::array<Offset, kBearings> directions;
    for (int n = 0; n < kBearings; ++n) {
      const double angle = 2 * std::numbers::pi * n / kBearings;
      directions[n] = {std::cos(angle), std::sin(angle)};
    }
    return directions;
  }();
  return all[number];
}

Footprint::Footprint(std::span<const FieldPhoton> photons) {
  for (int n = 0; n < kBearings; ++n) {
    const Offset direction = bearing(n);
    double reach = -kFieldDegrees;
    for (const FieldPhoton& photon : photons)
      reach = std::max(reach, along(photon.offset, direction));
    reach_[n] = reach;
  }
}

bool Footprint::holds(Offset point) const {
  constexpr double kMarginDegrees = 0.01;
  for (int n = 0; n < kBearings; ++n) {
    if (along(point, bearing(n)) + kMarginDegrees > reach_[n]) return false;
  }
  return true;
}

Footprint::Chords Footprint::chords(Offset from, double radius) const {
  std::array<double, kBearings> room{};
  std::array<double, kBearings> cosine{};
  for (int side = 0; side < kBearings; ++side) {
    room[side] = reach_[side] - along(from, bearing(side));
    cosine[side] = bearing(side).x;
  }
  Chords chords{};
  for (int n = 0; n < kBearings; ++n) {
    const double middle = -along(from, bearing(n));
    const double half =
        std::sqrt(std::max(0.0, radius * radius + middle * middle - squared_distance(from)));
    Chord chord{std::max(0.0, middle - half), middle + half};
    for (int side = 0; side < kBearings; ++side) {
      const double outward = cosine[std::abs(side - n)];
      if (outward >= 0) {
        chord.far = std::min(chord.far, room[side] / outward);
      } else {
        chord.near = std::max(chord.near, room[side] / outward);
      }
    }
    if (chord.far > chord.near) chords[n] = chord;
  }
  return chords;
}

double contained(const Psf& psf, const Footprint::Chords& chords) {
  double sum = 0;
  for (const Footprint::Chord& chord : chords) {
    sum += psf.contained(chord.far) - (chord.near > 0 ? psf.contained(chord.near) : 0);
  }
  return sum / Footprint::kBearings;
}

Field::Field(std::span<const FieldPhoton> photons, std::size_t most_in_band) : footprint(photons) {
  const auto [lowest, highest] = std::ranges::minmax(photons, {}, &FieldPhoton::energy_mev);
  const int first = step_of(lowest) / kStepsPerBand;
  for (int band = first; band <= step_of(highest) / kStepsPerBand; ++band) {
    bands.push_back({middle_of_band(band), radius_of_band(band), {}});
  }
  GatheredByBand gathering;
  for (const FieldPhoton& photon : photons) {
    const int step = step_of(photon);
    const double radius = bands[step / kStepsPerBand - first].radius;
    if (squared_distance(photon.offset) <= radius * radius)
      gathering[{step, photon.type}].add(photon);
  }
  std::vector<double> counts(bands.size());
  for (auto& [key, gathered] : gathering) {
    const std::size_t b = key.first / kStepsPerBand - first;
    const auto count = static_cast<double>(gathered.photons.size());
    counts[b] += count;
    bands[b].log_energy += (gathered.log_energies - count * bands[b].log_energy) / counts[b];
    const double energy_mev = gathered.energy_mev();
    bands[b].groups.push_back(
        {energy_mev, key.second, Psf(energy_mev, key.second), std::move(gathered.photons)});
  }
  for (EnergyBand& band : bands) thin(band, most_in_band);
}

void Field::tune(const PsfTuning& tuning) {
  for (EnergyBand& band : bands) {
    for (PsfGroup& group : band.groups) group.psf = Psf(group.energy_mev, group.type, tuning);
  }
}

// A bright neighbour can give the look of an edge, but only on its own side.
bool is_cut_by_weight(std::span<const FieldPhoton> photons, const Footprint& footprint) {
  constexpr std::size_t kEach = Footprint::kBearings / 4;
  std::array<GatheredByBand, 4> quadrants;
  for (const FieldPhoton& photon : photons) {
    const auto [x, y] = photon.offset;
    const int quadrant = y >= 0 ? (x >= 0 ? 0 : 1) : (x < 0 ? 2 : 3);
    quadrants[quadrant][{step_of(photon), photon.type}].add(photon);
  }
  const Footprint::Chords chords = footprint.chords({}, kFieldDegrees);
  int cut = 0;
  for (std::size_t q = 0; q < quadrants.size(); ++q) {
    cut += ends_early(quadrants[q], std::span(chords).subspan(q * kEach, kEach)) ? 1 : 0;
  }
  return cut >= 3;
}

}  // namespace spinseek
