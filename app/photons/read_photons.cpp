#include "app/photons/read_photons.h"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "app/photons/catalogue.h"
#include "app/photons/cuts.h"
#include "app/photons/spacecraft/observers.h"
#include "app/photons/weights/weighting.h"
#include "app/table/unpack.h"
#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

void sort_by_time(std::vector<Event>& events) {
  const auto earlier = [](const Event& a, const Event& b) {
    return std::tie(a.time, a.mark, a.row) < std::tie(b.time, b.mark, b.row);
  };
  if (!std::is_sorted(events.begin(), events.end(), earlier)) {
    std::sort(events.begin(), events.end(), earlier);
  }
}

// Equal times are separate photons if nothing else tells photons apart, and the clock is so coarse
// that neighbouring steps are filled about as often. The events are in time order.
void mark_photons_of_one_frame(std::vector<Event>& events) {
  std::vector<double> gaps;
  bool all_twice = true;
  for (std::size_t j = 1; j < events.size(); ++j) {
    if (events[j].mark != events[0].mark) return;
    if (events[j].time == events[j - 1].time) continue;
    gaps.push_back(events[j].time - events[j - 1].time);
    all_twice = all_twice && j % 2 == 0;
  }
  const std::size_t repeats = events.size() - gaps.size() - 1;
  if (gaps.empty() || repeats == 0 || all_twice) return;
  const double step = std::ranges::min(gaps);
  const std::size_t neighbours =
      std::ranges::count_if(gaps, [&](double gap) { return gap < 1.01 * step; });
  if (neighbours < std::max<std::size_t>(std::min(repeats, gaps.size()) / 2, 4)) return;
  for (std::size_t j = 1; j < events.size(); ++j) {
    if (events[j].time == events[j - 1].time) events[j].mark = events[j - 1].mark + 1;
  }
}

// A catalogue may be there only because the position came from it.
bool has_idle_catalogue(const ReadOptions& options) {
  if (!options.catalogue || !options.position) return options.catalogue.has_value();
  const std::string& path = *options.catalogue;
  return std::ranges::none_of(with_file_name(path, [&] { return read_catalogue(path); }),
                              [at = *options.position](const CatalogueSource& row) {
                                return row.position.ra_degrees == at.ra_degrees &&
                                       row.position.dec_degrees == at.dec_degrees;
                              });
}

// Collects the events of several files, and makes one photon list from them.
class Gathering {
 public:
  explicit Gathering(const ReadOptions& options) : options_(options) {}

  void add(const std::string& path, EventFile file) {
    if (files_++ == 0) adopt(path, file);
    if (const std::uint64_t timeless = file.rows - file.events.size(); timeless > 0) {
      file.warnings.push_back(
          fmt::format("dropped {} whose time is NaN", counted(timeless, "row")));
    }
    list_.has_source_columns |= file.has_source_columns;
    widen_field(file);
    const Weighting weighting = assign_weights(file, options_, source());
    if (!file.events.empty() && list_.weighting.empty()) adopt(weighting);
    check_alike(file, weighting);
    sort_by_time(file.events);
    if (!file.is_lat) mark_photons_of_one_frame(file.events);
    if (by_zenith()) learn_zeniths(file);
    const std::size_t uncut = file.events.size();
    apply_cuts(file, awaits_fit() ? cuts_before_fit(options_.cuts) : options_.cuts, source());
    missing_cuts_.count_in(file);
    cut_ += uncut - file.events.size();
    for (const std::string& warning : file.warnings) log::warning("{}: {}", path, warning);
    append(file);
  }

  PhotonList finish() {
    if (options_.position) check_in_field(list_, *options_.position);
    drop_duplicates();
    check_some_left();
    read_spacecraft_if_needed();
    apply_quality();
    weigh_by_fit();
    if (options_.psf_mu && list_.weight_source != WeightSource::psf)
      log::warning("{}: it has {}, so `psf_mu` has no effect", list_.name, list_.weighting);
    for (const std::string& advice : missing_cuts_.advice())
      log::warning("{}: {}", list_.name, advice);
    if (std::all_of(events_.begin(), events_.end(), [](const Event& e) { return e.weight == 0; })) {
      throw InputError("{}: every weight is 0 ({}; see `weights`)", list_.name, list_.weighting);
    }
    locate();
    log::info("{}{}: {}{}, MJD {:.2f} to {:.2f}; {}; {}", list_.name,
              files_ > 1 ? fmt::format(" and {} more", files_ - 1) : "",
              counted(events_.size(), "photon"), cut_ > 0 ? fmt::format(" ({} cut)", cut_) : "",
              list_.first().days(), list_.last().days(), list_.weighting, list_.timing);
    return std::move(list_);
  }

 private:
  std::optional<SkyPosition> source() const {
    return options_.position ? options_.position : list_.centre;
  }
  bool awaits_fit() const { return list_.weight_source == WeightSource::fit; }
  bool by_zenith() const {
    return list_.frame == TimeFrame::spacecraft && options_.spacecraft.empty();
  }

  void adopt(const std::string& path, const EventFile& file) {
    list_.name = path;
    list_.centre = file.centre;
    list_.is_lat = file.is_lat;
    list_.frame = file.frame;
    list_.corrected_for = file.corrected_for;
    list_.ephemeris = file.ephemeris;
    telescope_ = file.telescope;
  }

  void adopt(const Weighting& weighting) {
    list_.weight_source = weighting.source;
    list_.weighting = weighting.words;
  }

  // The field is centred on the first file's photons.
  void widen_field(const EventFile& file) {
    if (!file.has_direction) return;
    const auto for_each_direction = [&](auto visit) {
      for (const Event& event : file.events) {
        if (std::isfinite(event.ra_degrees + event.dec_degrees))
          visit(direction_of(event.ra_degrees, event.dec_degrees));
      }
    };
    if (!list_.field) {
      Vec3 sum;
      for_each_direction([&](Vec3 direction) { sum = sum + direction; });
      if (!(length(sum) > 0)) return;
      list_.field = {position_toward(normalised(sum))};
    }
    const Vec3 middle = sky_axes(list_.field->middle).toward;
    double least_cosine = std::cos(list_.field->radius_degrees * kRadiansPerDegree);
    for_each_direction(
        [&](Vec3 direction) { least_cosine = std::min(least_cosine, dot(direction, middle)); });
    list_.field->radius_degrees = std::acos(std::max(least_cosine, -1.0)) / kRadiansPerDegree;
  }

  void check_alike(const EventFile& file, const Weighting& weighting) const {
    if (file.frame != list_.frame) {
      throw InputError("its times are at the {}, but those of {} are at the {}",
                       frame_name(file.frame), list_.name, frame_name(list_.frame));
    }
    if (file.frame == TimeFrame::spacecraft && file.telescope != telescope_) {
      throw InputError("it is from another spacecraft than {}", list_.name);
    }
    const auto& theirs = file.corrected_for;
    const auto& ours = list_.corrected_for;
    constexpr double kSameDegrees = 1e-7;
    if (file.frame == TimeFrame::barycentre &&
        (theirs && ours ? separation_degrees(*theirs, *ours) > kSameDegrees : theirs || ours)) {
      throw InputError("it was barycentred for another position than {}", list_.name);
    }
    if (file.ephemeris != list_.ephemeris)
      throw InputError("it was barycentred with another ephemeris than {}", list_.name);
    if (!file.events.empty() && weighting.source != list_.weight_source) {
      throw InputError("it has {}, but {} has {}; choose with `weights`", weighting.words,
                       list_.name, list_.weighting);
    }
  }

  void learn_zeniths(EventFile& file) {
    if (!(file.is_lat && file.has_direction && file.has_zenith && file.has_azimuth)) {
      throw InputError(
          "its times are the spacecraft's; give the {} file with `spacecraft`, or barycentre it "
          "first",
          file.is_lat ? "FT2" : "orbit");
    }
    const std::size_t dropped = std::erase_if(file.events, [](const Event& e) {
      return !std::isfinite(e.ra_degrees + e.dec_degrees + e.zenith_degrees + e.azimuth_degrees);
    });
    if (dropped > 0) {
      file.warnings.push_back(
          fmt::format("dropped {} whose direction or zenith is NaN", counted(dropped, "row")));
    }
    zeniths_.learn(file.events);
  }

  void append(EventFile& file) {
    if (events_.size() + file.events.size() > kMaxEvents || rows_ + file.rows > UINT32_MAX) {
      throw InputError("with it the files pass the limit of {} photons; use `radius` or `energy`",
                       kMaxEvents);
    }
    for (Event& event : file.events) event.row += rows_;
    rows_ += file.rows;
    if (events_.empty()) {
      events_ = std::move(file.events);
    } else {
      events_.insert(events_.end(), file.events.begin(), file.events.end());
    }
  }

  void drop_duplicates() {
    sort_by_time(events_);
    const auto same = [](const Event& a, const Event& b) {
      return a.time == b.time && a.mark == b.mark;
    };
    const auto repeats = std::unique(events_.begin(), events_.end(), same);
    if (repeats != events_.end()) {
      log::warning("{}: dropped {}, so that each photon counts once", list_.name,
                   counted(events_.end() - repeats, "duplicate row"));
    }
    events_.erase(repeats, events_.end());
  }

  void check_some_left() const {
    if (!events_.empty()) return;
    throw InputError("{}: {}", list_.name,
                     cut_ > 0 ? "no photon passes the cuts" : "it holds no usable photons");
  }

  void read_spacecraft_if_needed() {
    if (options_.spacecraft.empty() || options_.spacecraft.front() == "none") return;
    if (list_.frame != TimeFrame::spacecraft && !options_.cuts.good_times) return;
    spacecraft_ = read_spacecraft_files(expand_file_lists(options_.spacecraft), telescope_);
  }

  void apply_quality() {
    if (!options_.cuts.good_times) {
      missing_cuts_.count_bad_times(events_, spacecraft_.spans);
      return;
    }
    if (list_.frame == TimeFrame::barycentre) {
      throw InputError(
          "{}: `good_times` cannot match barycentred times to an FT2 file; give the raw file",
          list_.name);
    }
    if (spacecraft_.spans.empty()) {
      throw InputError(
          "`good_times` needs an FT2 file with DATA_QUAL and LAT_CONFIG; give one with "
          "`spacecraft`");
    }
    const std::size_t uncut = events_.size();
    if (const std::size_t uncovered = keep_good_times(events_, spacecraft_.spans); uncovered > 0) {
      log::warning("{}: it does not cover {}, which `good_times` therefore drops", spacecraft_.name,
                   counted(uncovered, "photon"));
    }
    cut_ += uncut - events_.size();
    check_some_left();
  }

  void weigh_by_fit() {
    const std::optional<SkyPosition> position = source();
    if (!awaits_fit() && has_idle_catalogue(options_)) {
      log::warning("{}: it has {}, so `catalogue` gives no neighbours; see `weights` fit",
                   list_.name, list_.weighting);
    }
    if (!awaits_fit() || !position) return;
    adopt(finish_fit(events_, options_, *position, list_));
    const std::size_t uncut = events_.size();
    apply_cuts_after_fit(events_, options_.cuts, *position);
    cut_ += uncut - events_.size();
    check_some_left();
  }

  void locate() {
    if (list_.frame != TimeFrame::spacecraft) {
      if (!options_.spacecraft.empty() && !options_.cuts.good_times) {
        log::warning("{}: its times are already at the {}, so `spacecraft` is not used", list_.name,
                     frame_name(list_.frame));
      }
      locate_corrected(events_, options_.position, list_);
    } else if (by_zenith()) {
      locate_by_zenith(events_, zeniths_, list_);
    } else if (options_.spacecraft.front() == "none") {
      locate_roughly(events_, list_);
    } else {
      locate_by_track(events_, std::move(spacecraft_), list_);
    }
    // The Einstein delay can swap photons that are a microsecond or two apart.
    const auto earlier = [](const ObservedPhoton& a, const ObservedPhoton& b) {
      return a.detection.time < b.detection.time;
    };
    if (!std::is_sorted(list_.photons.begin(), list_.photons.end(), earlier)) {
      std::sort(list_.photons.begin(), list_.photons.end(), earlier);
    }
  }

  const ReadOptions& options_;
  PhotonList list_;
  std::string telescope_;
  std::vector<Event> events_;
  ZenithTrack zeniths_;
  SpacecraftFiles spacecraft_;
  MissingCuts missing_cuts_;
  std::size_t files_ = 0;
  std::uint64_t rows_ = 0;
  std::uint64_t cut_ = 0;
};

std::vector<std::string> read_file_list(const std::string& path) {
  std::vector<std::string> names;
  const std::string text = unpack(path);
  Lines lines(text);
  while (const auto line = lines.next()) {
    const std::string name(trim(*line));
    if (name.empty() || name.starts_with('#')) continue;
    const std::filesystem::path beside = std::filesystem::path(path).parent_path() / name;
    std::error_code ignored;
    names.push_back(std::filesystem::exists(beside, ignored) ? beside.string() : name);
  }
  if (names.empty()) throw InputError("it lists no files");
  return names;
}

}  // namespace

std::vector<std::string> expand_file_lists(const std::vector<std::string>& names) {
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    std::error_code ignored;
    if (name.starts_with('@') && !std::filesystem::exists(name, ignored)) {
      const auto listed =
          with_file_name(name.substr(1), [&] { return read_file_list(name.substr(1)); });
      paths.insert(paths.end(), listed.begin(), listed.end());
    } else {
      paths.push_back(name);
    }
  }
  return paths;
}

PhotonList read_photons(const ReadOptions& options) {
  Gathering gathering(options);
  for (const std::string& path : expand_file_lists(options.files)) {
    with_file_name(path, [&] {
      gathering.add(
          path, read_events(path, WeightChoice(options.weights, options.position), options.text));
    });
  }
  return gathering.finish();
}

PhotonList read_photons(const std::string& name, EventFile file, const ReadOptions& options) {
  Gathering gathering(options);
  with_file_name(name, [&] { gathering.add(name, std::move(file)); });
  return gathering.finish();
}

}  // namespace spinseek
