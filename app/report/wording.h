// A search's findings in words and tables, for both the terminal and the page.
#pragma once

#include <string>
#include <vector>

#include "app/verdict/outcome.h"

namespace spinseek {

// The headings, then a row for each candidate. Values that the search held fixed are left out.
using Table = std::vector<std::vector<std::string>>;
Table candidate_table(const Outcome& outcome, std::size_t most_insignificant);
std::string aligned_text(const Table& table);

// Such as "34%", or "over 100%".
std::string format_fraction(double fraction);
// Such as "34% for a sinusoid, 17% for one narrow peak, 18% for two".
// A sentence to follow a limit, with a space before it; empty if the two are much the same.
std::string if_steady(const UpperLimit& limit, const UpperLimit& steady);
std::string format_sensitivity(const Sensitivity& sensitivity);
std::string format_limit(const UpperLimit& limit);

// Such as "3, 7-9", cut short if it is long.
std::string format_units(const std::vector<UnitRun>& runs);

// The verdict as result.json spells it, and in a few sentences.
const char* name_of(Verdict verdict);
std::string format_verdict(const Outcome& outcome);

}  // namespace spinseek
