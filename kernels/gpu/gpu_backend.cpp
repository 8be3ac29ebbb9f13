#include "kernels/gpu/gpu_backend.h"

#include <algorithm>
#include <bit>
#include <ctime>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "kernels/gpu/engine.h"
#include "kernels/gpu/launch_caution.h"
#include "kernels/gpu/shared_library.h"
#include "kernels/gpu/variant_race.h"

namespace spinseek::gpu {
namespace {

constexpr unsigned kMostHalvings = 9;

// Long launches and large sub-batches keep the host idle. Where every launch costs the host time, a
// card that has memory to spare, and is probably fast, gets longer ones.
Room ample_room(const Allowance& allowance, FftPath fft) {
  constexpr u64 kMebibyte = 1 << 20;
  const Traits& traits = allowance.device.traits();
  const bool longer = fft == FftPath::fused && !traits.cheap_replays && !traits.integrated;
  const u64 beyond_usual = traits.memory_bytes - std::min(traits.memory_bytes, 8192 * kMebibyte);
  const u64 spare = longer ? std::min(beyond_usual / 18, allowance.limit() / 4 * 3) : 0;
  return {.for_pairs = 88 * kMebibyte,
          .for_transforms =
              std::min(std::clamp(spare, 384 * kMebibyte, 4000 * kMebibyte), traits.largest_buffer),
          .for_candidates = std::clamp(allowance.limit() / 32, 60 * kMebibyte, 480 * kMebibyte)};
}

// Some drivers would rather spill to the host's memory than refuse.
u64 memory_limit(const Traits& traits, u64 wanted) {
  const u64 on_card = traits.memory_bytes / 4 * 3;
  return wanted == 0 ? on_card : std::min(wanted, on_card);
}

void shorten(ScreenJob& job, unsigned divisor) { job.launch_trials /= divisor; }
void shorten(RescoreJob& job, unsigned divisor) {
  job.launch_cells = std::max(job.launch_cells / divisor, 1U);
}

class GpuBackend final : public Backend {
 public:
  GpuBackend(std::unique_ptr<Device> device, const DeviceChoice& choice)
      : device_(std::move(device)),
        fft_(choice.fft),
        allowance_(*device_, memory_limit(device_->traits(), choice.memory_limit)),
        cache_folder_(choice.cache_folder),
        caution_(cache_folder_, device_->traits().identity,
                 static_cast<double>(std::time(nullptr))) {
    if (!choice.variant.empty()) named_ = parse_variant(choice.variant);
    for (u32 i = 0; i < kMaxJobsInFlight; ++i) {
      slots_.push_back({Mailbox(*device_), device_->make_marker(), {}});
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

  std::string driver() const override { return device_->traits().identity; }

  bool runs_unattended() const override { return true; }

  // clFFT takes no more, and cuFFT would need gigabytes.
  u32 most_log2_cells() const override {
    return fft_ == FftPath::fused ? kMaxLog2Cells : kLog2CellsOnAnyGpu;
  }

  void allow_for_faults(unsigned faults) override { caution_.allow_for(faults); }

  void load(const Workload& workload, const Pairing& pairing) override {
    drop_jobs();
    engine_.reset();
    workload_ = &workload;
    pairing_ = &pairing;
    if (std::exchange(allowance_.launch_divisor, caution_.divisor()) != caution_.divisor()) {
      log::info(
          "Launches are 1/{} of their usual length, since this GPU has lately hung or been reset",
          caution_.divisor());
    }
    for (Slot& slot : slots_) slot.mailbox.lay_out<ScreenSettings, Tally>(1, 1);
    build_engine();
  }

  std::vector<std::string> variants(const Workload& workload,
                                    const Pairing& pairing) const override {
    std::vector<std::string> names;
    for (const std::string_view name : kVariantNames) {
      if (fft_ == FftPath::fused &&
          obstacle(parse_variant(name), device_->traits(), workload, pairing).empty()) {
        names.emplace_back(name);
      }
    }
    return names;
  }

  std::string variant() const override {
    return tactic_ ? std::string(variant_name(tactic_->variant)) : "";
  }

  void insist_on(const std::string& name) override {
    named_ = name.empty() ? std::nullopt : std::optional(parse_variant(name));
  }

  u64 memory_used() const override { return allowance_.memory_used(); }

  void submit(Job job) override {
    if (!engine_) throw std::logic_error("a job came before its workload");
    if (submitted_ - taken_ == slots_.size()) throw std::logic_error("too many jobs in flight");
    Slot& slot = slots_[submitted_ % slots_.size()];
    slot.reply = std::visit(
        [&](auto& kind) {
          shorten(kind, allowance_.launch_divisor);
          return engine_.value().enqueue(kind, slot.mailbox);
        },
        job);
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

  // Lists the tactics in the order to try them. With no tactic, the library transforms.
  std::vector<std::optional<Tactic>> tactics(Room room) const {
    if (fft_ == FftPath::library) return {std::nullopt};
    if (!named_) {
      return {fastest_tactic(allowance_, *workload_, *pairing_, room, cache_folder_),
              Tactic{Variant::half_storage}};
    }
    const std::string why = obstacle(*named_, device_->traits(), *workload_, *pairing_);
    if (!why.empty()) {
      throw InputError("`variant`: {} cannot run {}: {}", device_->traits().name,
                       variant_name(*named_), why);
    }
    return {Tactic{*named_}};
  }

  void build_engine() {
    const Room ample = ample_room(allowance_, fft_);
    std::string shortage;
    bool past_limit = false;
    for (const std::optional<Tactic>& tactic : tactics(ample)) {
      for (unsigned halvings = 0; halvings <= kMostHalvings; ++halvings) {
        try {
          engine_.emplace(allowance_, *workload_, *pairing_,
                          tactic ? std::optional(tactic->variant) : std::nullopt,
                          ample.halved(halvings));
        } catch (const MissingLibrary&) {
          throw;
        } catch (const DeviceUnavailable& error) {
          shortage = error.what();
          past_limit = dynamic_cast<const DeviceTooSmall*>(&error) != nullptr;
          continue;
        }
        if (!shortage.empty()) {
          log::info("The GPU is short of memory; using smaller batches, in {} MiB",
                    memory_used() >> 20);
        }
        if (tactic) adopt(*tactic);
        return;
      }
    }
    const std::string cause =
        fmt::format("{} has too little free memory for {} pairs and 2^{} cells: {}",
                    device_->traits().name, pairing_->pairs(), workload_->log2_cells, shortage);
    // A limit that the user has set may be raised.
    if (past_limit && allowance_.limit() == memory_limit(device_->traits(), 0))
      throw DeviceTooSmall("{}", cause);
    throw DeviceUnavailable("{}", cause);
  }

  void adopt(Tactic tactic) {
    engine_.value().limit_launches(tactic.launch_cells);
    if (std::exchange(tactic_, tactic) == tactic) return;
    log::info(
        "Variant: {}{}", variant(),
        tactic.launch_cells == kAnyLaunch
            ? ""
            : fmt::format(", in launches of 2^{} cells", std::countr_zero(tactic.launch_cells)));
  }

  std::unique_ptr<Device> device_;
  FftPath fft_;
  Allowance allowance_;
  std::filesystem::path cache_folder_;
  LaunchCaution caution_;
  std::optional<Variant> named_;
  std::optional<Tactic> tactic_;
  const Workload* workload_ = nullptr;
  const Pairing* pairing_ = nullptr;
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
