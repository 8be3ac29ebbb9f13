#include "app/photons/simulation.h"

#include <algorithm>
#include <random>

#include "app/photons/fits_output.h"
#include "app/photons/weights/weighting.h"
#include "base/error.h"
#include "base/outputs.h"
#include "base/stop_point.h"

namespace spinseek {
namespace {

constexpr double kPeakWidthTurns = 0.03;
constexpr double kPeakGapTurns = 0.45;
constexpr double kOrbitSeconds = 95.5 * 60;
constexpr double kConeDegrees = 3;

// In x = log10(E / 100 MeV), the source follows a Rayleigh law that peaks at 500 MeV, and the
// background a power law of photon index 2.2.
constexpr double kSourceDecades = 0.7;
constexpr double kBackgroundSlope = 1.2 * std::numbers::ln10;

// The C++ standard fixes an engine's output but not a distribution's, so these are our own.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  double exponential() { return -std::log1p(-uniform()); }
  double gaussian() {
    const double radius = std::sqrt(2 * exponential());
    return radius * std::cos(kRadiansPerTurn * uniform());
  }

 private:
  std::mt19937_64 engine_;
};

double draw_phase(Profile profile, Random& random) {
  if (profile == Profile::sinusoid) {
    while (true) {
      const double phase = random.uniform();
      if (2 * random.uniform() < 1 + std::cos(kRadiansPerTurn * phase)) return phase;
    }
  }
  const bool second_peak = profile == Profile::double_peak && random.uniform() < 0.5;
  return (second_peak ? kPeakGapTurns : 0) + kPeakWidthTurns * random.gaussian();
}

// Gives the event an energy, a direction, and the chance that such a photon is the source's.
void draw_appearance(const Simulation& simulation, bool from_source, Random& random, Event& event) {
  const double x = from_source ? kSourceDecades * std::sqrt(2 * random.exponential())
                               : random.exponential() / kBackgroundSlope;
  const double energy_mev = 100 * std::pow(10, x);

  // In u = (angle / 2σ)², the point-spread function is 1 / (1 + u)², and the background is even.
  const double unit_degrees = 2 * psf_sigma_degrees(energy_mev);
  const double edge = std::pow(kConeDegrees / unit_degrees, 2);
  const double inside = edge / (1 + edge);
  const double share = random.uniform();
  const double u = from_source ? share * inside / (1 - share * inside) : share * edge;

  const double y = x / kSourceDecades;
  const double source = simulation.source_fraction * y / kSourceDecades * std::exp(-y * y / 2) /
                        (inside * (1 + u) * (1 + u));
  const double background =
      (1 - simulation.source_fraction) * kBackgroundSlope * std::exp(-kBackgroundSlope * x) / edge;
  event.weight = background > 0 ? static_cast<float>(source / (source + background)) : 1;
  event.energy_mev = static_cast<float>(energy_mev);

  const SkyAxes axes = sky_axes(simulation.position);
  const double offset = std::tan(unit_degrees * std::sqrt(u) * kRadiansPerDegree);
  const double bearing = kRadiansPerTurn * random.uniform();
  const SkyPosition seen = position_toward(
      axes.toward + offset * (std::sin(bearing) * axes.east + std::cos(bearing) * axes.north));
  event.ra_degrees = static_cast<float>(seen.ra_degrees);
  event.dec_degrees = static_cast<float>(seen.dec_degrees);
}

Mjd draw_time(const Simulation& simulation, Random& random) {
  const double span = simulation.span_days * kSecondsPerDay;
  while (true) {
    const double seconds = span * random.uniform();
    if (fraction_of_turn(seconds / kOrbitSeconds) < simulation.visible_fraction) {
      return simulation.start + seconds;
    }
  }
}

// The time at the geocentre nearest to `tt` at which the pulsar has this phase.
Mjd move_to_phase(Mjd tt, double phase_turns, const TimingModel& model,
                  const SkyPosition& position) {
  const Barycentring barycentring(model.position.value_or(position));
  for (int step = 0; step < 8; ++step) {
    const double now = model.phase_turns(barycentring.arrival(detect(tt)));
    const double miss = std::remainder(phase_turns - now, 1.0);
    tt = tt + miss / model.spin[0];
    if (std::abs(miss) < 1e-3) break;
  }
  return tt;
}

void check(const Simulation& simulation) {
  const auto require = [](bool condition, const char* rule) {
    if (!condition) throw InputError("cannot simulate that: {}", rule);
  };
  require(simulation.photons >= 1 && simulation.photons <= kMaxEvents,
          "the photons must number 1 to 50 million");
  require(simulation.span_days > 0 && simulation.start.day > kFirstEphemerisDay + 1 &&
              simulation.start.day + simulation.span_days < kLastEphemerisDay - 3,
          "the span must be above 0, and within the years 1900 to 2100");
  require(simulation.source_fraction > 0 && simulation.source_fraction <= 1,
          "the source fraction must be above 0, and at most 1");
  require(simulation.visible_fraction >= 0.01 && simulation.visible_fraction <= 1,
          "the visible fraction must be from 0.01 to 1");
  double pulsed = 0;
  for (const SimulatedPulsar& pulsar : simulation.pulsars) {
    require(!pulsar.model.spin.empty() && pulsar.model.spin[0] >= 1e-4,
            "a pulsar needs an F0 of at least 0.0001 Hz");
    pulsed += pulsar.pulsed_fraction;
    require(pulsar.pulsed_fraction >= 0 && pulsed <= 1 + 1e-9,
            "the pulsed fractions must be from 0, and add up to at most 1");
  }
}

std::vector<Event> draw_events(const Simulation& simulation) {
  check(simulation);
  Random random(simulation.seed);
  std::vector<Event> events(simulation.photons);
  for (Event& event : events) {
    stop_point();
    event.time = draw_time(simulation, random);
    const bool from_source = random.uniform() < simulation.source_fraction;
    draw_appearance(simulation, from_source, random, event);
    if (!from_source) continue;
    double lot = random.uniform();
    for (const SimulatedPulsar& pulsar : simulation.pulsars) {
      lot -= pulsar.pulsed_fraction;
      if (lot >= 0) continue;
      event.time = move_to_phase(event.time, draw_phase(pulsar.profile, random), pulsar.model,
                                 simulation.position);
      break;
    }
  }
  std::sort(events.begin(), events.end(),
            [](const Event& a, const Event& b) { return a.time < b.time; });
  return events;
}

}  // namespace

double harmonic_amplitude(Profile profile, int harmonic) {
  if (profile == Profile::sinusoid) return harmonic == 1 ? 0.5 : 0;
  const double width = kRadiansPerTurn * harmonic * kPeakWidthTurns;
  const double peak = std::exp(-width * width / 2);
  if (profile == Profile::narrow) return peak;
  return peak * std::abs(std::cos(std::numbers::pi * harmonic * kPeakGapTurns));
}

PhotonList simulate(const Simulation& simulation) {
  PhotonList list;
  list.name = "simulation";
  list.centre = list.corrected_for = simulation.position;
  list.weight_source = WeightSource::column;
  list.weighting = "simulated weights";
  list.timing = "geocentred times";
  const std::vector<Event> events = draw_events(simulation);
  list.photons.reserve(events.size());
  for (std::uint32_t row = 0; const Event& event : events) {
    list.photons.push_back({detect(event.time), event.weight, row++});
  }
  return list;
}

void write_simulation(const Simulation& simulation, const std::filesystem::path& path) {
  write_output(path, geocentred_ft1(draw_events(simulation), simulation.position));
}

}  // namespace spinseek
