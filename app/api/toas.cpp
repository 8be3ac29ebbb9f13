#include "app/api/toas.h"

#include <algorithm>

#include "app/fit/pulse_offsets.h"
#include "app/fit/template_file.h"
#include "app/photons/statistics.h"
#include "app/table/unpack.h"
#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/outputs.h"

namespace spinseek::api {
namespace {

constexpr u64 kMostToas = 100'000;
constexpr std::size_t kMostByDefault = 200;

PulseTemplate pulse_for(const ToasRequest& request, const Folded& folded, const std::string& name) {
  constexpr double kLeastH = 25;
  std::optional<PulseTemplate> given;
  if (const auto& path = request.pulse_template) {
    const auto read = [&] { return parse_template(InputBytes::of_file(*path).piece()); };
    given.emplace(with_file_name(path->string(), read), std::ranges::max(folded.weights));
  }
  if (const double h = h_test(folded.phase_turns, folded.weights).h; h < kLeastH) {
    throw InputError("{}: the solution gives H = {:.1f}, too faint a pulse to time; try 'refine'",
                     name, h);
  }
  if (given) return *given;
  return fit_template(folded.phase_turns, folded.weights);
}

// The arrival at the barycentre, within half a turn of `near`, that has this phase.
Mjd arrival_with(const TimingModel& model, Mjd near, double turns) {
  for (int step = 0; step < 6; ++step) {
    near = near - std::remainder(model.phase_turns(near) - turns, 1) / model.spin[0];
  }
  return near;
}

Mjd utc_at_geocentre(Mjd arrival, const SkyPosition& position) {
  const Barycentring barycentring(position);
  Mjd utc = arrival;
  for (int step = 0; step < 5; ++step) {
    utc = utc + (arrival - barycentring.arrival(detect(tt_from_utc(utc))));
  }
  return utc;
}

double chi_square_of(const std::vector<Toa>& toas) {
  double weights = 0;
  double sum = 0;
  double squares = 0;
  for (const Toa& toa : toas) {
    const double weight = 1 / (toa.sigma_seconds * toa.sigma_seconds);
    weights += weight;
    sum += weight * toa.residual_seconds;
    squares += weight * toa.residual_seconds * toa.residual_seconds;
  }
  return squares - sum * sum / weights;
}

// MODE 1 has tempo2 weigh them by their errors. A frequency of 0 stands for an infinite one.
std::string tim_text(const Toas& done) {
  std::string text = "FORMAT 1\nMODE 1\n";
  for (const Toa& toa : done.toas) {
    const std::string date = format_mjd(toa.time);
    text += fmt::format("spinseek 0.0 {}{} {:.3f} {} -photons {} -loglike {:.1f}\n", date,
                        date.find('.') == std::string::npos ? ".0" : "", 1e6 * toa.sigma_seconds,
                        done.at_geocentre ? "coe" : "@", toa.photons, toa.log_likelihood);
  }
  return text;
}

void check(const ToasRequest& request) {
  if (request.count && (*request.count < 1 || *request.count > kMostToas)) {
    throw InputError("`count`: {} is not from 1 to {}", *request.count, kMostToas);
  }
  std::vector<std::filesystem::path> inputs = input_files(request.photons, request.par);
  if (request.pulse_template) inputs.push_back(*request.pulse_template);
  check_outputs({{request.out, ".tim .txt"}, {request.save_template, ".txt"}}, inputs);
}

}  // namespace

Toas toas(const ToasRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  const TimingModel model = read_solution(request.par);
  check(request);
  const PhotonList list = load_photons(request.photons, model.position);
  stop_if_cancelled(observer);
  const Folded folded = spinseek::fold(list, model);
  const SkyPosition position =
      model.position.value_or(list.corrected_for.value_or(list.centre.value_or(SkyPosition{})));
  const std::vector<Mjd> arrivals = barycentre(list, position);

  Toas done{{}, list.needs_position(), pulse_for(request, folded, list.name)};
  const std::vector<PulseOffset> offsets =
      pulse_offsets(folded, done.pulse,
                    request.count.value_or(clear_stretches(folded, done.pulse, kMostByDefault)));
  for (const PulseOffset& offset : offsets) {
    if (!offset.is_detected()) continue;
    const Mjd arrival = arrival_with(model, arrivals[offset.middle], offset.turns);
    done.toas.push_back({done.at_geocentre ? utc_at_geocentre(arrival, position) : arrival,
                         offset.sigma_turns / model.spin[0], offset.turns / model.spin[0],
                         offset.log_likelihood, offset.end - offset.first});
  }
  if (done.toas.empty())
    throw InputError("{}: no stretch of it shows the pulse; lower `count`", list.name);
  if (const std::size_t asked = request.count.value_or(offsets.size()); done.toas.size() < asked) {
    log::warning(
        "{} of {} stretches do not show the pulse, or not on which peak, and have no arrival time",
        asked - done.toas.size(), asked);
  }
  done.chi_square = chi_square_of(done.toas);
  done.tim = tim_text(done);
  if (request.out) write_output(*request.out, done.tim);
  if (request.save_template) write_output(*request.save_template, format_template(done.pulse));
  return done;
}

}  // namespace spinseek::api
