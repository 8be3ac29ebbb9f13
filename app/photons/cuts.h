// Cuts on events: the user's, and the LAT's own. An InputError from here does not name the file.
#pragma once

#include <span>
#include <string>
#include "app/photons/events.h"
#include "app/photons/spacecraft/spacecraft.h"

namespace spinseek {

// Throws InputError unless it names one of Pass 8's classes, such as "source", in any letter case.
void check_event_class(const std::string& name);

// An InputError does not name the file.
void keep_event_class(EventFile& file, const std::string& name);

// Keeps the events in the good spans, and returns how many others no span covers. Both are in time
// order, and the events' times are within a fraction of a second of the spacecraft's.
std::size_t keep_good_times(std::vector<Event>& events, std::span<const QualitySpan> spans);

// Counts the photons that the recommended cuts would drop.
class MissingCuts {
 public:
  void count_in(const EventFile& file);
  void count_bad_times(std::span<const Event> events, std::span<const QualitySpan> spans);

  // Says what each missing cut would drop, and which flag applies it.
  std::vector<std::string> advice() const;

 private:
  std::size_t below_source_class_ = 0;
  std::size_t near_limb_ = 0;
  std::size_t in_bad_times_ = 0;
};

double offset_degrees(const Event& event, Vec3 source);

// Both throw InputError unless the file has what a flag needs.
void require(bool condition, std::string_view flag, std::string_view need);
Vec3 source_direction(const EventFile& file, const std::optional<SkyPosition>& source,
                      std::string_view flag);

// Applies every cut but `good_times`, which needs the spacecraft's files.
void apply_cuts(EventFile& file, const PhotonCuts& cuts, const std::optional<SkyPosition>& source);

// A fit of the weights must see the source's surroundings, and the photons of low weight. So it
// comes between two sets of cuts.
PhotonCuts cuts_before_fit(PhotonCuts cuts);
void apply_cuts_after_fit(std::vector<Event>& events, const PhotonCuts& cuts,
                          const SkyPosition& source);

}  // namespace spinseek
