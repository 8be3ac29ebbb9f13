#include "app/scoring/version1.h"

#include <algorithm>
#include <utility>

#include "app/scoring/v1/crunch.h"
#include "app/scoring/v1/verify.h"
#include "app/scoring/version1_notes.h"
#include "app/screen/container.h"

namespace spinseek {
namespace {

// Version 1's seven parameters come first among the shared ones.
template <class To, class From>
To first_seven(const From& from) {
  To to{};
  std::copy_n(from.begin(), v1::kParameterCount, to.begin());
  return to;
}

// Either way between version 1's SearchInfo and the shared one.
template <class To, class From>
To converted(const From& from) {
  const auto& summary = from.summary;
  const auto& sensitivity = summary.sensitivity;
  To to{from.id,
        from.unit_count,
        from.epoch_mjd,
        from.epoch_in_day,
        from.ra_degrees,
        from.dec_degrees,
        first_seven<decltype(To::box)>(from.box),
        from.harmonics,
        {}};
  to.summary = {.photons = summary.photons,
                .screened_photons = summary.screened_photons,
                .largest_weight = summary.largest_weight,
                .window_seconds = summary.window_seconds,
                .reach_seconds = summary.reach_seconds,
                .mismatch = summary.mismatch,
                .cells = summary.cells,
                .trials = summary.trials,
                .log_coherent_trials = summary.log_coherent_trials,
                .noise_tail = summary.noise_tail,
                .sensitivity = {sensitivity.sinusoid, sensitivity.narrow, sensitivity.double_peak},
                .known_par = summary.known_par};
  return to;
}

SearchInfo shared_search(const v1::SearchInfo& own) {
  auto search = converted<SearchInfo>(own);
  take_notes(search.summary);
  return search;
}

v1::SearchInfo own_search(const SearchInfo& search) {
  auto own = converted<v1::SearchInfo>(search);
  own.summary.known_par = par_with_notes(search.summary);
  return own;
}

Result shared(const v1::Result& own) {
  Result result{v1::format_result(own),
                own.scoring_version,
                shared_search(own.search),
                own.unit_number,
                own.unit_id,
                {},
                {}};
  for (const v1::Peak& peak : own.peaks) {
    const v1::Parameters at =
        v1::to_parameters(peak.frequency, peak.f1, peak.where, own.search.box);
    result.peaks.push_back({peak.cell, first_seven<Parameters>(at), peak.binned_s, peak.s});
  }
  for (const v1::Track& track : own.solutions) {
    result.solutions.push_back({track.peak, first_seven<Parameters>(track.at), track.score});
  }
  return result;
}

v1::WorkUnit listed(const UnitContents& contents) {
  const Workload& workload = contents.workload;
  v1::WorkUnit unit{v1::kScoringVersion,  own_search(contents.search),
                    contents.number,      workload.photons,
                    workload.window,      workload.frequency_step,
                    workload.log2_cells,  workload.log2_bucket_cells,
                    workload.list_length, {},
                    contents.followed,    contents.faint_photons};
  for (const Band& band : workload.bands) {
    unit.bands.push_back({band.centre,
                          band.first_cell,
                          band.end_cell,
                          band.f1_first,
                          band.f1_step,
                          band.f1_count,
                          {}});
    for (u32 i = 0; i < band.templates.size(); ++i) {
      if (const auto where = band.templates.find(i)) unit.bands.back().templates.push_back(*where);
    }
  }
  return unit;
}

class Version1Progress final : public Progress {
 public:
  Version1Progress(const v1::WorkUnit& unit, v1::Checkpoint checkpoint)
      : unit_(&unit), checkpoint_(std::move(checkpoint)) {}

  u64 trials_done() const override { return checkpoint_.screen.trials_done; }
  std::unique_ptr<Progress> copy() const override {
    return std::make_unique<Version1Progress>(*this);
  }
  std::string checkpoint_file() const override { return v1::format_checkpoint(checkpoint_); }
  Result finish(Backend& backend, Scheduler& scheduler) override {
    return shared(v1::crunch(*unit_, backend, scheduler, checkpoint_));
  }

 private:
  const v1::WorkUnit* unit_;
  v1::Checkpoint checkpoint_;
};

class Version1Unit final : public WorkUnit {
 public:
  explicit Version1Unit(v1::WorkUnit unit)
      : unit_(std::move(unit)),
        id_(v1::unit_id(unit_)),
        contents_{shared_search(unit_.search), unit_.number, v1::workload_of(unit_), unit_.followed,
                  unit_.faint_photons} {}

  u32 scoring_version() const override { return v1::kScoringVersion; }
  const UnitContents& contents() const override { return contents_; }
  u64 id() const override { return id_; }
  std::string file() const override { return v1::format_work_unit(unit_); }

  std::unique_ptr<Progress> start() const override {
    return std::make_unique<Version1Progress>(unit_, v1::Checkpoint{id_, {}, {}});
  }

  std::unique_ptr<Progress> resume(std::string_view checkpoint_file) const override {
    return std::make_unique<Version1Progress>(unit_, v1::parse_checkpoint(checkpoint_file, unit_));
  }

  void verify(const Result& result) const override {
    if (result.unit_id != id_ || result.scoring_version != scoring_version()) {
      throw InputError("it answers another work unit");
    }
    v1::verify_result(
        v1::decode_result(unseal(FileKind::result, v1::kFormat, result.file).contents), unit_);
  }

  double flops() const override {
    const FollowUpWork work = v1::follow_up_work(unit_);
    double follow_up = 0;
    for (const FollowUpWork::Stage& stage : work.stages) {
      follow_up += kFlopsPerPhase * stage.points * static_cast<double>(work.photons);
    }
    return follow_up + trial_flops(workload(), count_pairs(unit_.photons, unit_.window)) *
                           static_cast<double>(workload().trials());
  }

  UnitPtr first_trials(u64 most) const override {
    return make_v1_unit({search(), unit_.number, workload().shortened(most)});
  }

 private:
  v1::WorkUnit unit_;
  u64 id_;
  UnitContents contents_;
};

}  // namespace

UnitPtr make_v1_unit(const UnitContents& contents) {
  return std::make_shared<Version1Unit>(listed(contents));
}

FollowUpWork v1_follow_up_work(const UnitContents& contents) {
  return v1::follow_up_work(listed(contents));
}

UnitPtr decode_v1_unit(std::string_view contents) {
  return std::make_shared<Version1Unit>(v1::decode_work_unit(contents));
}

Result decode_v1_result(std::string_view contents) { return shared(v1::decode_result(contents)); }

}  // namespace spinseek
