#include "app/cli/fold_flags.h"

namespace spinseek::cli {

void FoldFlags::declare(Flags& flags) {
  photons_.declare(flags);
  flags.required("--par", par_, "The timing solution");
  flags.option("--phases", request_.phases,
               "Write each photon's row and phase to this CSV file, or the events with PULSE_PHASE "
               "to this .fits file");
  flags.option("--report", request_.report, "Write the pulse profile as a web page to this file");
  flags.option("--window", request_.window, "Also give S for this window, in seconds");
}

api::FoldRequest FoldFlags::request() const {
  api::FoldRequest request = request_;
  request.photons = photons_.options();
  request.par = par_;
  return request;
}

}  // namespace spinseek::cli
