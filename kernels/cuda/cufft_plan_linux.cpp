#include "kernels/cuda/cufft_plan.h"

#include <cufft.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "base/error.h"
#include "base/platform.h"
#include "kernels/gpu/shared_library.h"

namespace spinseek::cuda {
namespace {

const gpu::SharedLibrary& library() {
  static const std::string name = platform::library_file("cufft", CUFFT_VER_MAJOR);
  static const gpu::SharedLibrary loaded({name, SPINSEEK_CUDA_LIBRARIES "/" + name},
                                         "--fft library needs cuFFT");
  return loaded;
}

void check(cufftResult status, const char* call) {
  if (status == CUFFT_ALLOC_FAILED) throw DeviceUnavailable("{}: out of memory", call);
  if (status == CUFFT_EXEC_FAILED) throw DeviceLost("{}: its kernel failed", call);
  if (status != CUFFT_SUCCESS) throw MachineError("{}: error {}", call, static_cast<int>(status));
}

#define SS_CUFFT(function, ...) check(SS_SYMBOL(library(), function)(__VA_ARGS__), #function)

class Plan {
 public:
  Plan() { SS_CUFFT(cufftCreate, &handle_); }
  ~Plan() { destroy_(handle_); }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  cufftHandle handle() const { return handle_; }

 private:
  decltype(&cufftDestroy) destroy_ = SS_SYMBOL(library(), cufftDestroy);
  cufftHandle handle_ = 0;
};

// One plan for each power of two, so that any count is transformed with none to spare.
class Cufft : public gpu::LibraryFft {
 public:
  Cufft(gpu::Device& device, CUstream stream, u32 log2_cells, u32 most_transforms)
      : cells_(u64{1} << log2_cells), plans_(std::bit_width(most_transforms)) {
    std::size_t most_scratch = 1;
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      std::size_t scratch = 0;
      SS_CUFFT(cufftSetAutoAllocation, plans_[i].handle(), 0);
      SS_CUFFT(cufftMakePlan1d, plans_[i].handle(), static_cast<int>(cells_), CUFFT_C2R, 1 << i,
               &scratch);
      most_scratch = std::max(most_scratch, scratch);
    }
    scratch_ = device.allocate(most_scratch);
    for (const Plan& plan : plans_) {
      SS_CUFFT(cufftSetWorkArea, plan.handle(), scratch_.handle);
      SS_CUFFT(cufftSetStream, plan.handle(), stream);
    }
  }

  void run(const gpu::Buffer<float>& bins, const gpu::Buffer<float>& cells, u32 count) override {
    for (u32 done = 0; done < count; done += std::bit_floor(count - done)) {
      SS_CUFFT(cufftExecC2R, plans_.at(std::bit_width(count - done) - 1).handle(),
               static_cast<cufftComplex*>(bins.handle) + done * (cells_ / 2 + 1),
               static_cast<cufftReal*>(cells.handle) + done * cells_);
    }
  }

  u64 scratch_bytes() const override { return scratch_.bytes; }

 private:
  u64 cells_;
  gpu::Memory scratch_;
  std::vector<Plan> plans_;
};

}  // namespace

std::unique_ptr<gpu::LibraryFft> plan_cufft(gpu::Device& device, CUstream stream, u32 log2_cells,
                                            u32 most_transforms) {
  return std::make_unique<Cufft>(device, stream, log2_cells, most_transforms);
}

}  // namespace spinseek::cuda
