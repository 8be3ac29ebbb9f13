// A band's sky positions and orbits, by number. They are either listed, or made one at a time when
// a job needs them.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/common/emission.h"

namespace spinseek {

class TemplateRange {
 public:
  // It gives nothing for a number that a cut has left empty, and any thread may call it.
  using Maker = std::function<std::optional<Template>(u32)>;

  TemplateRange() = default;
  TemplateRange(u32 size, Maker maker) : size_(size), maker_(std::move(maker)) {}
  explicit TemplateRange(std::vector<Template> list)
      : size_(static_cast<u32>(list.size())),
        maker_([kept = std::make_shared<const std::vector<Template>>(std::move(list))](u32 number) {
          return std::optional(kept->at(number));
        }) {}

  // The count includes the empty numbers.
  u32 size() const { return size_; }
  std::optional<Template> find(u32 number) const {
    return number < size_ ? maker_(number) : std::nullopt;
  }
  // The number must not be empty.
  Template operator[](u32 number) const { return find(number).value(); }

  TemplateRange first(u32 count) const { return {std::min(count, size_), maker_}; }

 private:
  u32 size_ = 0;
  Maker maker_;
};

}  // namespace spinseek
