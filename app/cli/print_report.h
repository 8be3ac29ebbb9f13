// How `search` and `merge` end.
#pragma once

#include "app/report/report.h"

namespace spinseek::cli {

// The table or result.json on stdout, and the verdict on stderr.
void print_report(const Report& report, bool as_json);

}  // namespace spinseek::cli
