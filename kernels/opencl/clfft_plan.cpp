#include "kernels/opencl/clfft_plan.h"

#include "base/error.h"
#include "base/platform.h"

#ifdef SPINSEEK_WITH_CLFFT
#include <clFFT.h>

namespace spinseek::opencl {
namespace {

constexpr u32 kMostLog2Cells = 24;
constexpr u32 kLeastGroupSize = 64;  // below it, clFFT aborts the process

const gpu::SharedLibrary& library() {
  static const gpu::SharedLibrary loaded({platform::library_file("clFFT", 2)},
                                         "--fft library needs clFFT");
  return loaded;
}

#define SS_CLFFT(function, ...) check(SS_SYMBOL(library(), function)(__VA_ARGS__), #function)

// clFFT complains at exit unless it is torn down.
class Setup {
 public:
  Setup() {
    const clfftSetupData version{clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
    SS_CLFFT(clfftSetup, &version);
  }
  ~Setup() { tear_down_(); }
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;

  // The one that all plans share. It goes with the last of them.
  static std::shared_ptr<Setup> shared() {
    static std::weak_ptr<Setup> living;
    std::shared_ptr<Setup> setup = living.lock();
    if (!setup) living = setup = std::make_shared<Setup>();
    return setup;
  }

 private:
  decltype(&clfftTeardown) tear_down_ = SS_SYMBOL(library(), clfftTeardown);
};

class Plan {
 public:
  Plan(cl_context context, std::size_t cells) {
    SS_CLFFT(clfftCreateDefaultPlan, &handle_, context, CLFFT_1D, &cells);
  }
  ~Plan() { destroy_(&handle_); }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  clfftPlanHandle handle() const { return handle_; }

 private:
  std::shared_ptr<Setup> setup_ = Setup::shared();
  decltype(&clfftDestroyPlan) destroy_ = SS_SYMBOL(library(), clfftDestroyPlan);
  clfftPlanHandle handle_ = 0;
};

// A plan takes seconds to compile, so there is one, and it always transforms its whole batch.
class Clfft : public gpu::LibraryFft {
 public:
  Clfft(gpu::Device& device, cl_context context, cl_command_queue queue, std::size_t cells,
        u32 transforms)
      : queue_(queue), plan_(context, cells) {
    const clfftPlanHandle plan = plan_.handle();
    SS_CLFFT(clfftSetPlanPrecision, plan, CLFFT_SINGLE);
    SS_CLFFT(clfftSetLayout, plan, CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL);
    SS_CLFFT(clfftSetResultLocation, plan, CLFFT_OUTOFPLACE);
    SS_CLFFT(clfftSetPlanScale, plan, CLFFT_BACKWARD, 1.0F);
    SS_CLFFT(clfftSetPlanBatchSize, plan, transforms);
    SS_CLFFT(clfftSetPlanDistance, plan, cells / 2 + 1, cells);
    SS_CLFFT(clfftBakePlan, plan, 1, &queue_, nullptr, nullptr);
    std::size_t scratch = 0;
    SS_CLFFT(clfftGetTmpBufSize, plan, &scratch);
    if (scratch > 0) scratch_ = device.allocate(scratch);
  }

  void run(const gpu::Buffer<float>& bins, const gpu::Buffer<float>& cells,
           u32 /*count*/) override {
    auto* from = static_cast<cl_mem>(bins.handle);
    auto* to = static_cast<cl_mem>(cells.handle);
    const cl_int status = SS_SYMBOL(library(), clfftEnqueueTransform)(
        plan_.handle(), CLFFT_BACKWARD, 1, &queue_, 0, nullptr, nullptr, &from, &to,
        static_cast<cl_mem>(scratch_.handle));
    check_queue(status, "clfftEnqueueTransform");
  }

  u64 scratch_bytes() const override { return scratch_.bytes; }

 private:
  cl_command_queue queue_;
  gpu::Memory scratch_;
  Plan plan_;
};

}  // namespace

std::unique_ptr<gpu::LibraryFft> plan_clfft(gpu::Device& device, cl_context context,
                                            cl_command_queue queue, u32 log2_cells,
                                            u32 most_transforms) {
  if (log2_cells > kMostLog2Cells) {
    throw InputError(
        "--fft library: clFFT transforms at most 2^{} points, and this unit has 2^{}; "
        "--fft fused gives the same result",
        kMostLog2Cells, log2_cells);
  }
  if (device.traits().group_size < kLeastGroupSize) {
    throw InputError("--fft library: clFFT needs work-groups of {} threads; use --fft fused",
                     kLeastGroupSize);
  }
  return std::make_unique<Clfft>(device, context, queue, std::size_t{1} << log2_cells,
                                 most_transforms);
}

}  // namespace spinseek::opencl

#else

std::unique_ptr<spinseek::gpu::LibraryFft> spinseek::opencl::plan_clfft(gpu::Device&, cl_context,
                                                                        cl_command_queue, u32,
                                                                        u32) {
  throw gpu::MissingLibrary("--fft library needs clFFT, and this spinseek was built without it");
}

#endif
