// What files hold, and how they will be read.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/photons/outline.h"
#include "app/request/photon_input.h"
#include "base/range.h"

namespace spinseek::api {

struct InspectRequest {
  ReadOptions photons;                       // its files may be spacecraft files too
  std::optional<std::filesystem::path> par;  // for the source's position
};

struct SpacecraftSummary {
  std::string file;
  std::string telescope;
  u64 rows = 0;
  Range mjds;
};

struct EventSummary {
  std::string file;
  std::string format;
  std::string telescope;
  u64 rows = 0;
  std::optional<Range> mjds;
  TimeFrame frame = TimeFrame::barycentre;
  std::string time_system;
  std::optional<SkyPosition> centre;
  std::vector<std::string> columns;
  std::vector<std::string> weight_columns;
};

// A file that opens, but gives neither photons nor positions.
struct RefusedFile {
  std::string file;
  FileOutline outline;
  std::string problem;
};

// The event files together, as a search would read them.
struct Reading {
  static constexpr double kWindowSeconds = 524288;

  u64 photons = 0;
  std::string weighting;
  std::string timing;
  double squared_weights = 0;
  u64 pairs = 0;  // the pairs that are less than that window apart
};

struct Inspection {
  std::vector<std::variant<EventSummary, SpacecraftSummary, RefusedFile>> files;
  // One of these is set, unless all are spacecraft files. A file that needs one more option is
  // still described, since that is when a user turns to inspecting it.
  std::optional<Reading> reading;
  std::optional<std::string> problem;
};

Inspection inspect(const InspectRequest& request, Observer& observer);

}  // namespace spinseek::api
