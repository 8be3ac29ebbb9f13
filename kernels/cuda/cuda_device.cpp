#include "kernels/cuda/cuda_device.h"

#include <array>
#include <map>

#include "kernels/cuda/check.h"
#include "kernels/cuda/cufft_plan.h"
#include "kernels/cuda/kernel_table.h"

namespace spinseek::cuda {
namespace {

constexpr int kOldestCapability = 75;

// Owns a handle of the runtime. A failure to free it comes too late to matter.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

int device_count() {
  int version = 0;
  SS_CUDA(cudaDriverGetVersion, &version);
  if (version == 0) throw DeviceUnavailable("no NVIDIA driver is installed");
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw DeviceUnavailable("cudaGetDeviceCount: {}", cudaGetErrorString(status));
  }
  return count;
}

cudaDeviceProp properties(int number) {
  cudaDeviceProp card{};
  SS_CUDA(cudaGetDeviceProperties, &card, number);
  return card;
}

bool recent_enough(const cudaDeviceProp& card) {
  return 10 * card.major + card.minor >= kOldestCapability;
}

// The runtime keeps a present device for each thread, so every entry selects its own.
class CudaMarker : public gpu::Marker {
 public:
  CudaMarker(int number, cudaStream_t stream) : number_(number), stream_(stream) {
    cudaEvent_t event = nullptr;
    SS_CUDA(cudaSetDevice, number_);
    SS_CUDA(cudaEventCreateWithFlags, &event, cudaEventDisableTiming);
    event_.reset(event);
  }

  void place() override {
    SS_CUDA(cudaSetDevice, number_);
    SS_CUDA(cudaEventRecord, event_.get(), stream_);
    reached();  // Windows holds launches back until someone asks
  }

  bool reached() override {
    const cudaError_t status = cudaEventQuery(event_.get());
    if (status == cudaErrorNotReady) return false;
    check(status, "cudaEventQuery");
    return true;
  }

  void wait() override { SS_CUDA(cudaEventSynchronize, event_.get()); }

 private:
  int number_;
  cudaStream_t stream_;
  Owned<cudaEvent_t> event_{nullptr, cudaEventDestroy};
};

class CudaDevice : public gpu::Device {
 public:
  CudaDevice(int number, const cudaDeviceProp& card) : number_(number) {
    int driver = 0;
    SS_CUDA(cudaDriverGetVersion, &driver);
    traits_ = {.name = fmt::format("CUDA {}: {}", number, card.name),
               .identity = fmt::format("CUDA {} {}", driver, card.name),
               .fft_library = "cuFFT",
               .group_size = SS_FULL_GROUP,
               .multiprocessors = static_cast<u32>(card.multiProcessorCount),
               .largest_buffer = card.totalGlobalMem,
               .memory_bytes = card.totalGlobalMem,
               .cheap_replays = true,
               .tensor_cores = true};
    select();
    cudaStream_t stream = nullptr;
    SS_CUDA(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
    stream_.reset(stream);
    // This also loads each kernel, which would otherwise stall its first launch.
    for (const KernelEntry& kernel : std::span(kernel_table(), kKernelCount)) {
      SS_CUDA(cudaFuncSetAttribute, kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
              static_cast<int>(kernel.shared_bytes));
    }
  }

  const gpu::Traits& traits() const override { return traits_; }

  gpu::Memory allocate(u64 bytes) override {
    void* address = nullptr;
    select();
    SS_CUDA(cudaMalloc, &address, bytes);
    return {std::shared_ptr<void>(address, cudaFree), address, bytes};
  }

  gpu::Memory allocate_host(u64 bytes) override {
    void* address = nullptr;
    select();
    SS_CUDA(cudaMallocHost, &address, bytes);
    return {std::shared_ptr<void>(address, cudaFreeHost), address, bytes};
  }

  std::unique_ptr<gpu::LibraryFft> plan_fft(u32 log2_cells, u32 most_transforms) override {
    select();
    return plan_cufft(*this, stream_.get(), log2_cells, most_transforms);
  }

  void write_bytes(const gpu::Memory& to, const void* from, u64 bytes) override {
    select();
    SS_CUDA(cudaMemcpyAsync, to.handle, from, bytes, cudaMemcpyHostToDevice, stream_.get());
  }

  void read_bytes(void* to, const gpu::Memory& from, u64 bytes) override {
    select();
    SS_CUDA(cudaMemcpyAsync, to, from.handle, bytes, cudaMemcpyDeviceToHost, stream_.get());
  }

  void clear_bytes(const gpu::Memory& buffer, u64 bytes) override {
    select();
    SS_CUDA(cudaMemsetAsync, buffer.handle, 0, bytes, stream_.get());
  }

  void launch(gpu::Kernel kernel, u32 groups, std::span<const gpu::Argument> arguments) override {
    const KernelEntry& entry = kernel_table()[static_cast<int>(kernel)];
    std::array<void*, 16> values{};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      values.at(i) = const_cast<void*>(arguments[i].value);
    }
    select();
    const cudaError_t status = cudaLaunchKernel(entry.function, groups, entry.threads,
                                                values.data(), entry.shared_bytes, stream_.get());
    if (status != cudaSuccess) check(status, fmt::format("cudaLaunchKernel({})", entry.name));
  }

  // A graph costs as much to build as its launches do several times over, so only a key that keeps
  // coming gets one.
  void replay(const gpu::ReplayKey& key, const std::function<void()>& enqueue) override {
    constexpr unsigned kUsesBeforeGraph = 2;
    constexpr std::size_t kMostKeys = 256;
    if (recordings_.size() >= kMostKeys && !recordings_.contains(key)) recordings_.clear();
    Recording& recording = recordings_[key];
    if (++recording.uses <= kUsesBeforeGraph && !recording.graph) {
      enqueue();
      return;
    }
    select();
    if (!recording.graph) recording.graph = record(enqueue);
    SS_CUDA(cudaGraphLaunch, recording.graph.get(), stream_.get());
  }

  void forget_replays() override { recordings_.clear(); }

  std::unique_ptr<gpu::Marker> make_marker() override {
    return std::make_unique<CudaMarker>(number_, stream_.get());
  }

 private:
  struct Recording {
    unsigned uses = 0;
    Owned<cudaGraphExec_t> graph{nullptr, cudaGraphExecDestroy};
  };

  void select() const { SS_CUDA(cudaSetDevice, number_); }

  Owned<cudaGraphExec_t> record(const std::function<void()>& enqueue) {
    SS_CUDA(cudaStreamBeginCapture, stream_.get(), cudaStreamCaptureModeThreadLocal);
    std::exception_ptr failure;
    try {
      enqueue();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    cudaGraph_t captured = nullptr;
    const cudaError_t status = cudaStreamEndCapture(stream_.get(), &captured);
    const Owned<cudaGraph_t> graph(captured, cudaGraphDestroy);
    if (failure) std::rethrow_exception(failure);
    check(status, "cudaStreamEndCapture");
    cudaGraphExec_t ready = nullptr;
    SS_CUDA(cudaGraphInstantiateWithFlags, &ready, graph.get(), 0);
    return {ready, cudaGraphExecDestroy};
  }

  int number_;
  gpu::Traits traits_;
  Owned<cudaStream_t> stream_{nullptr, cudaStreamDestroy};
  std::map<gpu::ReplayKey, Recording> recordings_;
};

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  const int count = device_count();
  for (int number = 0; number < count; ++number) {
    const cudaDeviceProp card = properties(number);
    if (recent_enough(card))
      devices.push_back({"cuda", number, card.name, card.totalGlobalMem, true});
  }
  if (devices.empty()) throw DeviceUnavailable("no card has compute capability 7.5 or more");
  return devices;
}

std::unique_ptr<gpu::Device> open_device(int number) {
  const int count = device_count();
  if (number < 0 || number >= count) {
    throw DeviceUnavailable("there is no CUDA device {}; this machine has {}", number, count);
  }
  const cudaDeviceProp card = properties(number);
  if (!recent_enough(card)) {
    throw DeviceUnavailable("{} has compute capability {}.{}; CUDA needs 7.5, so use OpenCL",
                            card.name, card.major, card.minor);
  }
  return std::make_unique<CudaDevice>(number, card);
}

}  // namespace spinseek::cuda
