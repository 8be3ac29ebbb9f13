// The flags of `fold`.
#pragma once

#include "app/api/fold.h"
#include "app/cli/photon_flags.h"

namespace spinseek::cli {

class FoldFlags {
 public:
  void declare(Flags& flags);

  // Call this after parsing. Throws InputError for text that is no value.
  api::FoldRequest request() const;

 private:
  PhotonFlags photons_;
  std::filesystem::path par_;
  api::FoldRequest request_;
};

}  // namespace spinseek::cli
