#include "app/plan/region_choice.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "app/plan/unsteadiness.h"
#include "base/error.h"
#include "base/parallel.h"

namespace spinseek {
namespace {

constexpr double kWorthless = -std::numeric_limits<double>::infinity();
constexpr Range kLog2Windows{6, 25};
constexpr double kLog2WindowStep = 0.5;
constexpr std::array<u32, 3> kErasTried{1, 3, 7};
// Each region is tuned and timed by itself, and makes the report longer.
constexpr double kRegionDeviceSeconds = 0.06;
constexpr double kRegionHostSeconds = 0.24;
constexpr double kRegionShare = 0.004;
// To search all of the box is worth this part of the pulsars.
constexpr double kWorthOfCovering = 0.05;
// And to be rid of one job that is far shorter than the user asked for is worth this part.
constexpr double kWorthOfAShortJob = 5e-5;

// The share of pulsars that a search with this stated amplitude finds. The strongest harmonics of
// the LAT's have a median of 0.53, and a search finds half of those at 0.85 of what it states.
double share_above(double amplitude) {
  constexpr double kFindsHalf = 0.53 / 0.85;
  return 1 / (1 + std::pow(amplitude / kFindsHalf, 3)) / (1 + std::pow(amplitude, 8));
}

// What imperfect clocks add to a steady search of one cell of the prior, in so many eras.
class UnsteadyLoss {
 public:
  UnsteadyLoss(const SearchRequest& cell, double span_seconds, u32 eras)
      : share_(era_share(eras)),
        f2_per_lag_(cell.harmonics.front() *
                    f2_of(cell, cell.box[kF0], cell.box[kF1], span_seconds).width() *
                    std::pow(share_ * span_seconds, 2)),
        pulsars_(cell, span_seconds, eras, kFewPulsars) {}

  // An era has fewer steps in f1 than the whole span, and each may need steps in F2.
  double time_factor(const Hold& hold) const {
    constexpr double kF2StepsPerTurn = 0.2;
    return share_ * std::hypot(1, kF2StepsPerTurn * f2_per_lag_ * hold.lag_seconds);
  }
  double amplitude_factor(const Hold& hold) const {
    return 1 / std::sqrt(std::sqrt(share_) * pulsars_.kept_for_finding(hold));
  }

 private:
  static constexpr std::size_t kFewPulsars = 16;
  double share_;
  double f2_per_lag_;  // the turns that the range of F2 adds to a pair, for each second of its lag
  DrawnPulsars pulsars_;
};

// A box in which every pulsar keeps perfect time.
SearchRequest steady(SearchRequest request) {
  request.steady = true;
  request.f2 = request.braking_index = std::nullopt;
  return request;
}

Region region_of(Range hertz, Range f1, u32 harmonic) {
  const auto of_spin = [&](Range range) {
    return Range{range.low / harmonic, range.high / harmonic};
  };
  return {of_spin(hertz), of_spin(f1), harmonic};
}

Region likeliest_cell(const PriorCells& cells) {
  Region best;
  for (const PriorCells::Column& column : cells.columns) {
    for (std::size_t row = 0; row < cells.rows.size(); ++row) {
      if (column.priors[row] <= best.prior) continue;
      best = region_of(column.hertz, cells.rows[row], column.harmonic);
      best.prior = column.priors[row];
    }
  }
  return best;
}

}  // namespace

RegionChoice::RegionChoice(const SearchPhotons& source, const SearchRequest& request,
                           const GivenDepth& given, PriorCells cells, const DeviceSpeed& speed,
                           double seconds)
    : cells_(std::move(cells)),
      region_seconds_(kRegionDeviceSeconds + speed.host_share * kRegionHostSeconds) {
  constexpr double kTypicalShare = 0.1;
  constexpr double kProbeSteps = 30;
  const double span = source.span_seconds();
  Tuner likeliest(source, steady(request), given);
  likeliest.aim_at(likeliest_cell(cells_));
  const Depth typical = likeliest.within(speed, kTypicalShare * seconds);

  reaches_ = parallel_map(cells_.columns.size(), [&](std::size_t number) {
    const PriorCells::Column& column = cells_.columns[number];
    Tuner tuner = likeliest;
    std::vector<Reach> reaches;
    std::array<std::vector<UnsteadyLoss>, kErasTried.size()> losses;
    for (const Range row : cells_.rows) {
      SearchRequest cell = request;
      region_of(column.hertz, row, column.harmonic).put(cell);
      for (std::size_t i = 0; i < losses.size(); ++i)
        losses[i].emplace_back(cell, span, kErasTried[i]);
    }
    bool affordable = true;
    for (int i = 0; kLog2Windows.low + i * kLog2WindowStep <= kLog2Windows.high; ++i) {
      const double window = std::exp2(kLog2Windows.low + i * kLog2WindowStep);
      const auto outlook = [&](double f1_width) {
        tuner.aim_at(region_of(column.hertz, {-f1_width, 0}, column.harmonic));
        return tuner.outlook(typical, window, speed);
      };
      const double probe = std::min(kProbeSteps / (window * span), -kPulsarSpinDowns.low);
      const Tuner::Outlook narrow = affordable ? outlook(0) : Tuner::Outlook{};
      const Tuner::Outlook wide = narrow.is_possible() ? outlook(probe) : narrow;
      affordable &= narrow.seconds < 100 * seconds;
      const double seconds_per_f1 = std::max(wide.seconds - narrow.seconds, 0.0) / probe;
      for (std::size_t k = 0; k < losses.size(); ++k) {
        const double eras = kErasTried[k];
        Reach& reach = reaches.emplace_back(Reach{eras * narrow.seconds, eras * narrow.overhead});
        if (!wide.is_possible() || (eras > 1 && !request.box[kFb].fixed())) continue;
        for (std::size_t row = 0; const UnsteadyLoss& loss : losses[k]) {
          const double amplitude = wide.amplitude * loss.amplitude_factor(wide.hold);
          reach.rows.push_back({eras * seconds_per_f1 * loss.time_factor(wide.hold), amplitude,
                                column.priors[row++] * share_above(amplitude)});
        }
      }
    }
    return reaches;
  });

  const std::vector<PriorCells::Column>& columns = cells_.columns;
  for (std::size_t end = 1; end <= columns.size(); ++end) {
    std::size_t rows = 1;
    for (std::size_t first = end; first-- > 0;) {
      while (rows < cells_.rows.size() && columns[first].priors[rows] > 0) ++rows;
      std::vector<Block>& slab = slabs_.emplace_back();
      for (std::size_t end_row = 1; end_row <= rows; ++end_row) {
        for (std::size_t row = 0; row < end_row; ++row)
          slab.push_back(block(first, end, row, end_row));
      }
      if (first > 0 && (columns[first - 1].harmonic != columns[first].harmonic ||
                        columns[first - 1].hertz.high != columns[first].hertz.low)) {
        break;
      }
    }
  }
}

RegionChoice::Block RegionChoice::block(std::size_t first_column, std::size_t end_column,
                                        std::size_t first_row, std::size_t end_row) const {
  const std::span columns =
      std::span(cells_.columns).subspan(first_column, end_column - first_column);
  Range f1{std::ranges::min_element(columns, {}, &PriorCells::Column::steepest_f1)->steepest_f1,
           cells_.rows[first_row].high};
  f1.low = std::min(std::max(f1.low, cells_.rows[end_row - 1].low), f1.high);
  Block made{first_column,
             end_column,
             first_row,
             end_row,
             region_of(hull(columns.front().hertz, columns.back().hertz), f1, columns[0].harmonic),
             {}};
  for (const PriorCells::Column& column : columns) {
    for (std::size_t row = first_row; row < end_row; ++row) made.region.prior += column.priors[row];
  }
  double found_in_one_era = 0;
  for (std::size_t way = 0; way < reaches_.front().size(); ++way) {
    const std::optional<Option> option = option_for(made, f1.low, way);
    const bool has_eras = way % kErasTried.size() > 0;
    if (!has_eras) found_in_one_era = option ? option->found : 0;
    if (option && (!has_eras || option->found > found_in_one_era)) made.options.push_back(*option);
  }
  return made;
}

std::optional<RegionChoice::Option> RegionChoice::option_for(const Block& block, double steepest_f1,
                                                             std::size_t way) const {
  Option option;
  for (std::size_t column = block.first_column; column < block.end_column; ++column) {
    const Reach& reach = reaches_[column][way];
    if (reach.rows.empty()) return std::nullopt;
    option.seconds += reach.seconds;
    option.overhead = reach.overhead;
    for (std::size_t row = block.first_row; row < block.end_row; ++row) {
      const Range f1 = cells_.rows[row];
      const Reach::Row& own = reach.rows[row];
      option.seconds += own.seconds_per_f1 * std::max(f1.high - std::max(f1.low, steepest_f1), 0.0);
      option.amplitude = std::max(option.amplitude, own.amplitude);
      option.found += own.found;
    }
  }
  return option;
}

RegionChoice::Cut RegionChoice::Cut::operator+(const Cut& other) const {
  Cut sum{worth + other.worth, found + other.found, seconds + other.seconds, parts};
  sum.parts.insert(sum.parts.end(), other.parts.begin(), other.parts.end());
  return sum;
}

RegionChoice::Cut RegionChoice::best_use(const Block& block, const Market& market) {
  // Leaving a block out has a small price, so that neighbours are left out as one.
  // It counts as a short job too, or short regions would be dropped and not joined.
  const auto if_short = [&](double seconds) {
    return seconds < market.unit_seconds ? kWorthOfAShortJob * (1 - seconds / market.unit_seconds)
                                         : 0;
  };
  Cut best{market.covers_all ? kWorthless : -1e-3 * market.price * market.overhead - if_short(0)};
  const Option* chosen = nullptr;
  for (const Option& option : block.options) {
    if (market.covers_all && option.amplitude > 1) continue;
    const double seconds = market.slowness * option.seconds + option.overhead + market.overhead;
    const double worth =
        option.found - market.price * seconds - if_short(seconds - market.overhead);
    if (worth <= best.worth) continue;
    best = {worth, option.found, seconds};
    chosen = &option;
  }
  best.parts = {{&block, chosen}};
  return best;
}

RegionChoice::Cut RegionChoice::best_cut(const Market& market) const {
  const auto extend = [](const Cut& start, const Cut& more, Cut& best) {
    if (start.worth + more.worth > best.worth) best = start + more;
  };
  std::vector<Cut> to_column(cells_.columns.size() + 1, {kWorthless});
  to_column[0] = {};
  for (const std::vector<Block>& slab : slabs_) {
    std::vector<Cut> to_row(slab.back().end_row + 1, {kWorthless});
    to_row[0] = {};
    for (const Block& some : slab)
      extend(to_row[some.first_row], best_use(some, market), to_row[some.end_row]);
    extend(to_column[slab[0].first_column], to_row.back(), to_column[slab[0].end_column]);
  }
  return to_column.back();
}

// The dearest cut that fits; if that searches nothing, the cheapest that does not fit.
RegionChoice::Cut RegionChoice::cut_within(Market market, double seconds) const {
  constexpr int kHalvings = 14;
  Range log_price{std::log(1e-12 / seconds), std::log(1e3 / seconds)};
  Cut under;
  Cut over;
  for (int i = 0; i < kHalvings; ++i) {
    market.price = std::exp(log_price.middle());
    Cut cut = best_cut(market);
    const bool fits = cut.seconds <= seconds;
    (fits ? log_price.high : log_price.low) = log_price.middle();
    (fits ? under : over) = std::move(cut);
  }
  return under.seconds > 0 ? under : over;
}

std::vector<Region> RegionChoice::within(double seconds, double unit_seconds,
                                         double slowness) const {
  Market market{0, slowness, region_seconds_ + kRegionShare * seconds, unit_seconds};
  Cut cut = cut_within(market, seconds);
  if (cut.seconds == 0)
    throw InputError("no search of this box could find a pulsar in these photons");
  if (cut.seconds > 4 * seconds) {
    throw InputError("`budget`: even the quickest useful search of this box takes {:.3g} s",
                     cut.seconds);
  }
  market.covers_all = true;
  if (Cut all = cut_within(market, seconds);
      all.seconds <= seconds && all.found >= (1 - kWorthOfCovering) * cut.found) {
    cut = std::move(all);
  }

  std::vector<std::pair<double, Region>> ranked;
  double total = 0;
  for (const auto& [part, option] : cut.parts) {
    Region region = part->region;
    if (option != nullptr)
      region.share = slowness * option->seconds + option->overhead + region_seconds_;
    total += region.share;
    ranked.emplace_back(option != nullptr ? option->found / region.share : -1, region);
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Region>::first);
  std::vector<Region> regions;
  for (auto& [rate, region] : ranked) {
    region.share /= total;
    regions.push_back(region);
  }
  return regions;
}

}  // namespace spinseek
