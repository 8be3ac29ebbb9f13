#include "kernels/cuda/cufft_plan.h"
#include "kernels/gpu/shared_library.h"

namespace spinseek::cuda {

std::unique_ptr<gpu::LibraryFft> plan_cufft(gpu::Device& /*device*/, CUstream /*stream*/,
                                            u32 /*log2_cells*/, u32 /*most_transforms*/) {
  throw gpu::MissingLibrary("--fft library needs cuFFT, which is used only on Linux");
}

}  // namespace spinseek::cuda
