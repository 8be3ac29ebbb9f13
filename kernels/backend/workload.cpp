#include "kernels/backend/workload.h"

#include <algorithm>

#include "base/error.h"
#include "kernels/backend/pairing.h"

namespace spinseek {
namespace {

constexpr Ticks kLongestWindow = (Ticks{1} << 28) << 32;
constexpr Frequency kHighestFrequency = (Frequency{1} << 20) << 32;
constexpr SpinDown kLargestSpinDown = SpinDown{1} << 62;

bool within(i64 value, i64 bound) { return value >= -bound && value <= bound; }

void check_photons(const Workload& workload) {
  const auto& photons = workload.photons;
  if (photons.size() < 2 || photons.size() > kMaxPhotons) {
    throw InputError("there are {} photons; a search takes 2 to {}", photons.size(), kMaxPhotons);
  }
  for (const Photon& photon : photons) {
    if (!within(photon.arrival, kFarthestArrival)) {
      throw InputError("a photon is more than 51 years from the epoch");
    }
    if (photon.weight > SS_MAX_WEIGHT) throw InputError("a photon's weight is out of range");
  }
  if (!std::is_sorted(photons.begin(), photons.end(), arrives_earlier)) {
    throw InputError("the photons are out of time order");
  }
  if (workload.window <= 0 || workload.window > kLongestWindow) {
    throw InputError("the window must be over 0 and at most {} s", kLongestWindow >> 32);
  }
  const u64 pairs = count_pairs(photons, workload.window);
  if (pairs == 0 && workload.least_pair_weight == 0) {
    throw InputError("no two photons lie within half a window of each other");
  }
  if (pairs > kMaxPairs) {
    throw InputError("the window makes {} pairs of photons; the limit is {}", pairs, kMaxPairs);
  }
}

void check_comb(const Workload& workload) {
  constexpr Frequency kWidestSpacing = Frequency{1} << 30;
  const Comb& comb = workload.comb;
  if (comb.spacing == 0) return;
  if (comb.spacing < 0 || comb.spacing > kWidestSpacing || comb.width == 0 ||
      comb.width > SS_HALF_TURN || workload.least_pair_weight == 0) {
    throw InputError("the orbit comb is out of range");
  }
}

void check_transform(const Workload& workload) {
  if (workload.log2_cells < kMinLog2Cells || workload.log2_cells > kMaxLog2Cells) {
    throw InputError("a transform has 2^{} to 2^{} cells, not 2^{}", kMinLog2Cells, kMaxLog2Cells,
                     workload.log2_cells);
  }
  if (workload.frequency_step <= 0 ||
      workload.frequency_step > (kHighestFrequency >> workload.log2_cells)) {
    throw InputError("the frequency step is out of range");
  }
  if (workload.log2_bucket_cells > std::min(workload.log2_cells, kMaxLog2BucketCells) ||
      workload.log2_cells - workload.log2_bucket_cells > kMaxLog2Buckets) {
    throw InputError("buckets of 2^{} cells do not suit a transform of 2^{}",
                     workload.log2_bucket_cells, workload.log2_cells);
  }
  if (workload.taps == 0 || workload.taps > (workload.least_pair_weight > 0 ? 2 : 1)) {
    throw InputError("its pairs cannot have {} taps", workload.taps);
  }
  if (workload.list_length == 0 || workload.list_length > kMaxListLength) {
    throw InputError("the list holds 1 to {} cells, not {}", kMaxListLength, workload.list_length);
  }
}

void check_band(const Workload& workload, const Band& band) {
  if (!within(band.centre, kHighestFrequency)) throw InputError("a frequency is over 1 MHz");
  if (band.first_cell >= band.end_cell || band.end_cell > workload.cells()) {
    throw InputError("a band has no cells, or more than its transform");
  }
  if (band.f1_count == 0 || band.f1_count > kMaxF1Steps) {
    throw InputError("a band has 1 to {} steps of f1, not {}", kMaxF1Steps, band.f1_count);
  }
  if (!within(band.f1_first, kLargestSpinDown - 1) ||
      !within(band.f1_step, kLargestSpinDown / band.f1_count)) {
    throw InputError("f1 is beyond 1.4e-8 Hz/s");
  }
  if (!band.templates.find(0)) throw InputError("a band has no sky position or orbit");
}

}  // namespace

// With a comb, each orbit's lags are packed into a stretch that is `oversample` widths long.
void Workload::set_lag_axis(double window_seconds, double oversample, double comb_width,
                            double orbit_hertz) {
  window = to_ticks(window_seconds);
  const double packed = std::min(oversample * comb_width, 1.0);
  frequency_step = std::max<Frequency>(
      static_cast<Frequency>(0x1p32 / (window_seconds * oversample * packed)), 1);
  if (comb_width == 1) return;
  comb.spacing = to_frequency(orbit_hertz);
  comb.width = static_cast<Turns>(comb_width * 0x1p32);
  comb.gap = to_turns((1 - packed) * static_cast<double>(frequency_step) /
                      static_cast<double>(comb.spacing));
}

// The gain grows with the distance from the centre, but for its rounding.
double Workload::before_gain(double level, u32 first_cell, u32 count) const {
  if (taps == 1 || level < 0) return level;
  return level / (std::max(gain(first_cell), gain(first_cell + count - 1)) + 0x1p-12);
}

u64 Workload::trials() const {
  u64 total = 0;
  for (const Band& band : bands) total += band.trials();
  return total;
}

double Workload::filled_trials() const {
  constexpr u32 kSampled = 512;
  double total = 0;
  for (const Band& band : bands) {
    const u32 sampled = std::min(band.templates.size(), kSampled);
    u32 filled = 0;
    for (u32 number = 0; number < sampled; ++number) filled += band.templates.find(number) ? 1 : 0;
    total += static_cast<double>(band.trials()) * filled / sampled;
  }
  return total;
}

bool Workload::has(u32 band, CellAddress address) const {
  if (band >= bands.size()) return false;
  const Band& its = bands[band];
  return address.f1_index < its.f1_count && address.cell >= its.first_cell &&
         address.cell < its.end_cell && its.templates.find(address.template_index);
}

Workload Workload::shortened(u64 most_trials) const {
  Workload part = *this;
  part.bands.clear();
  u64 left = std::max<u64>(most_trials, 1);
  for (Band band : bands) {
    if (left == 0) break;
    const bool whole = band.trials() <= left;
    band.f1_count = static_cast<u32>(std::min<u64>(band.f1_count, left));
    if (!whole) band.templates = band.templates.first(static_cast<u32>(left / band.f1_count));
    left = whole ? left - band.trials() : 0;
    part.bands.push_back(std::move(band));
  }
  return part;
}

void check_limits(const Workload& workload) {
  check_photons(workload);
  check_comb(workload);
  check_transform(workload);
  if (workload.bands.empty()) throw InputError("there is no band to search");
  for (const Band& band : workload.bands) check_band(workload, band);
}

}  // namespace spinseek
