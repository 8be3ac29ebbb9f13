// The pinned files of old formats open, and today's engine finds in them what their own engine
// found.
#include <algorithm>

#include "app/merge/merger.h"
#include "app/unit/codec.h"
#include "app/unit/verify.h"
#include "tests/support/testing.h"
#include "tests/support/units.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> old_units() {
  std::vector<fs::path> units;
  for (const char* folder : {SAMPLES "/format1", SAMPLES "/samples/v1", SAMPLES "/samples/v2"}) {
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (entry.path().extension() == ".wu") units.push_back(entry.path());
    }
  }
  REQUIRE(units.size() > 10);
  return units;
}

fs::path result_of(fs::path unit) { return unit.replace_extension(".result"); }

std::vector<double> pulsars_in(const Result& result) {
  Merger merger;
  merger.add(result, "");
  std::vector<double> spins;
  for (const Candidate& candidate : merger.findings().candidates) {
    if (candidate.significant) spins.push_back(candidate.spin[kF0]);
  }
  std::ranges::sort(spins);
  return spins;
}

TEST_CASE("an old unit gives the cells and the pulsars of its pinned result, in today's format") {
  std::size_t pulsars = 0;
  for (const fs::path& path : old_units()) {
    INFO(path.string());
    const WorkUnit unit = read_work_unit(path);
    const Result pinned = read_result(result_of(path));
    CHECK(pinned.scoring_version == unit.scoring_version);
    CHECK(pinned.scoring_version < kScoringVersion);
    CHECK((pinned.file == read_file(result_of(path), kMaxContentBytes)));
    verify_result(pinned, unit);

    const Result today = parse_result(testing::crunched(unit).file);
    CHECK(today.scoring_version == kScoringVersion);
    CHECK(today.unit_id == pinned.unit_id);
    CHECK((today.search == pinned.search));
    CHECK((UnitCodec::encode(today.listed) == UnitCodec::encode(pinned.listed)));

    const std::vector<double> before = pulsars_in(pinned);
    const std::vector<double> now = pulsars_in(today);
    CHECK(now.size() == before.size());
    for (std::size_t i = 0; i < std::min(now.size(), before.size()); ++i) {
      // The phases differ by under a tenth of a turn at the farthest photon.
      CHECK(std::abs(now[i] - before[i]) * unit.search.summary.reach_seconds < 0.1);
    }
    pulsars += now.size();
  }
  CHECK(pulsars > 10);
}

TEST_CASE("an old checkpoint keeps its screening, and leads to the same result as a fresh start") {
  for (const char* name : {"sky-orbit", "isolated"}) {
    const std::string stem = fmt::format(SAMPLES "/samples/v1/{}", name);
    const WorkUnit unit = read_work_unit(stem + ".wu");
    const std::string expected = testing::crunched(unit).file;
    for (const char* ending : {".1.checkpoint", ".2.checkpoint"}) {
      const std::string file = read_file(stem + ending, kMaxContentBytes);
      Checkpoint progress = parse_checkpoint(file, unit);
      CHECK(progress.screen.trials_done > 0);
      CHECK(progress.follow.stages_done == 0);
      PlainScheduler scheduler;
      CHECK((compute_result(unit, *open_cpu_backend(1), scheduler, progress).file == expected));
      CHECK_THROWS_WITH_AS(parse_checkpoint(file, read_work_unit(SAMPLES "/samples/v1/noise.wu")),
                           doctest::Contains("another work unit"), InputError);
    }
  }
}

TEST_CASE("a checkpoint of format 2 keeps its screening, and leads to the release's pulsars") {
  for (const char* name : {"bank", "bright", "comb", "no-cascade", "noise", "orbit", "sky"}) {
    INFO(name);
    const std::string stem = fmt::format(SAMPLES "/samples/v2/{}", name);
    const WorkUnit unit = read_work_unit(stem + ".wu");
    Checkpoint progress =
        parse_checkpoint(read_file(stem + ".1.checkpoint", kMaxContentBytes), unit);
    CHECK(progress.screen.trials_done > 0);
    CHECK(progress.follow.stages_done == 0);
    PlainScheduler scheduler;
    const Result today = compute_result(unit, *open_cpu_backend(1), scheduler, progress);
    verify_result(today, unit);
    const Result pinned = read_result(stem + ".result");
    CHECK((UnitCodec::encode(today.listed) == UnitCodec::encode(pinned.listed)));
    CHECK(pulsars_in(today).size() == pulsars_in(pinned).size());
  }
}

TEST_CASE("an old result's cells are still scored again") {
  const WorkUnit unit = read_work_unit(SAMPLES "/samples/v1/noise.wu");
  Result forged = read_result(SAMPLES "/samples/v1/noise.result");
  ++forged.listed[4].cell.score.binned;
  CHECK_THROWS_WITH_AS(verify_result(forged, unit), doctest::Contains("5 has false"), InputError);
}

}  // namespace
}  // namespace spinseek
