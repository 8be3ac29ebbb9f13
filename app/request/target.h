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
  // Whether the spin-downs and the circle of sky are the likely ones, since the box gave none.
  bool has_likely_f1 = false;
  bool has_likely_sky = false;
};

// What is known without the photons: the par file, under `ra` and `dec` or `source`.
TimingModel known_before(const BoxRequest& asked);

// Those of a par file whose pulsar is in the box.
enum class UnsteadyTerms { applied, left_out };

// What a box's f1 and error of position stand for, if it leaves them out.
enum class LeftOut { likely, zero };

// `known` is from the above. Throws InputError.
Target target_of(const BoxRequest& given, const TimingModel& known, const PhotonList& list,
                 LeftOut left_out, UnsteadyTerms unsteady = UnsteadyTerms::applied);

}  // namespace spinseek
