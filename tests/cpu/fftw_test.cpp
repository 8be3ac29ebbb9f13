// Every size of transform against FFTW in double precision.
#include "tests/support/testing.h"

#ifdef SPINSEEK_WITH_FFTW

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/backend/units.h"
#include "kernels/cpu/cpu_backend.h"
#include "tests/support/workloads.h"

namespace spinseek::testing {
namespace {

// The binned S of each cell of the first template's trial, in levels.
std::vector<double> spectrum(const Workload& workload, const Pairing& pairing, u32 f1_index) {
  const Band& band = workload.bands[0];
  const auto phases = [&](std::size_t j) {
    const Photon& photon = workload.photons[j];
    return photon_phases(emission_time(photon, band.templates[0]), photon.weight,
                         workload.grid(band), 0);
  };
  const u32 cells = workload.cells();
  std::vector<double> values(cells + 2);
  auto* bins = reinterpret_cast<fftw_complex*>(values.data());
  fftw_plan plan =
      fftw_plan_dft_c2r_1d(static_cast<int>(cells), bins, values.data(), FFTW_ESTIMATE);
  for (std::size_t j = 0; j < workload.photons.size(); ++j) {
    for (std::size_t k = j + 1; k <= j + pairing.partners(j); ++k) {
      const Pair pair = make_pair(
          phases(j), phases(k), untapered(phases(j).weight, phases(k).weight), workload.log2_cells);
      const double angle =
          2 * std::numbers::pi * signed_turns(pair.phase + f1_index * pair.f1_phase);
      const double half = pair.weight * pairing.sigma_per_weight() * SS_LEVELS_PER_SIGMA / 2;
      for (const int sign : {1, -1}) {
        const u32 bin = (sign * pair.bin) % cells;
        if (bin > cells / 2) continue;
        bins[bin][0] += half * std::cos(angle);
        bins[bin][1] += half * std::sin(sign * angle);
      }
    }
  }
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  values.resize(cells);
  return values;
}

void check_size(u32 log2_cells) {
  CAPTURE(log2_cells);
  const Workload workload = make_workload({.log2_cells = log2_cells,
                                           .photons = 999,
                                           .f1_count = 4,
                                           .log2_buckets = std::min(log2_cells, kMaxLog2Buckets),
                                           .seed = log2_cells});
  const Pairing pairing(workload.photons, workload.window);
  const std::vector<double> expected = spectrum(workload, pairing, 3);
  std::vector<u32> best;
  const std::ptrdiff_t bucket = std::ptrdiff_t{1} << workload.log2_bucket_cells;
  for (auto first = expected.begin(); first != expected.end(); first += bucket) {
    best.push_back(std::max_element(first, first + bucket) - expected.begin());
  }
  const auto [lowest, highest] = std::minmax_element(expected.begin(), expected.end());
  const double peak = std::max(-*lowest, *highest);

  with_each_instruction_set([&] {
    const auto backend = open_cpu_backend(1 + log2_cells % 3);
    backend->load(workload, pairing);
    ScreenJob job = whole_band(workload);
    job.batch = {0, 0, 1, 3, 1};
    const ScreenResult result = run(*backend, job);
    CHECK(std::abs(result.peak - peak) < 2);
    std::vector<u32> cells;
    for (const Survivor& survivor : result.survivors) {
      const double middle = (survivor.low + survivor.high) / 2.0;
      REQUIRE(std::abs(middle - expected.at(survivor.address.cell)) < 0.6);
      cells.push_back(survivor.address.cell);
    }
    std::sort(cells.begin(), cells.end());
    CHECK(std::includes(cells.begin(), cells.end(), best.begin(), best.end()));
    CHECK(cells.size() < best.size() * 11 / 10);
  });
}

TEST_CASE("each bucket's best cell and the peak are FFTW's, at every size") {
  for (u32 log2_cells = kMinLog2Cells; log2_cells <= kMaxLog2Cells; ++log2_cells) {
    check_size(log2_cells);
  }
}

}  // namespace
}  // namespace spinseek::testing

#else

TEST_CASE("the transforms match FFTW") { SKIP_UNLESS(false, "FFTW was not found"); }

#endif
