// Against PINT and gtbary, on real photons.
#include <fstream>

#include "app/photons/events.h"
#include "app/photons/statistics.h"
#include "app/timing/numbers.h"
#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/text.h"
#include "tests/support/plain_s.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

std::string data(const std::string& name) { return (testing::data_folder() / name).string(); }

PhotonList read(const std::string& name, const std::string& spacecraft = "") {
  ReadOptions options;
  options.files = {data(name)};
  if (!spacecraft.empty()) options.spacecraft = {data(spacecraft)};
  if (name.starts_with("geminga")) options.weights = "none";
  return read_photons(options);
}

struct Answer {
  Mjd arrival;
  double phase_turns = 0;
};

std::vector<Answer> from_pint(const std::string& name) {
  std::vector<Answer> answers;
  std::ifstream file(data(name));
  for (std::string line; std::getline(file, line);) {
    const auto fields = split_words(line, ",");
    if (!parse_number(fields.at(0))) continue;
    const auto number = [&fields](int place) { return parse_number(fields.at(place)).value_or(0); };
    answers.push_back({mjd_from_days(number(1)) + number(2), number(4)});
  }
  return answers;
}

std::vector<Answer> from_gtbary(const std::string& name) {
  std::vector<Answer> answers;
  for (const Event& event : read_events(data(name), {}, {}).events) answers.push_back({event.time});
  return answers;
}

double worst_microseconds(const PhotonList& list, const SkyPosition& position,
                          const std::vector<Answer>& answers) {
  REQUIRE(list.photons.size() == answers.size());
  const std::vector<Mjd> arrivals = barycentre(list, position);
  double worst = 0;
  double squares = 0;
  for (std::size_t j = 0; j < arrivals.size(); ++j) {
    const double error = 1e6 * std::abs(arrivals[j] - answers[list.photons[j].row].arrival);
    worst = std::max(worst, error);
    squares += error * error / static_cast<double>(arrivals.size());
  }
  MESSAGE(fmt::format("{:.1f} µs rms, {:.1f} µs at worst", std::sqrt(squares), worst));
  return worst;
}

// Up to a constant.
double rms_microseconds(const PhotonList& list, const TimingModel& model,
                        const std::vector<Answer>& answers) {
  REQUIRE(list.photons.size() == answers.size());
  const Folded folded = fold(list, model);
  const auto offset = [&](std::size_t j) {
    return folded.phase_turns[j] - answers[list.photons[j].row].phase_turns;
  };
  double mean = 0;
  double squares = 0;
  for (std::size_t j = 0; j < answers.size(); ++j) {
    const double error = 1e6 * std::remainder(offset(j) - offset(0), 1) / model.spin[0];
    mean += error / static_cast<double>(answers.size());
    squares += error * error / static_cast<double>(answers.size());
  }
  const double rms = std::sqrt(squares - mean * mean);
  MESSAGE(fmt::format("{:.2f} µs rms", rms));
  return rms;
}

double h_of(const Folded& folded) { return h_test(folded.phase_turns, folded.weights).h; }

// The reference values are for pairs within half a window, with no taper.
void check_s(const Folded& folded, double window, std::uint64_t pairs,
             std::array<double, 2> expected) {
  for (const int harmonic : {1, 2}) {
    const Semicoherent found =
        testing::plain_s(folded.emitted_seconds, folded.phase_turns, folded.weights, window / 2,
                         harmonic, testing::no_taper);
    CHECK(found.pairs == pairs);
    CHECK(std::abs(found.s - expected[harmonic - 1]) < 0.01 * std::max(10.0, found.s));
  }
}

TEST_CASE("J0030, geocentred, has PINT's phases") {
  NEEDS_DATA();
  const PhotonList list = read("j0030/photons_geo.fits");
  const TimingModel model = read_par(data("j0030/solution.par"));
  CHECK(rms_microseconds(list, model, from_pint("j0030/phases.csv")) < 0.3);
  const Folded folded = fold(list, model);
  CHECK(h_of(folded) > 8100);
  check_s(folded, 0x1p19, 62295, {37.16, 27.63});
  check_s(folded, 0x1p21, 243030, {70.92, 52.01});
}

TEST_CASE("B1957, geocentred or raw, has PINT's phases") {
  NEEDS_DATA();
  const TimingModel model = read_par(data("b1957/solution.par"));
  for (const char* name : {"b1957/photons_geo.fits", "b1957/photons_raw.fits"}) {
    const PhotonList list = read(name);
    CHECK(rms_microseconds(list, model, from_pint("b1957/phases.csv")) <
          (list.frame == TimeFrame::geocentre ? 0.3 : 15));
    const Folded folded = fold(list, model);
    CHECK(std::abs(h_of(folded) / 786.98 - 1) < 0.003);
    check_s(folded, 0x1p19, 203482, {0.32, 14.02});
    check_s(folded, 0x1p21, 785359, {1.35, 25.93});
  }
}

TEST_CASE("raw photons with their FT2 file arrive when gtbary says") {
  NEEDS_DATA();
  const SkyPosition source{
      .ra_degrees = 85.0482, .dec_degrees = -69.3319, .ephemeris = Ephemeris::de405};
  const std::vector<Answer> answers = from_gtbary("gtbary/bary.fits");
  CHECK(worst_microseconds(read("gtbary/raw.fits", "gtbary/spacecraft.fits"), source, answers) <
        35);
  CHECK(worst_microseconds(read("gtbary/geo.fits"), source, answers) < 3);
  CHECK(worst_microseconds(read("gtbary/bary.fits"), source, answers) < 0.001);
}

TEST_CASE("raw photons with their FT2 file arrive when PINT says") {
  NEEDS_DATA();
  const SkyPosition source = read_par(data("j0030/catalogue.par")).position.value_or(SkyPosition{});
  CHECK(worst_microseconds(read("j0030/week_raw.fits", "j0030/week_spacecraft.fits"), source,
                           from_pint("j0030/week_phases.csv")) < 35);
}

TEST_CASE("raw photons with no FT2 file arrive when gtbary says") {
  NEEDS_DATA();
  const SkyPosition source{.ra_degrees = 98.4756, .dec_degrees = 17.7703};
  CHECK(worst_microseconds(read("geminga/photons_raw.fits"), source,
                           from_gtbary("geminga/photons_bary.fits")) < 100);
}

TEST_CASE("Geminga's barycentred photons move to another position as its raw ones do") {
  NEEDS_DATA();
  const PhotonList barycentred = read("geminga/photons_bary.fits");
  const PhotonList raw = read("geminga/photons_raw.fits");
  TimingModel model = read_par(data("geminga/solution.par"));
  check_s(fold(barycentred, model), 0x1p19, 32899536, {297.62, 1175.35});
  CHECK(h_of(fold(barycentred, model)) == doctest::Approx(h_of(fold(raw, model))).epsilon(0.001));
  model.position.reset();
  CHECK(h_of(fold(barycentred, model)) == doctest::Approx(21132).epsilon(0.001));
}

TEST_CASE("RXTE's photons of B1509 have PINT's phases") {
  NEEDS_DATA();
  const PhotonList list = read("b1509/events.fits", "b1509/orbit.fits");
  const TimingModel model = read_par(data("b1509/solution.par"));
  CHECK(rms_microseconds(list, model, from_pint("b1509/phases.csv")) < 1);
  CHECK(h_of(fold(list, model)) == doctest::Approx(727.8).epsilon(0.001));
}

}  // namespace
}  // namespace spinseek
