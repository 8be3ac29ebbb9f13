// Times the CPU back end beside the library recipe on FFTW, on one thread and on several.
#include <fftw3.h>
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <thread>

#include "app/screen/screening.h"
#include "app/synthetic/reference_task.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/platform.h"
#include "kernels/backend/units.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/cpu/thread_pool.h"

namespace spinseek {
namespace {

struct Options {
  ReferenceShape shape{.templates = 16};
  unsigned threads = std::max(1U, std::thread::hardware_concurrency());
  u32 recipe_trials = 16;
  std::string wisdom;
};

// Both are in milliseconds for each trial.
struct Timing {
  double wall = 0;
  double cpu = 0;
};

template <class Work>
Timing time_trials(u64 trials, const Work& work) {
  const Seconds start = system_clock().now();
  const double cpu_start = platform::process_cpu_seconds();
  work();
  const Seconds wall = system_clock().now() - start;
  const double scale = 1e3 / static_cast<double>(trials);
  return {wall * scale, (platform::process_cpu_seconds() - cpu_start) * scale};
}

// A trial clears the lags, adds the pairs, makes one complex-to-real transform and scans it. Each
// thread takes whole trials, which is faster than sharing one. Building the pairs is not timed.
class Recipe {
 public:
  Recipe(const Workload& workload, const Pairing& pairing, unsigned threads)
      : cells_(workload.cells()), half_sigma_(static_cast<float>(pairing.sigma_per_weight() / 2)) {
    const Band& band = workload.bands[0];
    std::vector<PhotonPhases> photons;
    photons.reserve(workload.photons.size());
    for (const Photon& photon : workload.photons) {
      photons.push_back(photon_phases(emission_time(photon, band.templates[0]), photon.weight,
                                      workload.grid(band), 0));
    }
    for (std::size_t j = 0; j < photons.size(); ++j) {
      for (std::size_t k = j + 1; k <= j + pairing.partners(j); ++k) {
        pairs_.push_back(make_pair(photons[j], photons[k],
                                   untapered(photons[j].weight, photons[k].weight),
                                   workload.log2_cells));
      }
    }
    for (unsigned i = 0; i < 2 * threads; ++i) {
      arrays_.emplace_back(fftwf_alloc_real(cells_ + 2), fftwf_free);
      if (!arrays_.back()) throw std::bad_alloc();
      std::fill_n(arrays_.back().get(), cells_ + 2, 0.0F);
    }
    plan_.reset(
        fftwf_plan_dft_c2r_1d(static_cast<int>(cells_), lags(0), spectrum(0), FFTW_MEASURE));
  }

  // Returns the trial's largest S.
  float run(unsigned thread, u32 f1_index) {
    fftwf_complex* bins = lags(thread);
    std::fill_n(&bins[0][0], cells_ + 2, 0.0F);
    for (const Pair& pair : pairs_) {
      const bool mirrored = pair.bin > cells_ / 2;
      const u32 bin = mirrored ? cells_ - pair.bin : pair.bin;
      const auto angle = static_cast<float>(2 * std::numbers::pi *
                                            signed_turns(pair.phase + f1_index * pair.f1_phase));
      const float weight = half_sigma_ * static_cast<float>(pair.weight);
      bins[bin][0] += weight * std::cos(angle);
      bins[bin][1] += (mirrored ? -weight : weight) * std::sin(angle);
    }
    bins[0][0] *= 2;
    bins[cells_ / 2][0] *= 2;
    fftwf_execute_dft_c2r(plan_.get(), bins, spectrum(thread));
    return largest(spectrum(thread));
  }

 private:
  fftwf_complex* lags(unsigned thread) {
    return reinterpret_cast<fftwf_complex*>(arrays_[2 * thread].get());
  }
  float* spectrum(unsigned thread) { return arrays_[2 * thread + 1].get(); }

  // The compiler vectorises this form of the loop.
  float largest(const float* values) const {
    std::array<float, 16> best{};
    for (std::size_t i = 0; i < cells_; i += best.size()) {
      for (std::size_t j = 0; j < best.size(); ++j) best[j] = std::max(best[j], values[i + j]);
    }
    return *std::max_element(best.begin(), best.end());
  }

  u32 cells_;
  float half_sigma_;
  std::vector<Pair> pairs_;
  std::vector<std::unique_ptr<float, void (*)(void*)>> arrays_;
  std::unique_ptr<fftwf_plan_s, void (*)(fftwf_plan)> plan_{nullptr, fftwf_destroy_plan};
};

// Gives each thread jobs of about a fifth of a second, as a real task does.
class PlainScheduler final : public Scheduler {
 public:
  explicit PlainScheduler(double trials) : trials_(trials) {}

  void submit(Backend& backend, Job job, JobKind, double) override {
    backend.submit(std::move(job));
  }
  JobResult collect(Backend& backend) override {
    backend.wait();
    return backend.take();
  }
  double job_size(JobKind kind) const override {
    return kind == JobKind::transform ? trials_ : kMaxRescored;
  }
  double launch_size(JobKind kind) const override { return job_size(kind); }
  unsigned queue_depth() const override { return 1; }
  void reached(double) override {}

 private:
  double trials_;
};

// Times the whole task: pairs, transforms and rescoring.
Timing time_fused(const Workload& workload, const Pairing& pairing, unsigned threads) {
  const auto backend = open_cpu_backend(threads);
  PlainScheduler scheduler(0x1p27 * threads / (workload.cells() + 2.0 * pairing.pairs()));
  ScreenProgress progress;
  return time_trials(workload.trials(), [&] {
    backend->load(workload, pairing);
    screen_workload(workload, pairing, *backend, scheduler, progress);
  });
}

// Both paths must do the same sum, or the ratio means nothing.
void check_agreement(const Workload& workload, const Pairing& pairing, Recipe& recipe) {
  ScreenJob job{{0, 0, 1, 0, 1}, 0, workload.cells(), std::vector<Level>(workload.buckets())};
  job.peak_limit = SS_HIGHEST_LEVEL;
  const auto backend = open_cpu_backend(1);
  backend->load(workload, pairing);
  backend->submit(job);
  backend->wait();
  const auto levels = std::get<ScreenResult>(backend->take()).thresholds;
  const double fused = 1.0 * *std::max_element(levels.begin(), levels.end()) / SS_LEVELS_PER_SIGMA;
  const double library = recipe.run(0, 0);
  if (std::abs(fused - library) > 0.01 + 1e-4 * pairing.largest_sigma()) {
    throw MachineError("the first trial peaks at {} when fused, but at {} on FFTW", fused, library);
  }
}

void compare(const Options& options) {
  const Workload workload = reference_workload(options.shape);
  check_limits(workload);
  const Pairing pairing(workload.photons, workload.window);
  fmt::print("{}\n2^{} cells, {} pairs, {} trials\n",
             open_cpu_backend(options.threads)->description(), workload.log2_cells, pairing.pairs(),
             workload.trials());

  if (!options.wisdom.empty()) fftwf_import_wisdom_from_filename(options.wisdom.c_str());
  Recipe recipe(workload, pairing, options.threads);
  if (!options.wisdom.empty() && fftwf_export_wisdom_to_filename(options.wisdom.c_str()) == 0) {
    throw InputError("{}: cannot write the file", options.wisdom);
  }
  check_agreement(workload, pairing, recipe);

  fmt::print("threads  clock  FFTW ms/trial  fused ms/trial   ratio\n");
  cpu::ThreadPool pool(options.threads);
  const auto measure = [&](unsigned threads) {
    const u64 trials = u64{options.recipe_trials} * threads;
    const Timing library = time_trials(trials, [&] {
      pool.run(threads, trials, [&](unsigned thread, u64 i) { recipe.run(thread, i); });
    });
    const Timing fused = time_fused(workload, pairing, threads);
    const auto row = [&](const char* clock, double slow, double fast) {
      fmt::print("{:7}  {:5}  {:13.3f}  {:14.3f}  {:6.2f}\n", threads, clock, slow, fast,
                 slow / fast);
    };
    row("wall", library.wall, fused.wall);
    row("CPU", library.cpu, fused.cpu);
    return fused.wall;
  };
  const double alone = measure(1);
  if (options.threads > 1) {
    fmt::print("On {} threads the fused path is {:.2f} times as fast as on one.\n", options.threads,
               alone / measure(options.threads));
  }
}

}  // namespace
}  // namespace spinseek

int main(int argc, char** argv) try {
  spinseek::Options options;
  CLI::App app("Times the CPU back end beside the FFTW recipe, on part of the reference task.");
  app.option_defaults()->always_capture_default();
  app.add_option("--log2-cells", options.shape.log2_cells, "The transform's size")
      ->check(CLI::Range(spinseek::kMinLog2Cells, spinseek::kMaxLog2Cells));
  const auto count = [&](const char* flag, auto& value, const char* help) {
    app.add_option(flag, value, help)->check(CLI::Range(1, 1 << 20));
  };
  count("--photons", options.shape.photons, "The number of photons");
  count("--f1-count", options.shape.f1_count, "Steps of spin-down");
  count("--templates", options.shape.templates, "Orbits for the fused path");
  count("--recipe-trials", options.recipe_trials, "Trials of the recipe for each thread");
  count("--threads", options.threads, "Threads for the second run");
  app.add_option("--wisdom", options.wisdom, "A file that keeps FFTW's plan, which takes minutes");
  CLI11_PARSE(app, argc, argv);
  spinseek::compare(options);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "cpu_baseline: %s\n", error.what());
  return 2;
}
