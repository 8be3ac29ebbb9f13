// The rest of NVIDIA's driver, which runs our kernels on the emulator, and may lose its context.
// Every call has ended when it returns.
#include <algorithm>
#include <cstring>
#include <map>
#include <string_view>
#include <utility>

#include "kernels/cuda/kernel_table.h"
#include "tests/emulated/emulated_device.h"
#include "tests/kernels/fake_driver/context_loss.h"

namespace {

using namespace spinseek;
using Graph = std::vector<std::function<void()>>;

constexpr int kLaunchTimedOut = 702;

fake_driver::ContextLoss loss(kLaunchTimedOut);
const std::unique_ptr<gpu::Device> device = emulated::make_device({8});
std::map<void*, gpu::Memory> allocated;
Graph* captured = nullptr;

int queue(std::function<void()> work) {
  if (loss.call() != 0) return loss.status();
  if (captured != nullptr) {
    captured->push_back(std::move(work));
  } else {
    work();
  }
  return 0;
}

int allocate(void** address, std::size_t bytes) {
  loss.start();
  if (loss.call() != 0) return loss.status();
  const gpu::Memory memory = device->allocate(bytes);
  allocated[*address = memory.handle] = memory;
  return 0;
}

// Our code never follows these handles.
int make_handle(void** handle) {
  *handle = &loss;
  return loss.call();
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

int cuGetErrorString(int /*status*/, const char** /*text*/) { return 1; }

int cuDevicePrimaryCtxRetain(void** context, int /*card*/) { return make_handle(context); }
int cuCtxSetCurrent(void* /*context*/) { return 0; }
int cuStreamCreate(void** stream, unsigned /*flags*/) { return make_handle(stream); }
int cuStreamDestroy_v2(void* /*stream*/) { return loss.status(); }

int cuModuleLoadData(void** module, const void* /*code*/) { return make_handle(module); }
int cuModuleUnload(void* /*module*/) { return loss.status(); }
int cuFuncSetAttribute(void* /*function*/, int /*what*/, int /*value*/) { return loss.call(); }

int cuModuleGetFunction(const cuda::KernelEntry** function, void* /*module*/, const char* name) {
  *function = std::ranges::find(cuda::kKernels, std::string_view(name), &cuda::KernelEntry::name);
  return loss.call();
}

int cuEventCreate(void** event, unsigned /*flags*/) { return make_handle(event); }
int cuEventDestroy_v2(void* /*event*/) { return loss.status(); }
int cuEventRecord(void* /*event*/, void* /*stream*/) { return loss.call(); }
int cuEventQuery(void* /*event*/) { return loss.call(); }
int cuEventSynchronize(void* /*event*/) { return loss.call(); }

int cuMemAlloc_v2(void** address, std::size_t bytes) { return allocate(address, bytes); }
int cuMemAllocHost_v2(void** address, std::size_t bytes) { return allocate(address, bytes); }

int cuMemFreeHost(void* address) {
  allocated.erase(address);
  return loss.status();
}

int cuMemFree_v2(void* address) { return cuMemFreeHost(address); }

int cuMemcpyHtoDAsync_v2(void* to, const void* from, std::size_t bytes, void* /*stream*/) {
  return queue([=] { std::memcpy(to, from, bytes); });
}

int cuMemcpyDtoHAsync_v2(void* to, const void* from, std::size_t bytes, void* /*stream*/) {
  return queue([=] { std::memcpy(to, from, bytes); });
}

int cuMemsetD8Async(void* to, unsigned char value, std::size_t bytes, void* /*stream*/) {
  return queue([=] { std::memset(to, value, bytes); });
}

int cuLaunchKernel(const cuda::KernelEntry* function, unsigned blocks, unsigned, unsigned, unsigned,
                   unsigned, unsigned, unsigned, void* /*stream*/, void** values, void**) {
  const auto kernel = static_cast<gpu::Kernel>(function - cuda::kKernels.data());
  std::vector<std::string> copies;
  for (const std::size_t bytes : emulated::argument_sizes(kernel)) {
    copies.emplace_back(static_cast<const char*>(*values++), bytes);
  }
  return queue([=] {
    std::vector<gpu::Argument> arguments;
    for (const std::string& copy : copies) arguments.emplace_back(copy[0]).bytes = copy.size();
    device->launch(kernel, blocks, arguments);
  });
}

int cuStreamBeginCapture_v2(void* /*stream*/, int /*mode*/) {
  if (loss.call() == 0) captured = new Graph;
  return loss.status();
}

int cuStreamEndCapture(void* /*stream*/, Graph** graph) {
  *graph = std::exchange(captured, nullptr);
  return loss.call();
}

int cuGraphInstantiateWithFlags(Graph** ready, const Graph* graph, unsigned long long /*flags*/) {
  if (loss.call() == 0) *ready = new Graph(*graph);
  return loss.status();
}

int cuGraphLaunch(const Graph* graph, void* /*stream*/) {
  return queue([graph] {
    for (const std::function<void()>& work : *graph) work();
  });
}

int cuGraphDestroy(Graph* graph) {
  delete graph;
  return loss.status();
}

int cuGraphExecDestroy(Graph* graph) { return cuGraphDestroy(graph); }
}
// NOLINTEND(readability-identifier-naming)
