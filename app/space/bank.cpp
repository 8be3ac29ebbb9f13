#include "app/space/bank.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"

namespace spinseek {
namespace {

constexpr double kMaxSlots = 0x1p42;  // so that a band's trials can be numbered too
constexpr u32 kPointsSampled = 4096;

u64 multiply_modulo(u64 a, u64 b, u64 modulus) {
  return __extension__ static_cast<u64>(static_cast<unsigned __int128>(a) * b % modulus);
}

double rows_of(const Tiling& tiling) { return static_cast<double>(std::max<u64>(tiling.rows, 1)); }

Parameters reach_in(const Patch& patch, const Lattice& lattice) {
  const std::vector<std::size_t> free = patch.free();
  const std::vector<double> in_widths = lattice.reach();
  Parameters reach{};
  for (std::size_t k = 0; k < free.size(); ++k) {
    reach[free[k]] = in_widths[k] * patch.box[free[k]].width();
  }
  return reach;
}

}  // namespace

double uncut_slots(const Tiling& tiling, double hertz, double mismatch) {
  double points = 0;
  for (const Patch& patch : tiling.patches) points += patch.lattice(hertz, mismatch).size();
  return points * rows_of(tiling);
}

double wanted_share(const Tiling& tiling, const Patch& patch, const Lattice& lattice) {
  constexpr int kPlaces = 256;
  // Multiples of the roots of primes spread evenly over a box.
  constexpr Parameters kPrimes{0, 0, 2, 3, 5, 7, 11, 13, 17};
  const Parameters reach = reach_in(patch, lattice);
  int wanted = 0;
  for (int n = 1; n <= kPlaces; ++n) {
    Parameters at{};
    for (std::size_t i = kEast; i < kF2; ++i) {
      const double place = n * std::sqrt(kPrimes[i]);
      at[i] = patch.box[i].low + patch.box[i].width() * (place - std::floor(place));
    }
    wanted += tiling.wanted(at, reach) ? 1 : 0;
  }
  return std::max(wanted, 1) / double{kPlaces};
}

Bank::Bank(std::shared_ptr<const Tiling> tiling, double hertz, double mismatch, F2Steps f2)
    : tiling_(std::move(tiling)), f2_(f2) {
  const double rows = rows_of(*tiling_);
  for (const Patch& patch : tiling_->patches) {
    Part part{&patch, patch.free(), patch.lattice(hertz, mismatch), {}, points_};
    if (!(part.lattice.size() >= 1 &&
          (static_cast<double>(points_) + part.lattice.size()) * rows * f2.count <= kMaxSlots)) {
      throw PastLimit(
          "the box needs {:.1e} sky positions and orbits at {:.4g} Hz, and the limit is {:.1e}",
          uncut_slots(*tiling_, hertz, mismatch) * f2.count, hertz, kMaxSlots);
    }
    part.reach = reach_in(patch, part.lattice);
    points_ += static_cast<u64>(part.lattice.size());
    parts_.push_back(std::move(part));
  }
  if (tiling_->has_cuts()) spread_cuts();
  slots_per_step_ = listed_.empty() ? points_ : listed_.size();
  slots_per_row_ = slots_per_step_ * f2.count;
  slots_ = slots_per_row_ * static_cast<u64>(rows);
}

void Bank::spread_cuts() {
  if (points_ <= kPointsSampled) {
    for (u32 index = 0; index < points_; ++index) {
      if (lattice_point(index).wanted) listed_.push_back(index);
    }
    if (listed_.empty()) listed_.push_back(0);
    return;
  }
  constexpr double kGoldenFraction = 0.6180339887498949;
  stride_ = static_cast<u64>(kGoldenFraction * static_cast<double>(points_));
  while (std::gcd(stride_, points_) != 1) ++stride_;
}

double Bank::filled() const {
  if (!tiling_->has_cuts() || !listed_.empty()) return 1;
  u32 wanted = 0;
  for (u32 slot = 0; slot < kPointsSampled; ++slot) {
    if (lattice_point(multiply_modulo(slot, stride_, points_)).wanted) ++wanted;
  }
  return std::max(wanted, 1U) / double{kPointsSampled};
}

double Bank::mean_mismatch() const {
  double sum = 0;
  double volume = 0;
  for (const Part& part : parts_) {
    sum += part.patch->volume() * part.patch->tightness() * part.lattice.mean_mismatch();
    volume += part.patch->volume();
  }
  return sum / volume;
}

Bank::Found Bank::lattice_point(u64 index) const {
  const Part& part = *std::prev(std::partition_point(
      parts_.begin(), parts_.end(), [&](const Part& some) { return some.first <= index; }));
  const Patch& patch = *part.patch;
  const std::vector<double> place = part.lattice.point(index - part.first);
  Parameters at = middle_of(patch.box);
  for (std::size_t k = 0; k < place.size(); ++k) {
    at[part.free[k]] += place[k] * patch.box[part.free[k]].width();
  }
  return {tiling_->unturned(at), tiling_->wanted(at, part.reach)};
}

Bank::Found Bank::find(u64 slot) const {
  const u64 place = slot % slots_per_step_;
  Found found =
      lattice_point(listed_.empty() ? multiply_modulo(place, stride_, points_) : listed_[place]);
  const u64 step = slot % slots_per_row_ / slots_per_step_;
  found.at[kF2] = f2_.first + f2_.step * static_cast<double>(step);
  if (tiling_->rows > 0) tiling_->put_row(found.at, row_of(slot));
  // The one slot of a small bank that its cuts would empty.
  found.wanted |= !listed_.empty();
  return found;
}

std::optional<Template> Bank::at(u64 slot) const {
  const Found found = find(slot);
  return found.wanted ? std::optional(to_template(found.at)) : std::nullopt;
}

}  // namespace spinseek
