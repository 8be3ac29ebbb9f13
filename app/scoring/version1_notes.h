// What planning knows of a search, and version 1's frozen records have no field for. It travels as
// a last comment in their par-file text, which every host copies from unit to result unread.
#pragma once

#include <string>

#include "app/space/search_info.h"

namespace spinseek {

// Its known_par with that comment, unless release 0.1 planned it.
std::string par_with_notes(const SearchSummary& summary);

// The inverse. Text that par_with_notes() did not write stays a comment.
void take_notes(SearchSummary& summary);

}  // namespace spinseek
