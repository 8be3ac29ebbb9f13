// What files hold, and how they will be read.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "app/request/photon_input.h"

namespace spinseek::api {

struct InspectRequest {
  ReadOptions photons;                       // its files may be spacecraft files too
  std::optional<std::filesystem::path> par;  // for the source's position
};

// Returns what `inspect --json` prints. A file that needs one more option is still described, since
// that is when a user turns to inspecting it.
nlohmann::ordered_json inspect(const InspectRequest& request, Observer& observer);

}  // namespace spinseek::api
