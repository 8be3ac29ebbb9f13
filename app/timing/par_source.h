// Writes a model as an edit of the par file that it was read from.
#pragma once

#include <memory>
#include <set>

#include "app/timing/par_file.h"
#include "app/timing/par_terms.h"

namespace spinseek {

struct ParSource {
  std::vector<ParTextLine> lines;
  std::vector<ParLine> as_read;  // what we would have written, had nothing changed
  ParValues sigmas;
  std::set<std::string> fitted;  // the keys whose fit flags were on
  bool is_in_tcb = false;

  const ParTextLine* find(std::string_view key) const;
};

std::shared_ptr<const ParSource> source_of(const ParTerms& terms, TimingModel model);

// Says whether a key is that of a term of the position, the spin, the orbit or the timing noise.
bool is_modelled(std::string_view key);

// `ours` are the lines of a model that has a source. Where they say what that file said, this keeps
// the file's own lines, and it ends with all those that we do not model.
std::string edited_par(const TimingModel& model, const std::vector<ParLine>& ours);

}  // namespace spinseek
