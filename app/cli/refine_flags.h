// The flags of `refine`.
#pragma once

#include "app/api/refine.h"
#include "app/cli/photon_flags.h"

namespace spinseek::cli {

class RefineFlags {
 public:
  void declare(Flags& flags);

  // After the parse. Throws InputError for text that is no value.
  api::RefineRequest request(const std::optional<std::filesystem::path>& out) const;

 private:
  PhotonFlags photons_;
  api::RefineRequest request_;
  std::optional<std::string> free_;
  std::optional<std::string> fix_;
  std::string budget_ = "15s";
};

}  // namespace spinseek::cli
