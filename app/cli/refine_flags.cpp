#include "app/cli/refine_flags.h"

#include "app/cli/quantities.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

std::vector<std::string> names_in(const std::string& text) {
  const std::vector<std::string_view> words = split_words(text, ", ");
  return {words.begin(), words.end()};
}

}  // namespace

void RefineFlags::declare(Flags& flags) {
  photons_.declare(flags);
  flags.option("--par", request_.par, "The solution; its uncertainties make the box");
  flags.option("--from", request_.from, "A search's folder, in place of --par");
  flags.option("--candidate", request_.candidate, "Which of that search's (default: 1)");
  flags.option("--free", free_,
               "Terms to search and fit, with commas: f0, f1, f2, f3, position, pm, a1, tasc, pb, "
               "fb1, ecc, noise, wander");
  flags.option("--fix", fix_, "Terms to leave as they are: those, or glitch");
  flags.option("--budget", budget_, "About the most time for the coherent search");
}

api::RefineRequest RefineFlags::request(const std::optional<std::filesystem::path>& out) const {
  api::RefineRequest request = request_;
  request.photons = photons_.options();
  request.free = names_in(free_.value_or(""));
  request.fix = names_in(fix_.value_or(""));
  request.budget = seconds_flag("--budget", budget_);
  request.out = out;
  return request;
}

}  // namespace spinseek::cli
