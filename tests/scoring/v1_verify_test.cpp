#include "app/scoring/v1/verify.h"

#include <map>

#include "app/scoring/open.h"
#include "app/scoring/v1/crunch.h"
#include "app/screen/container.h"
#include "app/synthetic/verify_device.h"
#include "base/error.h"
#include "base/files.h"
#include "kernels/backend/canonical.h"
#include "kernels/cpu/cpu_backend.h"
#include "tests/scoring/v1_units.h"
#include "tests/support/testing.h"

namespace spinseek::v1 {
namespace {

spinseek::Result shared(const Result& result) { return parse_result(format_result(result)); }

TEST_CASE("an honest result passes, and each kind of invention is named") {
  const WorkUnit unit = own_unit(synthetic_unit({}).unit);
  const Result honest = honest_result(unit);
  verify_result(honest, unit);
  const auto refused = [&](const char* cause, const std::function<void(Result&)>& forge) {
    Result forged = honest;
    forge(forged);
    CHECK_THROWS_WITH_AS(verify_result(forged, unit), doctest::Contains(cause), InputError);
  };
  refused("another work unit", [](Result& r) { ++r.unit_id; });
  refused("which search", [](Result& r) { r.search.ra_degrees += 1; });
  refused("asks for 32", [](Result& r) { r.peaks.pop_back(); });
  refused("candidate 5 has false", [](Result& r) { ++r.peaks[4].cell.score.binned; });
  refused("candidate 1 has false", [](Result& r) { r.peaks[0].cell.address.cell ^= 1; });
  refused("not a cell", [](Result& r) { r.peaks[9].cell.band = 1; });
  refused("shares a bucket", [](Result& r) { r.peaks[1] = r.peaks[0]; });
  refused("misstates", [](Result& r) { r.peaks[0].s += 1; });
  refused("misstates", [](Result& r) { ++r.peaks[0].frequency; });
  refused("misstates", [](Result& r) { ++r.peaks[0].where.a1; });
}

TEST_CASE("a solution's H is scored again") {
  WorkUnit unit = own_unit(synthetic_unit({}).unit);
  unit.followed = 2;
  Result result = honest_result(unit);
  verify_result(result, unit);
  result.solutions.at(0).score += 1;
  CHECK_THROWS_WITH_AS(verify_result(result, unit), doctest::Contains("solutions"), InputError);
}

TEST_CASE("no solution can be deleted from a pinned result, or stand in for another") {
  std::size_t most = 0;
  for (const char* name : {"noise", "isolated", "bright-tracks"}) {
    const std::string path = fmt::format(SAMPLES "/../samples/v1/{}", name);
    const WorkUnit unit = decode_work_unit(
        unseal(FileKind::work_unit, kFormat, read_file(path + ".wu", 1 << 20)).contents);
    const Result honest = decode_result(
        unseal(FileKind::result, kFormat, read_file(path + ".result", 1 << 20)).contents);
    most = std::max(most, honest.solutions.size());
    for (const std::size_t place : {std::size_t{0}, honest.solutions.size() - 1}) {
      INFO(path, ", solution ", place);
      Result forged = honest;
      forged.solutions.erase(forged.solutions.begin() + static_cast<std::ptrdiff_t>(place));
      CHECK_THROWS_WITH_AS(verify_result(forged, unit), doctest::Contains("solutions"), InputError);
      forged.solutions.push_back(forged.solutions.back());
      CHECK_THROWS_WITH_AS(verify_result(forged, unit), doctest::Contains("solutions"), InputError);
    }
  }
  CHECK(most > 3);
}

TEST_CASE("selftest's first known answer is what scoring every cell gives") {
  const KnownAnswer& known = known_answers().front();
  const SyntheticUnit made = synthetic_unit(known.shape);
  const Workload& workload = made.unit.workload;
  const Pairing pairing(workload.photons, workload.window);
  const Band& band = workload.bands.front();
  std::map<u32, ListedCell> best;  // by bucket
  for (u32 trial = 0; trial < band.trials(); ++trial) {
    for (u32 cell = band.first_cell; cell < band.end_cell; ++cell) {
      const CellAddress address{trial / band.f1_count, trial % band.f1_count, cell};
      const ListedCell scored{0, address, canonical_score(workload, pairing, band, address)};
      ListedCell& held = best.try_emplace(cell >> workload.log2_bucket_cells, scored).first->second;
      if (scored.score.binned > held.score.binned) held = scored;
    }
  }
  Result result = honest_result(own_unit(made.unit));
  result.peaks.clear();
  for (const auto& entry : best) {
    result.peaks.push_back(describe_cell(workload, pairing, entry.second));
  }
  std::ranges::sort(result.peaks, std::greater(), &Peak::binned_s);
  result.peaks.resize(workload.list_length);
  std::ranges::sort(result.peaks, std::greater(), &Peak::s);
  CHECK(list_fingerprint(shared(result)) == known.list_fingerprint);
}

TEST_CASE("a known answer exposes a device that misses a cell, though all that it lists is true") {
  const KnownAnswer& known = known_answers().front();
  const SyntheticUnit made = synthetic_unit(known.shape);
  Result result = honest_result(own_unit(made.unit));
  verify_known_answer(known, made, shared(result));

  const Workload& workload = made.unit.workload;
  const Pairing pairing(workload.photons, workload.window);
  ListedCell worse = result.peaks.back().cell;
  worse.address.cell ^= 1;
  worse.score = canonical_score(workload, pairing, workload.bands[0], worse.address);
  result.peaks.back() = describe_cell(workload, pairing, worse);
  verify_result(result, own_unit(made.unit));
  CHECK_THROWS_AS(verify_known_answer(known, made, shared(result)), InputError);
}

}  // namespace
}  // namespace spinseek::v1
