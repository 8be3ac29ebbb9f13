// From a box as it was asked for, to the planner's terms.
#pragma once

#include "app/photons/photon_list.h"
#include "app/request/box_request.h"

namespace spinseek {

// The box once the par file and the photons have supplied what it left open.
struct Target {
  TimingModel known;
  Mjd epoch;
  SearchRequest request;
  // These say which likely values stand in for what the box left out.
  bool has_likely_f1 = false;
  std::optional<double> likely_sky_radius{};  // arcseconds
};

// What is known without the photons: the par file, under `ra` and `dec` or `source`.
TimingModel known_before(const BoxRequest& asked);

// Those of a par file whose pulsar is in the box.
enum class UnsteadyTerms { applied, left_out };

// What a box's f1 and error of position stand for, if it leaves them out.
struct LeftOut {
  bool is_likely = false;              // or else zero
  std::optional<double> sky_radius{};  // as an earlier run worked it out, in arcseconds
};

// `known` is from the above. Throws InputError.
Target target_of(const BoxRequest& given, const TimingModel& known, const PhotonList& list,
                 const LeftOut& left_out, UnsteadyTerms unsteady = UnsteadyTerms::applied);

}  // namespace spinseek
