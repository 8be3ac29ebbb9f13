// The templates for one band. They are numbered by slot and made on demand; where the search has
// cuts, some slots are empty, and those are spread evenly.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/space/tiling.h"

namespace spinseek {

// The number of slots that such a bank has before any cut: quicker than making it.
double uncut_slots(const Tiling& tiling, double hertz, double mismatch);

// About what part of a patch's points the cuts leave, likewise.
double wanted_share(const Tiling& tiling, const Patch& patch, const Lattice& lattice);

// Each of these goes with every position and orbit of a band.
struct F2Steps {
  double first = 0;
  double step = 0;
  u32 count = 1;
};

class Bank {
 public:
  // Throws InputError if the slots are too many to number.
  Bank(std::shared_ptr<const Tiling> tiling, double hertz, double mismatch, F2Steps f2);

  u64 slots() const { return slots_; }
  // The part of the slots that hold a template.
  double filled() const;
  double mean_mismatch() const;

  // The row of the bank file that a slot has.
  u64 row_of(u64 slot) const { return slot / slots_per_row_; }
  std::optional<Template> at(u64 slot) const;
  // The template that a slot would hold but for the cuts.
  Template uncut_at(u64 slot) const { return to_template(find(slot).at); }

 private:
  struct Found {
    Parameters at;
    bool wanted;
  };
  struct Part {
    const Patch* patch;
    std::vector<std::size_t> free;
    Lattice lattice;
    Parameters reach;
    u64 first;
  };

  Found find(u64 slot) const;
  Found lattice_point(u64 index) const;
  void spread_cuts();

  std::shared_ptr<const Tiling> tiling_;
  F2Steps f2_;
  std::vector<Part> parts_;
  u64 points_ = 0;           // of all the lattices
  u64 stride_ = 1;           // from one slot's point to the next one's
  std::vector<u32> listed_;  // for a small bank with cuts: the wanted points, a slot each
  u64 slots_per_step_ = 0;   // of F2
  u64 slots_per_row_ = 0;    // of the bank file, if there is one
  u64 slots_ = 0;
};

}  // namespace spinseek
