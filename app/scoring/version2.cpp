#include "app/scoring/version2.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "app/scoring/v2/crunch.h"
#include "app/screen/container.h"

namespace spinseek {
namespace {

// The shared form has one list of peaks, by S. A finalist is in it only if it led to a solution
// or a sighting.
Result shared(const v2::Result& own) {
  Result result{v2::format_result(own),
                own.scoring_version,
                own.search,
                own.unit_number,
                own.unit_id,
                {},
                {}};
  std::vector<u32> numbers(own.listed.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto place_of = [&](u32 peak) {
    return static_cast<u32>(std::ranges::find(numbers, peak) - numbers.begin());
  };
  const auto include = [&](u32 peak) {
    if (place_of(peak) == numbers.size()) numbers.push_back(peak);
  };
  for (const v2::Track& solution : own.solutions) include(solution.peak);
  for (const v2::Sighting& seen : own.sightings) include(seen.peak);
  std::ranges::stable_sort(numbers, std::greater(), [&](u32 number) { return own.peak(number).s; });
  for (const u32 number : numbers) {
    const v2::Peak& peak = own.peak(number);
    result.peaks.push_back({peak.cell, peak.at, peak.binned_s, peak.s});
  }
  for (const v2::Track& solution : own.solutions) {
    result.solutions.push_back({place_of(solution.peak), solution.at, solution.score});
  }
  for (const v2::Sighting& seen : own.sightings) {
    result.sightings.push_back({place_of(seen.peak), seen.spin, seen.bends, seen.window_seconds,
                                seen.surprise, seen.power, seen.h});
  }
  return result;
}

class Version2Unit final : public WorkUnit {
 public:
  explicit Version2Unit(v2::WorkUnit unit)
      : unit_(std::move(unit)),
        id_(v2::unit_id(unit_)),
        contents_{unit_.search, unit_.number, v2::workload_of(unit_), unit_.followed,
                  unit_.faint_photons} {}

  u32 scoring_version() const override { return v2::kScoringVersion; }
  const UnitContents& contents() const override { return contents_; }
  u64 id() const override { return id_; }
  std::string file() const override { return v2::format_work_unit(unit_); }
  Workload whole_workload() const override { return scene().workload; }

  std::unique_ptr<Progress> start() const override {
    return std::make_unique<Version2Progress>(*this, v2::Checkpoint{id_});
  }

  std::unique_ptr<Progress> resume(std::string_view checkpoint_file) const override {
    return std::make_unique<Version2Progress>(
        *this, v2::parse_checkpoint(checkpoint_file, id_, workload()));
  }

  void verify(const Result& result) const override {
    if (result.unit_id != id_ || result.scoring_version != scoring_version()) {
      throw InputError("it answers another work unit");
    }
    v2::verify_result(
        v2::decode_result(unseal(FileKind::result, v2::kFormat, result.file).contents), scene());
  }

  double flops() const override {
    constexpr double kReadingsPerFollowed = 16;
    const auto photons =
        static_cast<double>(unit_.screen.photons.size() + unit_.faint_photons.size());
    const double cascade =
        kFlopsPerPhase * unit_.method.cascade.visits_per_cell * workload().cells();
    return kFlopsPerPhase * kReadingsPerFollowed * unit_.followed * photons +
           (trial_flops(workload(), Pairing(workload()).pairs()) + cascade) *
               workload().filled_trials();
  }

  UnitPtr first_trials(u64 most) const override {
    v2::WorkUnit part = unit_;
    part.followed = 0;
    const Workload shortened = workload().shortened(most);
    part.method.bands.resize(shortened.bands.size());
    for (std::size_t i = 0; i < shortened.bands.size(); ++i) {
      SlotBand& band = part.method.bands[i];
      band.band.f1_count = shortened.bands[i].f1_count;
      band.slots = shortened.bands[i].templates.size();
    }
    return std::make_shared<Version2Unit>(std::move(part));
  }

 private:
  class Version2Progress final : public Progress {
   public:
    Version2Progress(const Version2Unit& unit, v2::Checkpoint checkpoint)
        : unit_(&unit), checkpoint_(std::move(checkpoint)) {}

    u64 trials_done() const override { return checkpoint_.screen.trials_done; }
    std::unique_ptr<Progress> copy() const override {
      return std::make_unique<Version2Progress>(*this);
    }
    std::string checkpoint_file() const override { return v2::format_checkpoint(checkpoint_); }
    Result finish(Backend& backend, Scheduler& scheduler) override {
      return shared(v2::crunch(unit_->scene(), backend, scheduler, checkpoint_));
    }

   private:
    const Version2Unit* unit_;
    v2::Checkpoint checkpoint_;
  };

  v2::Scene scene() const { return {unit_, workload()}; }

  v2::WorkUnit unit_;
  u64 id_;
  UnitContents contents_;
};

}  // namespace

UnitPtr make_v2_unit(const UnitContents& contents, UnitMethod method) {
  v2::WorkUnit unit{v2::kScoringVersion,   contents.search,   contents.number,
                    contents.workload,     std::move(method), contents.followed,
                    contents.faint_photons};
  unit.screen.bands.clear();
  unit.screen.cascade.reset();
  unit.method.tiling.put_row = nullptr;
  return std::make_shared<Version2Unit>(std::move(unit));
}

UnitPtr decode_v2_unit(std::string_view contents) {
  return std::make_shared<Version2Unit>(v2::decode_work_unit(contents));
}

Result decode_v2_result(std::string_view contents) { return shared(v2::decode_result(contents)); }

}  // namespace spinseek
