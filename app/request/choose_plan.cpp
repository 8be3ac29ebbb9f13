#include "app/request/choose_plan.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include "app/plan/region_choice.h"
#include "app/plan/tuning.h"
#include "base/error.h"
#include "base/files.h"
#include "base/parallel.h"

namespace spinseek {
namespace {

// Each unit leaves a file, so a search that was given no budget keeps to few.
double most_units(const PlanRequest& request) {
  return !request.chooses_units() ? 1 : request.budget ? 1024 : 64;
}

// Threads speed up a follow-up only so far, but a GPU goes on to the next region meanwhile.
DeviceSpeed with_threads(DeviceSpeed speed, const Machine& machine, bool has_regions) {
  constexpr double kMostUsefulThreads = 16;
  const double threads = std::min<double>(ThreadAllowance::now(), kMostUsefulThreads);
  if (machine.spent) speed.host_share = std::pow(threads, speed.is_gpu && has_regions ? -1 : -0.5);
  return speed;
}

// Spends a budget on some boxes together. They are tuned side by side, and timed one at a time.
class Spending {
 public:
  Spending(const PlanRequest& request, const std::vector<BoxToPlan>& boxes,
           const SearchPhotons& photons, const Machine& machine)
      : request_(request),
        machine_(machine),
        named_(request.budget_model()),
        has_regions_(boxes.front().box.regions > 1) {
    parts_ = parallel_map(boxes.size(), [&](std::size_t i) {
      return Part{{photons, boxes[i].box, request.box.depth}, boxes[i].share};
    });
    for (const Part& part : parts_) shares_ += part.share;
  }

  std::vector<ChosenPlan> plans() {
    // Only a GPU is slow to open, so a GPU's depth is chosen meanwhile.
    const bool is_opening = machine_.is_opening && machine_.is_opening();
    const DeviceSpeed guess =
        named_ ? *named_ : here(is_opening ? kH100 : machine_.gauge->guess(machine_.backend()));
    for (Part& part : parts_) part.speed = guess;
    const double before = machine_.seconds_spent();
    tune();
    // Fitting the plans to their times takes about half as long as tuning did.
    const double fitting = (machine_.seconds_spent() - before) / 2;
    if (!named_) time_device();

    const double seconds = left(fitting);
    std::vector<ChosenPlan> chosen = parallel_map(
        parts_.size(), [&](std::size_t i) { return fit(parts_[i], share_of(parts_[i], seconds)); });
    if (parts_.size() > 1) share_out_again(chosen, seconds);
    return chosen;
  }

 private:
  struct Part {
    Tuner tuner;
    double share;
    DeviceSpeed speed{};
    std::optional<Plan> tuned{};
    bool is_timed = false;
    bool is_draft = false;
  };
  static constexpr double kWorthTuningAgain = 2;

  static bool is_far(double ratio, double factor) {
    return std::abs(std::log(ratio)) > std::log(factor);
  }
  DeviceSpeed here(const DeviceSpeed& speed) const {
    return with_threads(speed, machine_, has_regions_);
  }
  double share_of(const Part& part, double seconds) const { return seconds * part.share / shares_; }

  double left(double set_aside = 0) const {
    // These seconds go on starting the program, writing the plan and the report, and closing a GPU.
    const double unseen = parts_.front().speed.is_gpu ? 0.25 : 0.15;
    const double budget = shares_ * request_.budget.value();
    if (named_) return budget;
    return std::max(budget - machine_.seconds_spent() - set_aside - unseen,
                    budget / (has_regions_ ? 2 : 4));
  }

  void tune() {
    const double seconds = left();
    parallel_for(parts_.size(), [&](std::size_t i) {
      Part& part = parts_[i];
      if (!part.tuned) tune(part, share_of(part, seconds));
    });
  }

  // A named device's plan must be the same on every machine, so it ignores this one's threads.
  void tune(Part& part, double seconds) const {
    constexpr unsigned kUsualThreads = 8;
    const Tuner& tuner = part.tuner;
    const unsigned threads = !named_ ? ThreadAllowance::now() : has_regions_ ? 1 : kUsualThreads;
    // A small change of window can cost much depth. So a long search is timed on a quick plan, and
    // gets its best one once the speed is known.
    part.is_draft = !named_ && !has_timed_ && tuner.is_long(seconds);
    part.tuned = part.is_draft ? tuner.plan(tuner.within(part.speed, seconds))
                               : tuner.plan_for(part.speed, seconds, threads);
  }

  // A box is tuned again while a timing shows that the speed it was tuned for was far off.
  void time_device() {
    constexpr int kMostTimings = 3;
    const DeviceSpeed guess = here(machine_.gauge->guess(machine_.backend()));
    for (Part& part : parts_) {
      if (part.speed.most_log2_cells != guess.most_log2_cells) part.tuned.reset();
      part.speed = guess;
    }
    for (int timing = 0; timing < kMostTimings; ++timing) {
      for (Part& part : parts_) {
        if (timing > 0 && !part.is_timed) part.tuned.reset();
      }
      tune();
      for (Part& part : parts_) {
        if (part.is_timed) continue;
        stop_point();
        const double assumed = part.speed.cell;
        const double seconds = part.share * request_.budget.value() / 60;
        part.speed =
            here(machine_.speed_of(part.tuned.value(), std::clamp(seconds, kBriefTiming, 1.0)));
        part.is_timed = !is_far(part.speed.cell / assumed, kWorthTuningAgain);
      }
    }
    has_timed_ = true;
    for (Part& part : parts_) {
      if (part.is_draft) part.tuned.reset();
    }
    tune();
  }

  ChosenPlan fit(const Part& part, double seconds) const {
    Plan plan = part.tuner.fitted(part.tuned.value(), part.speed, seconds);
    return {part.tuner.with_more_units(std::move(plan), part.speed, seconds, most_units(request_)),
            named_ ? std::nullopt : std::optional(part.speed)};
  }

  // Some boxes cannot use their shares, and some cannot keep to them. The rest make up for that.
  void share_out_again(std::vector<ChosenPlan>& chosen, double seconds) {
    constexpr double kNearItsShare = 1.35;
    constexpr double kWorthFittingAgain = 1.1;
    constexpr Range kScales{0.5, 16};
    std::vector<std::size_t> pliant;
    double theirs = 0;
    double free = seconds;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const double used = chosen[i].plan.seconds(parts_[i].speed);
      if (is_far(used / share_of(parts_[i], seconds), kNearItsShare)) {
        free -= used;
      } else {
        pliant.push_back(i);
        theirs += share_of(parts_[i], seconds);
      }
    }
    if (pliant.empty()) return;
    const double scale = std::clamp(free / theirs, kScales.low, kScales.high);
    if (!is_far(scale, kWorthFittingAgain)) return;
    parallel_for(pliant.size(), [&](std::size_t k) {
      Part& part = parts_[pliant[k]];
      const double own = scale * share_of(part, seconds);
      if (scale > kWorthTuningAgain) tune(part, own);
      chosen[pliant[k]] = fit(part, own);
    });
  }

  const PlanRequest& request_;
  const Machine& machine_;
  std::optional<DeviceSpeed> named_;
  bool has_regions_;
  std::vector<Part> parts_;
  double shares_ = 0;
  bool has_timed_ = false;
};

ChosenPlan default_plan(const PlanRequest& request, const SearchRequest& box,
                        const SearchPhotons& photons) {
  const Tuner tuner(photons, box, request.box.depth);
  return {tuner.with_more_units(tuner.plan(tuner.default_depth()),
                                request.budget_model().value_or(kCpuCore), kDefaultCoreSeconds,
                                most_units(request)),
          {}};
}

}  // namespace

std::vector<ChosenPlan> choose_plans(const PlanRequest& request, std::vector<BoxToPlan> boxes,
                                     const SearchPhotons& photons, const Machine& machine) {
  if (!request.sizes_units_here()) {
    for (auto& [box, share] : boxes) {
      box.unit_seconds = request.unit_time;
      box.unit_device = model_named(request.unit_device).value_or(kH100);
    }
  }
  std::vector<ChosenPlan> chosen =
      request.budget ? Spending(request, boxes, photons, machine).plans()
                     : std::vector{default_plan(request, boxes.front().box, photons)};
  // The machine's speed is known only once there is a plan to time, which is then cut into units.
  for (std::size_t i = 0; i < boxes.size() && request.sizes_units_here(); ++i) {
    const auto& [whole, here] = chosen[i];
    SearchRequest& box = boxes[i].box;
    box.unit_seconds = request.unit_time;
    box.unit_device = here ? *here : machine.speed_of(whole);
    Depth depth = whole.depth();
    if (!request.budget) depth.transform_size = request.box.depth.transform_size.value_or(0);
    chosen[i] = {{photons, box, depth}, box.unit_device};
  }
  return chosen;
}

Population population_of(const BoxRequest& box) {
  if (!box.population) return lat_population();
  return with_file_name(box.population->string(), [&] {
    return fit_population(parse_pulsars(InputBytes::of_file(*box.population)));
  });
}

std::vector<Region> choose_regions(const PlanRequest& request, const Source& source,
                                   const Population& population, const Machine& machine) {
  const double budget = request.budget.value();
  const std::optional<DeviceSpeed> named = request.budget_model();
  const DeviceSpeed model =
      named ? *named : with_threads(model_for(machine.backend()), machine, true);
  SearchRequest box = source.target.request;
  const bool any_spin_down = !request.box.f1 && !request.box.gaussians.f1;
  const bool has_orbit = box.box[kFb].high > 0 || source.target.known.orbit;
  const RegionChoice choice(source.photons, box, request.box.depth,
                            prior_cells(box, population, any_spin_down, has_orbit), model, budget);
  const double unit_seconds = request.unit_time.value_or(0) * model.cell /
                              model_named(request.unit_device).value_or(model).cell;
  std::vector<Region> regions = choice.within(budget, unit_seconds);
  if (named) return regions;

  // This machine is timed on the region that has the largest share of the budget.
  const Region& largest = *std::ranges::max_element(regions, {}, &Region::share);
  largest.put(box);
  const Tuner tuner(source.photons, box, request.box.depth);
  const Plan plan = tuner.plan(tuner.within(model, largest.share * budget));
  const double slowness = machine.speed_of(plan).cell / model.cell;
  return choice.within(std::max(budget - machine.seconds_spent(), budget / 2),
                       unit_seconds * slowness, slowness);
}

void narrow_to_region(const RegionsFile& regions, std::size_t index, PlanRequest& request,
                      Target& target) {
  const Region& region = regions.regions[index];
  request.box.by_region = true;
  request.box.f0 = region.f0;
  request.box.f1 = region.f1;
  request.box.harmonics = {region.harmonic};
  if (request.units) request.units = static_cast<int>(std::ceil(*request.units * region.share));

  SearchRequest& box = target.request;
  region.put(box);
  box.regions = regions.searched();
  // If faster spins were left out, the topmost region keeps its `limit_spins` to say so.
  if (auto& only = box.limit_spins; only && region.f0.high != only->high) {
    box.limit_only(*std::exchange(only, std::nullopt));
  } else if (only) {
    only->low = std::max(only->low, region.f0.low);
  }
}

}  // namespace spinseek
