// How the commands that give a verdict end.
#pragma once

#include "app/api/survey.h"
#include "app/report/report.h"

namespace spinseek::cli {

// These print the table or its JSON on stdout and the verdict on stderr, and return the exit
// status.
int print_report(const Report& report, bool as_json);
int print_report(const api::SurveyReport& report, bool as_json);

}  // namespace spinseek::cli
