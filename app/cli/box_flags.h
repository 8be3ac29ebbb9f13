// BOX: the flags that say what to search, and how finely.
#pragma once

#include <optional>
#include <string>

#include "app/cli/command.h"
#include "app/request/box_request.h"

namespace spinseek::cli {

class BoxFlags {
 public:
  void declare(Flags& flags);
  // For a command that has --catalogue, which it must put in the request.
  void declare_source(Flags& flags);

  // After the parse. Throws InputError for text that is no value.
  BoxRequest request() const;

 private:
  BoxRequest box_;
  std::optional<std::string> ra_, dec_, sky_radius_, f0_, f1_, epoch_, pb_, a1_, ecc_, f2_, tasc_;
  std::optional<std::string> sky_ellipse_, coverage_, min_age_;
  std::string harmonics_ = "1,2";
};

}  // namespace spinseek::cli
