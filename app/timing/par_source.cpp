#include "app/timing/par_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace spinseek {
namespace {

// The lines of a group may say one thing in several ways, as in ecliptic or equatorial coordinates.
// So a group is kept whole unless its part of the model has changed.
enum class Group { heading, position, spin, orbit, glitches, noise, span, zero_phase, other };

Group group_of(std::string_view key) {
  const std::string_view stem = key.substr(0, key.find_first_of("0123456789"));
  if (is_one_of(key, "PSR UNITS EPHEM CLK")) return Group::heading;
  if (is_one_of(key, "RAJ DECJ ELONG ELAT ECL PMRA PMDEC PMELONG PMELAT PX POSEPOCH"))
    return Group::position;
  if (stem == "F" || is_one_of(key, "P0 P1 PEPOCH")) return Group::spin;
  if (stem == "FB" || key.starts_with("ORBWAVE") ||
      is_one_of(
          key,
          "BINARY A1 A1DOT PB PBDOT XPBDOT TASC EPS1 EPS2 EPS1DOT EPS2DOT T0 ECC OM EDOT OMDOT "
          "GAMMA M2 SINI H3 H4 STIGMA NHARMS SHAPMAX KIN KOM K96")) {
    return Group::orbit;
  }
  if (key.starts_with("GL")) return Group::glitches;
  if (key.starts_with("WAVE") || key.starts_with("WX") || is_one_of(stem, "IFUNC SIFUNC"))
    return Group::noise;
  if (is_one_of(key, "START FINISH")) return Group::span;
  return key.starts_with("TZR") ? Group::zero_phase : Group::other;
}

// In a group that has changed, a line that we do not write still holds if it is one of these. It is
// then zero, or unused.
bool may_stand_alone(std::string_view key) {
  return is_one_of(key, "PX POSEPOCH F2 F3 A1DOT EDOT OMDOT GAMMA M2 NHARMS");
}

const ParLine* line_with(const std::vector<ParLine>& lines, std::string_view key) {
  const auto found = std::ranges::find(lines, key, &ParLine::key);
  return found == lines.end() ? nullptr : &*found;
}

class ParEditor {
 public:
  ParEditor(const TimingModel& model, const std::vector<ParLine>& ours)
      : model_(model), source_(*model.source), ours_(ours) {}

  std::string text() && {
    for (const Group group : {Group::heading, Group::position, Group::spin, Group::orbit,
                              Group::glitches, Group::noise, Group::span, Group::zero_phase}) {
      if (group == Group::zero_phase && model_.radio_reference) {
        for (const std::string& line : model_.radio_reference->lines) add(line);
      } else if (group != Group::heading && is_whole(group)) {
        add_source(group, [](std::string_view) { return true; });
      } else {
        add_changed(group);
      }
    }
    // These would make tempo2 take a file in TDB for one in TCB.
    add_source(Group::other, [&](std::string_view key) {
      return !source_.is_in_tcb || !is_one_of(key, "EPHVER TIMEEPH DILATEFREQ");
    });
    return std::move(text_);
  }

 private:
  void add(const std::string& line) { text_ += line + '\n'; }

  void add_source(Group group, const auto& is_kept) {
    for (const ParTextLine& line : source_.lines) {
      if (group_of(line.key) == group && is_kept(line.key)) add(line.text);
    }
  }

  bool is_unchanged(const ParLine& line) const {
    // KOM counts from the east of whichever coordinates the file has.
    if (line.key == "KOM" && source_.find("RAJ") == nullptr && !is_whole(Group::position))
      return false;
    const ParLine* then = line_with(source_.as_read, line.key);
    return then != nullptr && then->text() == line.text();
  }

  bool is_whole(Group group) const {
    const auto is_in = [&](const ParLine& line) { return group_of(line.key) == group; };
    const auto count = std::ranges::count_if(ours_, is_in);
    return !source_.is_in_tcb && count == std::ranges::count_if(source_.as_read, is_in) &&
           std::ranges::all_of(
               ours_, [&](const ParLine& line) { return !is_in(line) || is_unchanged(line); }) &&
           (group != Group::spin || source_.find("PEPOCH") != nullptr) && count > 0;
  }

  void add_changed(Group group) {
    // Glitches and waves may have been numbered anew, and phase 0 is always written at no
    // frequency.
    const bool has_fixed_keys = group <= Group::orbit;
    for (const ParLine& line : ours_) {
      if (group_of(line.key) != group) continue;
      const ParTextLine* theirs = is_unchanged(line) ? source_.find(line.key) : nullptr;
      const bool is_converted =
          source_.is_in_tcb && (group != Group::heading || line.key == "UNITS");
      if (theirs != nullptr && has_fixed_keys && !is_converted && !is_rewritten(line.key)) {
        add(theirs->text);
      } else if (theirs != nullptr && source_.sigmas.contains(line.key)) {
        add(fmt::format("{} 0 {:.3g}", line.text(), source_.sigmas.at(line.key)));
      } else {
        add(line.text());
      }
    }
    if (!has_fixed_keys || source_.is_in_tcb) return;
    add_source(group, [&](std::string_view key) {
      return may_stand_alone(key) && line_with(ours_, key) == nullptr &&
             line_with(source_.as_read, key) == nullptr;
    });
  }

  // The file's form of these may lean on lines that a changed orbit does not keep.
  bool is_rewritten(std::string_view key) const {
    return is_one_of(key, "BINARY SINI") || (key == "PBDOT" && source_.find("XPBDOT") != nullptr);
  }

  const TimingModel& model_;
  const ParSource& source_;
  const std::vector<ParLine>& ours_;
  std::string text_;
};

}  // namespace

const ParTextLine* ParSource::find(std::string_view key) const {
  const auto found = std::ranges::find(lines, key, &ParTextLine::key);
  return found == lines.end() ? nullptr : &*found;
}

std::shared_ptr<const ParSource> source_of(const ParTerms& terms, TimingModel model) {
  const auto source = std::make_shared<ParSource>(
      ParSource{terms.lines(), {}, terms.uncertainties(), {}, terms.is_in_tcb()});
  for (const auto& [key, sigma] : source->sigmas) {
    if (terms.is_fitted(key)) source->fitted.insert(key);
  }
  model.source = source;
  source->as_read = portable_par_lines(model);
  return source;
}

bool is_modelled(std::string_view key) {
  const Group group = group_of(key);
  return group >= Group::position && group <= Group::noise;
}

std::string edited_par(const TimingModel& model, const std::vector<ParLine>& ours) {
  return ParEditor(model, ours).text();
}

}  // namespace spinseek
