#include "tests/kernels/conformance.h"

#include <algorithm>
#include <cstdlib>
#include <random>

#include "app/screen/scheduler.h"
#include "app/screen/screening.h"
#include "app/synthetic/reference_task.h"
#include "base/error.h"
#include "kernels/cpu/cpu_backend.h"
#include "tests/support/same.h"
#include "tests/support/testing.h"
#include "tests/support/units.h"

namespace spinseek::testing {
namespace {

std::string final_list(Backend& backend, const Workload& workload, const Pairing& pairing,
                       PlainScheduler scheduler = {}) {
  ScreenProgress progress;
  screen_workload(workload, pairing, backend, scheduler, progress);
  return bytes_of(progress);
}

std::string cpu_list(const Workload& workload, const Pairing& pairing) {
  const std::unique_ptr<Backend> cpu = open_cpu_backend(0);
  cpu->load(workload, pairing);
  return final_list(*cpu, workload, pairing);
}

// The largest error among a first screen's survivors, as a share of their margin. From the lowest
// thresholds, those are cells of every height.
double worst_share_of_margin(Backend& backend, const Workload& workload, const Pairing& pairing) {
  ScreenJob job = whole_band(workload);
  job.precision = Precision::fastest;
  job.peak_limit = 16 * SS_LEVELS_PER_SIGMA;
  ScreenResult screened = run(backend, job);
  while (screened.peak > job.peak_limit) {
    job.peak_limit = screened.peak + 1;
    screened = run(backend, job);
  }
  REQUIRE(!screened.survivors.empty());

  const std::size_t stride = 1 + screened.survivors.size() * pairing.pairs() / 20000000;
  std::vector<Survivor> sample;
  RescoreJob exact{0, {}, 100};
  for (std::size_t i = 0; i < screened.survivors.size(); i += std::max<std::size_t>(stride, 9)) {
    sample.push_back(screened.survivors[i]);
    exact.cells.push_back(sample.back().address);
  }
  const std::vector<Score> scores = run(backend, exact).scores;
  double worst = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const double error = 2 * pairing.sigma(scores[i].binned) * SS_LEVELS_PER_SIGMA -
                         (static_cast<double>(sample[i].low) + sample[i].high);
    worst = std::max(worst, std::abs(error) / (sample[i].high - sample[i].low));
  }
  return worst;
}

bool takes(const Backend& backend, const DeviceChoice& path, const Workload& workload,
           const Pairing& pairing) {
  return path.variant.empty() ||
         std::ranges::count(backend.variants(workload, pairing), path.variant) != 0;
}

}  // namespace

std::string absence(const std::string& backend) {
  const DeviceList list = list_devices();
  const bool found =
      std::any_of(list.devices.begin(), list.devices.end(),
                  [&](const DeviceInfo& device) { return device.backend == backend; });
  return found ? "" : "there is no " + backend + " device";
}

DeviceChoice path_choice(const std::string& backend, const std::string& path) {
  DeviceChoice choice;
  choice.backend = backend;
  if (path == "library") {
    choice.fft = FftPath::library;
  } else {
    choice.variant = path;
  }
  return choice;
}

std::vector<Sketch> hard_sketches(u32 log2_cells) {
  const Sketch base{.log2_cells = log2_cells, .photons = 1501, .templates = 2, .f1_count = 3};
  std::vector<Sketch> sketches(7, base);
  sketches[1].pulsed = 0.9;
  sketches[1].partners = 60;
  sketches[1].weights = Weights::equal;
  sketches[2].weights = Weights::tiny;
  sketches[3].weights = Weights::one_giant;
  sketches[3].pulsed = 0.5;
  sketches[4].partners = 150;
  sketches[4].oversampling = 2;
  sketches[0].taps = sketches[3].taps = 2;
  sketches[5].photons = 23;
  sketches[5].partners = 3;
  sketches[6].partners = 40;
  sketches[6].burst = 8;
  return sketches;
}

Sketch random_sketch(u32 seed, u32 most_log2_cells) {
  std::mt19937 random(seed);
  const auto up_to = [&](u32 most) { return static_cast<u32>(random() % (most + 1)); };
  return {.log2_cells = kMinLog2Cells + up_to(most_log2_cells - kMinLog2Cells),
          .photons = 50 + up_to(2000),
          .partners = 2.0 + up_to(20),
          .pulsed = up_to(2) * 0.2,
          .oversampling = 1 + up_to(1),
          .taps = 1 + seed % 2,
          .templates = 1 + up_to(6),
          .f1_count = 1 + up_to(6),
          .log2_buckets = 8 + up_to(2),
          .seed = seed};
}

void check_paths(const std::vector<DeviceChoice>& paths, const std::vector<Sketch>& sketches) {
  std::vector<std::unique_ptr<Backend>> backends;
  backends.reserve(paths.size());
  for (const DeviceChoice& path : paths) backends.push_back(open_backend(path));
  std::vector<double> worst(paths.size());
  std::vector<bool> ran(paths.size());

  for (std::size_t s = 0; s < sketches.size(); ++s) {
    Workload workload = make_workload(sketches[s]);
    workload.bands[0].first_cell = 3;
    workload.bands[0].end_cell -= 38;
    const Pairing pairing(workload);
    const std::string expected = cpu_list(workload, pairing);
    for (std::size_t p = 0; p < paths.size(); ++p) {
      INFO("sketch ", s, " of 2^", workload.log2_cells, " cells, variant '", paths[p].variant, "'");
      if (!takes(*backends[p], paths[p], workload, pairing)) continue;
      backends[p]->load(workload, pairing);
      CHECK(backends[p]->variant() == paths[p].variant);
      ran[p] = true;
      const double share = worst_share_of_margin(*backends[p], workload, pairing);
      CHECK(share < 0.8);
      worst[p] = std::max(worst[p], share);
      PlainScheduler scheduler;
      scheduler.launch = s % 2 == 0 ? 64 : 0.3;
      CHECK((final_list(*backends[p], workload, pairing, scheduler) == expected));
    }
  }
  for (std::size_t p = 0; p < paths.size(); ++p) {
    CHECK_MESSAGE(ran[p], "no sketch suits the variant ", paths[p].variant);
    std::printf("%s: errors reach %.3f of the margin\n",
                paths[p].variant.empty() ? "library" : paths[p].variant.c_str(), worst[p]);
  }
}

void check_list(const DeviceChoice& choice, const Workload& workload) {
  const Pairing pairing(workload.photons, workload.window);
  const std::unique_ptr<Backend> backend = open_backend(choice);
  backend->load(workload, pairing);
  CHECK((final_list(*backend, workload, pairing) == cpu_list(workload, pairing)));
}

void check_cascades(const std::vector<DeviceChoice>& paths, u32 searches, double hertz_wide) {
  std::vector<WorkUnit> units;
  for (u32 seed = 0; seed < searches; ++seed) {
    CascadeScene scene(kShapes[seed % 4], std::array{0.0, 0.6, 1.0}[seed % 3], seed, hertz_wide);
    scene.depth.cascade = hertz_wide < 1 ? 2.8 : 4;
    units.push_back(lenient_unit(scene));
  }
  CascadeScene crowded(Shape::isolated, 0, searches, 0.5);
  crowded.depth.cascade = 0.01;
  units.push_back(lenient_unit(crowded));

  std::vector<std::string> expected;
  PlainScheduler scheduler;
  expected.reserve(units.size());
  for (const WorkUnit& unit : units) {
    expected.push_back(compute_result(unit, *open_cpu_backend(0), scheduler).file);
  }
  for (const DeviceChoice& path : paths) {
    const std::unique_ptr<Backend> backend = open_backend(path);
    unsigned ran = 0;
    for (std::size_t i = 0; i < units.size(); ++i) {
      INFO("search ", i, ", variant '", path.variant, "'");
      if (!takes(*backend, path, units[i].workload, Pairing(units[i].workload))) continue;
      scheduler.launch = i % 5 == 4 ? 0.3 : 64;
      CHECK((compute_result(units[i], *backend, scheduler).file == expected[i]));
      ++ran;
    }
    CHECK_MESSAGE(ran > 0, "no search suits the variant ", path.variant);
  }
}

void check_race(const std::string& backend_name) {
  const Workload whole = make_workload({.log2_cells = 16, .templates = 50000, .f1_count = 500});
  const Pairing pairing(whole);
  const ScratchFolder scratch;
  DeviceChoice choice = path_choice(backend_name, "");
  choice.cache_folder = scratch / "cache";
  const auto winners = [&] {
    const std::filesystem::directory_iterator files(choice.cache_folder);
    return std::count_if(begin(files), end(files), [](const auto& file) {
      return file.path().filename().string().starts_with("variant-");
    });
  };

  choice.memory_limit = 8 << 20;
  open_backend(choice)->load(whole, pairing);
  choice.memory_limit = 0;
  const std::unique_ptr<Backend> backend = open_backend(choice);
  backend->load(whole, pairing);
  CHECK(winners() == 1);

  // Of the same shape, and too short for a race of its own.
  const std::string winner = backend->variant();
  const Workload part = whole.shortened(1000);
  backend->load(part, pairing);
  CHECK(backend->variant() == winner);
}

void check_memory_limit(const std::string& backend_name) {
  const Workload workload = make_workload({.log2_cells = 18, .templates = 3, .f1_count = 7});
  const Pairing pairing(workload.photons, workload.window);
  DeviceChoice choice = path_choice(backend_name, "");
  choice.memory_limit = 5 << 20;
  std::unique_ptr<Backend> backend = open_backend(choice);
  backend->load(workload, pairing);
  CHECK(backend->memory_used() <= choice.memory_limit);
  CHECK((final_list(*backend, workload, pairing) == cpu_list(workload, pairing)));

  choice.memory_limit = 1 << 20;
  backend = open_backend(choice);
  CHECK_THROWS_AS(backend->load(workload, pairing), DeviceUnavailable);
}

}  // namespace spinseek::testing
