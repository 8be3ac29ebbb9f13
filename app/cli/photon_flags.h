// PHOTONS, --weights, --spacecraft and the cuts: the flags of every command that reads photons.
#pragma once

#include <optional>
#include <string>

#include "app/cli/command.h"
#include "app/photons/read_photons.h"

namespace spinseek::cli {

class PhotonFlags {
 public:
  // Leaves the help's heading at "Options".
  void declare(Flags& flags);
  void declare_options(Flags& flags);  // all but PHOTONS

  // After the parse. Throws InputError for text that is no value.
  ReadOptions options() const;

 private:
  ReadOptions options_;
  std::optional<std::string> spacecraft_;
  std::optional<std::string> energy_;
  std::optional<std::string> time_;
  std::optional<std::string> seconds_from_;
  std::string text_frame_ = "barycentre";
};

}  // namespace spinseek::cli
