#include "kernels/cuda/cuda_device.h"

#include <array>
#include <map>

#include "base/error.h"
#include "kernels/cuda/cufft_plan.h"
#include "kernels/cuda/driver.h"
#include "kernels/cuda/kernel_table.h"

namespace spinseek::cuda {
namespace {

constexpr int kOldestCapability = 75;

// A card's primary context, which cuFFT uses too. It lasts as long as the process. The driver keeps
// a present one for each thread, so every entry selects its own.
class Context {
 public:
  explicit Context(CUdevice card) { SS_CUDA(cuDevicePrimaryCtxRetain, &context_, card); }

  void select() const { SS_CUDA(cuCtxSetCurrent, context_); }

  // Owns one of its objects. A failure to free that comes too late to matter.
  template <class T, class Free>
  std::shared_ptr<T> owned(T* object, Free free) const {
    return {object, [free, select = SS_CUDA_FUNCTION(cuCtxSetCurrent), context = context_](T* it) {
              if (it != nullptr && select(context) == CUDA_SUCCESS) free(it);
            }};
  }

 private:
  CUcontext context_ = nullptr;
};

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

struct Card {
  CUdevice device = 0;
  std::string name;
  int major = 0;
  int minor = 0;
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;

  bool recent_enough() const { return 10 * major + minor >= kOldestCapability; }

  // The driver does not say which cards of compute capability 7.5 have tensor cores. The GTX 16
  // series, the MX450 and MX550, and the T400 to T2000 have none.
  bool imitates_tensor_cores() const {
    return major == 7 && name.find("RTX") == std::string::npos && !name.ends_with(" T4");
  }
};

int driver_version() {
  int version = 0;
  SS_CUDA(cuDriverGetVersion, &version);
  return version;
}

int device_count() {
  // Code from any minor version of a toolkit runs on every driver for its major one.
  if (const int version = driver_version(); version / 1000 < CUDA_VERSION / 1000) {
    throw DeviceUnavailable("the NVIDIA driver is for CUDA {}.{}, and this build needs {}.0",
                            version / 1000, version % 1000 / 10, CUDA_VERSION / 1000);
  }
  int count = 0;
  try {
    SS_CUDA(cuInit, 0);
    SS_CUDA(cuDeviceGetCount, &count);
  } catch (const MachineError& error) {
    throw DeviceUnavailable("{}", error.what());
  }
  return count;
}

Card card_of(int number) {
  Card card;
  std::array<char, 256> name{};
  SS_CUDA(cuDeviceGet, &card.device, number);
  SS_CUDA(cuDeviceGetName, name.data(), int{name.size() - 1}, card.device);
  card.name = name.data();
  SS_CUDA(cuDeviceTotalMem, &card.memory_bytes, card.device);
  const auto ask = [&](int& value, CUdevice_attribute what) {
    SS_CUDA(cuDeviceGetAttribute, &value, what, card.device);
  };
  ask(card.major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  ask(card.minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  ask(card.multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  return card;
}

CUdeviceptr address_of(const gpu::Memory& memory) {
  return reinterpret_cast<CUdeviceptr>(memory.handle);
}

class CudaMarker : public gpu::Marker {
 public:
  CudaMarker(Context context, CUstream stream) : context_(context), stream_(stream) {
    CUevent event = nullptr;
    context_.select();
    SS_CUDA(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING);
    event_ = context_.owned(event, SS_CUDA_FUNCTION(cuEventDestroy));
  }

  void place() override {
    context_.select();
    SS_CUDA(cuEventRecord, event_.get(), stream_);
    reached();  // Windows holds launches back until someone asks
  }

  bool reached() override {
    context_.select();
    const CUresult status = SS_CUDA_FUNCTION(cuEventQuery)(event_.get());
    if (status == CUDA_ERROR_NOT_READY) return false;
    check(status, "cuEventQuery");
    return true;
  }

  void wait() override {
    context_.select();
    SS_CUDA(cuEventSynchronize, event_.get());
  }

 private:
  Context context_;
  CUstream stream_;
  Owned<CUevent> event_;
};

class CudaDevice : public gpu::Device {
 public:
  CudaDevice(int number, const Card& card) : context_(card.device) {
    traits_ = {.name = fmt::format("CUDA {}: {}", number, card.name),
               .identity = fmt::format("CUDA {} {}", driver_version(), card.name),
               .fft_library = "cuFFT",
               .group_size = SS_FULL_GROUP,
               .multiprocessors = static_cast<u32>(card.multiprocessors),
               .largest_buffer = card.memory_bytes,
               .memory_bytes = card.memory_bytes,
               .cheap_replays = true,
               .tensor_cores = true,
               .imitated_tensor_cores = card.imitates_tensor_cores(),
               .tensor_roundings = card.major == 7 ? 2U : 1U};
    select();
    load_kernels();
    CUstream stream = nullptr;
    SS_CUDA(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
    stream_ = context_.owned(stream, SS_CUDA_FUNCTION(cuStreamDestroy));
  }

  const gpu::Traits& traits() const override { return traits_; }

  gpu::Memory allocate(u64 bytes) override {
    if (bytes == 0) return {};  // which the driver would refuse
    CUdeviceptr address = 0;
    select();
    SS_CUDA(cuMemAlloc, &address, bytes);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the host never follows it
    void* handle = reinterpret_cast<void*>(address);
    const auto free = [address, call = SS_CUDA_FUNCTION(cuMemFree)](void*) { call(address); };
    return {context_.owned(handle, free), handle, bytes};
  }

  gpu::Memory allocate_host(u64 bytes) override {
    if (bytes == 0) return {};
    void* address = nullptr;
    select();
    SS_CUDA(cuMemAllocHost, &address, bytes);
    return {context_.owned(address, SS_CUDA_FUNCTION(cuMemFreeHost)), address, bytes};
  }

  std::unique_ptr<gpu::LibraryFft> plan_fft(u32 log2_cells, u32 most_transforms) override {
    select();
    return plan_cufft(*this, stream_.get(), log2_cells, most_transforms);
  }

  void write_bytes(const gpu::Memory& to, const void* from, u64 bytes) override {
    select();
    if (bytes > 0) SS_CUDA(cuMemcpyHtoDAsync, address_of(to), from, bytes, stream_.get());
  }

  void read_bytes(void* to, const gpu::Memory& from, u64 bytes) override {
    select();
    if (bytes > 0) SS_CUDA(cuMemcpyDtoHAsync, to, address_of(from), bytes, stream_.get());
  }

  void clear_bytes(const gpu::Memory& buffer, u64 bytes) override {
    select();
    if (bytes > 0) SS_CUDA(cuMemsetD8Async, address_of(buffer), 0, bytes, stream_.get());
  }

  void launch(gpu::Kernel kernel, u32 groups, std::span<const gpu::Argument> arguments) override {
    const auto number = static_cast<std::size_t>(kernel);
    const KernelEntry& entry = kKernels.at(number);
    std::array<void*, 16> values{};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      values.at(i) = const_cast<void*>(arguments[i].value);
    }
    select();
    const CUresult status =
        SS_CUDA_FUNCTION(cuLaunchKernel)(functions_[number], groups, 1, 1, entry.threads, 1, 1,
                                         entry.shared_bytes, stream_.get(), values.data(), nullptr);
    if (status != CUDA_SUCCESS) check(status, fmt::format("cuLaunchKernel({})", entry.name));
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
    SS_CUDA(cuGraphLaunch, recording.graph.get(), stream_.get());
  }

  void forget_replays() override { recordings_.clear(); }

  std::unique_ptr<gpu::Marker> make_marker() override {
    return std::make_unique<CudaMarker>(context_, stream_.get());
  }

 private:
  struct Recording {
    unsigned uses = 0;
    Owned<CUgraphExec> graph;
  };

  void select() const { context_.select(); }

  // All at once, or each would stall its first launch.
  void load_kernels() {
    CUmodule code = nullptr;
    SS_CUDA(cuModuleLoadData, &code, spinseek_cuda_code);
    module_ = context_.owned(code, SS_CUDA_FUNCTION(cuModuleUnload));
    for (std::size_t i = 0; i < kKernels.size(); ++i) {
      SS_CUDA(cuModuleGetFunction, &functions_[i], code, kKernels[i].name);
      SS_CUDA(cuFuncSetAttribute, functions_[i], CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
              static_cast<int>(kKernels[i].shared_bytes));
    }
  }

  Owned<CUgraphExec> record(const std::function<void()>& enqueue) {
    SS_CUDA(cuStreamBeginCapture, stream_.get(), CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
    std::exception_ptr failure;
    try {
      enqueue();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    CUgraph captured = nullptr;
    const CUresult status = SS_CUDA_FUNCTION(cuStreamEndCapture)(stream_.get(), &captured);
    const Owned<CUgraph> graph = context_.owned(captured, SS_CUDA_FUNCTION(cuGraphDestroy));
    if (failure) std::rethrow_exception(failure);
    check(status, "cuStreamEndCapture");
    CUgraphExec ready = nullptr;
    SS_CUDA(cuGraphInstantiateWithFlags, &ready, graph.get(), 0);
    return context_.owned(ready, SS_CUDA_FUNCTION(cuGraphExecDestroy));
  }

  Context context_;
  gpu::Traits traits_;
  Owned<CUmodule> module_;
  std::array<CUfunction, kKernels.size()> functions_{};
  Owned<CUstream> stream_;
  std::map<gpu::ReplayKey, Recording> recordings_;
};

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  const int count = device_count();
  for (int number = 0; number < count; ++number) {
    const Card card = card_of(number);
    if (card.recent_enough())
      devices.push_back({"cuda", number, card.name, card.memory_bytes, true});
  }
  if (devices.empty()) throw DeviceUnavailable("no card has compute capability 7.5 or more");
  return devices;
}

std::unique_ptr<gpu::Device> open_device(int number) {
  const int count = device_count();
  if (number < 0 || number >= count) {
    throw DeviceUnavailable("there is no CUDA device {}; this machine has {}", number, count);
  }
  const Card card = card_of(number);
  if (!card.recent_enough()) {
    throw DeviceUnavailable("{} has compute capability {}.{}; CUDA needs 7.5, so use OpenCL",
                            card.name, card.major, card.minor);
  }
  return std::make_unique<CudaDevice>(number, card);
}

}  // namespace spinseek::cuda
