#include "kernels/gpu/gpu_backend.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "kernels/gpu/engine.h"
#include "kernels/gpu/variant_race.h"

namespace spinseek::gpu {
namespace {

constexpr unsigned kMostHalvings = 9;

// Long launches and long rounds keep the host idle. Where every launch costs the host, a card that
// has memory to spare, and is probably fast, gets longer ones.
Room ample_room(const Traits& traits) {
  constexpr u64 kMebibyte = 1 << 20;
  const u64 spare = traits.cheap_replays ? 0 : traits.memory_bytes / 32;
  return {.for_pairs = 88 * kMebibyte,
          .for_transforms = std::min(std::clamp(spare, 384 * kMebibyte, 1024 * kMebibyte),
                                     traits.largest_buffer)};
}

class GpuBackend : public Backend {
 public:
  GpuBackend(std::unique_ptr<Device> device, const DeviceChoice& choice)
      : device_(std::move(device)),
        fft_(choice.fft),
        memory_limit_(choice.memory_limit),
        cache_folder_(choice.cache_folder) {
    // Some drivers would rather spill to the host's memory than refuse.
    const u64 on_card = device_->traits().memory_bytes / 4 * 3;
    if (memory_limit_ == 0 || memory_limit_ > on_card) memory_limit_ = on_card;
    if (!choice.variant.empty()) wanted_variant_ = parse_variant(choice.variant);
    for (u32 i = 0; i < kMaxJobsInFlight; ++i) {
      slots_.push_back({Mailbox(*device_), device_->make_marker(), {}});
      slots_.back().mailbox.lay_out<ScreenSettings, Tally>(1, 1);
    }
  }

  // The device may still be writing to the mailboxes.
  ~GpuBackend() override {
    try {
      drop_jobs();
    } catch (const MachineError&) {  // a failed device writes nothing more
    }
  }

  std::string description() const override {
    const Traits& traits = device_->traits();
    return traits.name + ", " + (fft_ == FftPath::fused ? "fused transform" : traits.fft_library);
  }

  bool runs_unattended() const override { return true; }

  void load(const Workload& workload, const Pairing& pairing) override {
    drop_jobs();
    engine_.reset();
    std::vector<std::optional<Variant>> variants{std::nullopt};
    if (fft_ == FftPath::fused)
      variants = {choose_variant(workload, pairing), Variant::half_storage};

    const Room ample = ample_room(device_->traits());
    std::string shortage;
    for (const std::optional<Variant> variant : variants) {
      for (unsigned halvings = 0; halvings <= kMostHalvings; ++halvings) {
        const Room room{ample.for_pairs >> halvings, ample.for_transforms >> halvings};
        try {
          engine_.emplace(*device_, workload, pairing, variant, room, memory_limit_);
          if (!shortage.empty()) {
            log::info("The GPU is short of memory; using smaller batches, in {} MiB",
                      memory_used() >> 20);
          }
          return;
        } catch (const DeviceUnavailable& error) {
          shortage = error.what();
        }
      }
    }
    throw DeviceUnavailable("{} has too little free memory for {} pairs and 2^{} cells: {}",
                            device_->traits().name, pairing.pairs(), workload.log2_cells, shortage);
  }

  u64 memory_used() const override { return engine_ ? engine_->memory_used() : 0; }

  void submit(Job job) override {
    if (submitted_ - taken_ == slots_.size()) throw std::logic_error("too many jobs in flight");
    Slot& slot = slots_[submitted_ % slots_.size()];
    slot.reply = std::visit(
        [&](const auto& kind) { return engine_.value().enqueue(kind, slot.mailbox); }, job);
    slot.marker->place();
    ++submitted_;
  }

  bool done() override { return oldest().marker->reached(); }
  void wait() override { oldest().marker->wait(); }

  JobResult take() override {
    JobResult result = oldest().reply();
    ++taken_;
    return result;
  }

 private:
  struct Slot {
    Mailbox mailbox;
    std::unique_ptr<Marker> marker;
    Reply reply;
  };

  Slot& oldest() { return slots_[taken_ % slots_.size()]; }

  void drop_jobs() {
    if (taken_ != submitted_) device_->drain();
    taken_ = submitted_;
  }

  Variant choose_variant(const Workload& workload, const Pairing& pairing) {
    const Traits& traits = device_->traits();
    if (wanted_variant_ && can_run(*wanted_variant_, traits, workload, pairing)) {
      return *wanted_variant_;
    }
    return fastest_variant(*device_, workload, pairing, memory_limit_, cache_folder_);
  }

  std::unique_ptr<Device> device_;
  FftPath fft_;
  u64 memory_limit_;
  std::filesystem::path cache_folder_;
  std::optional<Variant> wanted_variant_;
  std::vector<Slot> slots_;
  std::optional<Engine> engine_;
  u64 submitted_ = 0;
  u64 taken_ = 0;
};

}  // namespace

std::unique_ptr<Backend> make_backend(std::unique_ptr<Device> device, const DeviceChoice& choice) {
  return std::make_unique<GpuBackend>(std::move(device), choice);
}

}  // namespace spinseek::gpu
