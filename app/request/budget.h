// The warnings of a search that does not keep to its budget. All times are in seconds.
#pragma once

namespace spinseek {

// Warns if the plans' time, with what starting and planning have already `spent`, is far from the
// budget.
void check_planned_time(double budget, double spent, double planned);

// Warns if the search missed its budget although its plans, which have their own warning, did not.
void check_time_taken(double budget, double planned, double taken);

}  // namespace spinseek
