// The state of a block of the cascade's candidates, laid out so that a lane owns a candidate.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_CANDIDATE_COLUMNS) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_CANDIDATE_COLUMNS
#undef SPINSEEK_CPU_CANDIDATE_COLUMNS
#else
#define SPINSEEK_CPU_CANDIDATE_COLUMNS
#endif

#include <utility>

#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

inline constexpr std::size_t kCandidates = 32;

// Holds a structure of 32-bit words for each candidate, as one array for each word.
template <class Record>
class Columns {
 public:
  HWY_INLINE Record get(std::size_t lane) const { return get(lane, Members{}); }
  HWY_INLINE void set(std::size_t lane, const Record& record) { set(lane, record, Members{}); }

  // Loads the word at this offset in the structure, for the vector of candidates from `lane`.
  HWY_INLINE Words load(std::size_t offset, std::size_t lane) const {
    return Load(kWords, &columns_[offset / sizeof(u32)][lane]);
  }
  HWY_INLINE void add(std::size_t offset, std::size_t lane, Signed values) {
    Store(Add(load(offset, lane), BitCast(kWords, values)), kWords,
          &columns_[offset / sizeof(u32)][lane]);
  }

 private:
  static constexpr std::size_t kMembers = sizeof(Record) / sizeof(u32);
  using Members = std::make_index_sequence<kMembers>;
  struct Plain {
    u32 words[kMembers];
  };

  template <std::size_t... kWord>
  HWY_INLINE Record get(std::size_t lane, std::index_sequence<kWord...> /*words*/) const {
    return __builtin_bit_cast(Record, Plain{{columns_[kWord][lane]...}});
  }
  template <std::size_t... kWord>
  HWY_INLINE void set(std::size_t lane, const Record& record,
                      std::index_sequence<kWord...> /*words*/) {
    const auto plain = __builtin_bit_cast(Plain, record);
    ((columns_[kWord][lane] = plain.words[kWord]), ...);
  }

  HWY_ALIGN u32 columns_[kMembers][kCandidates] = {};
};

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
