// Cuts a box into regions and shares a budget among them, so as to find the most pulsars.
//
// A second has a price in pulsars. At a given price, the best cut into rectangles and the best
// window of each follow by dynamic programming. The price is then set so that the budget is spent.
#pragma once

#include <vector>

#include "app/plan/prior_cells.h"
#include "app/plan/request.h"
#include "app/plan/tuning.h"

namespace spinseek {

class RegionChoice {
 public:
  // For a budget of about so many seconds at that speed.
  RegionChoice(const SearchPhotons& source, const SearchRequest& request, const GivenDepth& given,
               PriorCells cells, const DeviceSpeed& speed, double seconds);

  // Those that find the most in a second come first, and those that are not searched last.
  // `slowness` is the device's time over that of `speed`. Throws InputError if the budget is far
  // too small for any.
  // Regions that would take less than `unit_seconds` are joined, where that loses little.
  std::vector<Region> within(double seconds, double unit_seconds = 0, double slowness = 1) const;

 private:
  // What one way of searching, which is a window and a number of eras, would do in one column.
  struct Reach {
    struct Row {
      double seconds_per_f1 = 0;
      double amplitude = 0;
      double found = 0;  // the chance of finding a pulsar there
    };
    double seconds = 0;  // with one step in f1
    double overhead = 0;
    std::vector<Row> rows{};  // There are none if that way is not possible.
  };
  struct Option {
    double found = 0;
    double seconds = 0;   // that depend on the device
    double overhead = 0;  // and that do not
    double amplitude = 0;
  };
  // Columns and rows, from the first to before the end.
  struct Block {
    std::size_t first_column = 0, end_column = 0, first_row = 0, end_row = 0;
    Region region;
    std::vector<Option> options;
  };
  struct Market {
    double price = 0;
    double slowness = 1;
    double overhead = 0;
    double unit_seconds = 0;
    bool covers_all = false;
  };
  struct Cut {
    double worth = 0;
    double found = 0;
    double seconds = 0;
    std::vector<std::pair<const Block*, const Option*>> parts{};  // with no option if left out

    Cut operator+(const Cut& other) const;
  };

  Block block(std::size_t first_column, std::size_t end_column, std::size_t first_row,
              std::size_t end_row) const;
  std::optional<Option> option_for(const Block& block, double steepest_f1, std::size_t way) const;
  static Cut best_use(const Block& block, const Market& market);
  Cut best_cut(const Market& market) const;
  Cut cut_within(Market market, double seconds) const;

  PriorCells cells_;
  double region_seconds_;                    // that each takes besides its units
  std::vector<std::vector<Reach>> reaches_;  // by column, then by way
  // Those of the same columns together, by their end column; each by its end row.
  std::vector<std::vector<Block>> slabs_;
};

}  // namespace spinseek
