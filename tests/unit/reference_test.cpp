// The engine's integers, against the formulas of docs/explanation/method.md in plain doubles.
#include <complex>
#include <map>
#include <set>

#include "app/follow_up/statistic.h"
#include "app/follow_up/walk.h"
#include "kernels/backend/units.h"
#include "tests/support/canonical.h"
#include "tests/support/photons.h"
#include "tests/support/testing.h"
#include "tests/support/units.h"

namespace spinseek::follow {
namespace {

using testing::CascadeScene;
using testing::crunched;
using testing::Shape;

double turns_of(const Photon& photon, const Parameters& at) {
  const double toward = -(at[kEast] * at[kEast] + at[kNorth] * at[kNorth]) / 2;
  const double arrival =
      to_seconds(photon.arrival) +
      0x1p-21 * (photon.east * at[kEast] + photon.north * at[kNorth] + photon.toward * toward);
  double t = arrival;
  for (int i = 0; i < 4; ++i) t = arrival - at[kA1] * std::sin(kTwoPi * at[kFb] * (t - at[kTasc]));
  return t * (at[kF0] + t * at[kF1] / 2);
}

double screen_s(const PreparedUnit& prepared, const Parameters& at) {
  const Workload& workload = prepared.workload;
  const std::vector<Photon>& photons = workload.photons;
  const double window = to_seconds(workload.window);
  double sum = 0;
  double squares = 0;
  for (std::size_t j = 0; j < photons.size(); ++j) {
    for (std::size_t k = j + 1; k < photons.size(); ++k) {
      const double lag = to_seconds(photons[k].arrival - photons[j].arrival);
      double squared = lag * lag / (window * window);
      if (squared >= 1) break;
      if (workload.comb.spacing != 0) {
        const double orbits = lag * to_hertz(workload.comb.spacing);
        squared += std::pow(std::remainder(orbits, 1) / (workload.comb.width * 0x1p-32), 2);
      }
      const double weight =
          std::pow(std::max(1 - squared, 0.0), 3) * photons[j].weight * photons[k].weight;
      sum += weight * std::cos(kTwoPi * (turns_of(photons[k], at) - turns_of(photons[j], at)));
      squares += weight * weight;
    }
  }
  return sum / std::sqrt(squares / 2);
}

// This holds for a stage without a comb.
double stage_s(const PreparedUnit& prepared, const PlannedStage& stage, const Parameters& at) {
  struct Segment {
    std::complex<double> sum;
    double squares = 0;
  };
  std::map<i64, Segment> segments;
  const std::vector<Photon>& photons = prepared.workload.cascade->photons;
  std::set<u32> read;
  for (const WalkSegment& segment : lay_walk(photons, stage, 0, 1).segments)
    read.insert(segment.photons.begin(), segment.photons.end());
  double sum = 0;
  double pairs = 0;
  for (const u32 j : read) {
    const Photon& photon = photons[j];
    const i64 number = (photon.arrival - photons.front().arrival) / (stage.window / 3);
    const auto phasor = std::polar<double>(photon.weight, kTwoPi * turns_of(photon, at));
    const Segment before = segments[number - 1];
    Segment& own = segments[number];
    sum += 2 * std::real(phasor * std::conj(own.sum + before.sum));
    pairs += 2 * std::norm(phasor) * (own.squares + before.squares);
    own = {own.sum + phasor, own.squares + std::norm(phasor)};
  }
  return sum / std::sqrt(pairs);
}

TEST_CASE("a listed cell's S is the tapered sum over pairs, with and without the comb") {
  for (const Shape shape : testing::kShapes) {
    const WorkUnit unit = CascadeScene(shape, 0.8, 1).unit();
    const PreparedUnit prepared = prepare(unit);
    const Result result = crunched(unit);
    for (const std::size_t place : {0, 1, 20}) {
      const Peak& peak = result.listed.at(place);
      INFO("shape ", static_cast<int>(shape), ", cell ", place);
      CHECK(std::abs(peak.s - screen_s(prepared, peak.at)) < 0.02);
    }
  }
}

TEST_CASE("a pulsar's candidate ends at the pulsar, with the S that is there") {
  for (const Shape shape : testing::kShapes) {
    for (const u32 seed : {1, 2, 3}) {
      INFO("shape ", static_cast<int>(shape), ", seed ", seed);
      const CascadeScene made(shape, 0.8, seed);
      const WorkUnit unit = made.unit();
      const PreparedUnit prepared = prepare(unit);
      const Peak peak = crunched(unit).listed.front();
      const auto run = prepared.run_cascade(peak.cell);
      REQUIRE(run.passed);
      const PlannedStage& last = unit.method.cascade.stages.back();
      const double s = stage_s(prepared, last,
                               follow::parameters_of(prepared.axes.moved(peak.at, run.candidate)));
      CHECK(s > 0.93 * stage_s(prepared, last, made.truth));
      CHECK(static_cast<double>(run.candidate.score) / SS_LEVELS_PER_SIGMA ==
            doctest::Approx(s).epsilon(0.07));
    }
  }
}

TEST_CASE("noise reaches a surprise no more often than it says, however the photons cluster") {
  constexpr int kTrials = 4000;
  for (const double hours : {1.0, 3e3}) {
    std::vector<Photon> photons = testing::random_photons(200, 1e8, 1);
    for (const Photon& photon : testing::random_photons(100, 3600 * hours, 2))
      photons.push_back(photon);
    std::ranges::sort(photons, arrives_earlier);
    for (const Reach reach :
         {Reach{to_ticks(2e6)}, Reach{to_ticks(2e7), SS_QUARTER_TURN, 400000}}) {
      const Statistic statistic = Statistic::semicoherent(photons, reach);
      double squares = 0;
      int over_three = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        const double s = statistic.read({10 + 0.0137 * trial}).score;
        squares += s * s;
        over_three += statistic.minus_ln_p(s) > 3 ? 1 : 0;
      }
      CHECK(squares / kTrials == doctest::Approx(1).epsilon(0.1));
      CHECK(over_three > 0);
      CHECK(over_three < kTrials * std::exp(-3));
    }
  }
}

TEST_CASE("the cells that pass are what taking every cell through all stages gives") {
  for (const Shape shape : {Shape::isolated, Shape::comb}) {
    CascadeScene made(shape, 0, 4, 0.01);
    made.depth.cascade = 1.5;
    made.depth.max_pairs = 3000;
    const WorkUnit unit = testing::lenient_unit(made);
    const PreparedUnit prepared = prepare(unit);
    const Workload& workload = prepared.workload;
    std::map<std::pair<u32, u32>, Level> best;  // by band and bucket
    for (u32 number = 0; number < workload.bands.size(); ++number) {
      const Band& band = workload.bands[number];
      for (u32 trial = 0; trial < band.trials(); ++trial) {
        for (u32 cell = band.first_cell; cell < band.end_cell; ++cell) {
          const CellAddress address{trial / band.f1_count, trial % band.f1_count, cell};
          const Score score = canonical_score(workload, prepared.pairing, band, address);
          if (prepared.pairing.level(score.binned) < workload.cascade->entry) continue;
          const auto run = prepared.run_cascade({number, address, score});
          if (!run.passed) continue;
          Level& held = best[{number, cell >> workload.log2_bucket_cells}];
          held = std::max(held, run.candidate.score);
        }
      }
    }
    std::vector<Level> expected;
    expected.reserve(best.size());
    for (const auto& entry : best) expected.push_back(entry.second);
    std::ranges::sort(expected, std::greater());
    expected.resize(std::min<std::size_t>(expected.size(), unit.followed));
    std::vector<Level> found;
    for (const Peak& peak : crunched(unit).passed_cells) found.push_back(peak.cascade_score);
    CHECK(!found.empty());
    CHECK(found == expected);
  }
}

}  // namespace
}  // namespace spinseek::follow
