// A par file's lines by name, in TDB, with a record of which ones have been used.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/timing/mjd.h"
#include "base/error.h"

namespace spinseek {

// A line as it can be written again: with its fit flag off, and any uncertainty as a plain number.
struct ParTextLine {
  std::string key;
  std::string text;
};

// Every getter marks its term as used, and throws InputError for a bad or ambiguous value.
class ParTerms {
 public:
  // The text must outlive this. Numbers and dates get the changes that name them.
  explicit ParTerms(std::string_view text, std::map<std::string, double> changes = {});

  double change(const std::string& name) const {
    return changes_.contains(name) ? changes_.at(name) : 0;
  }
  // A term's uncertainty follows its value, or its fit flag if it has one.
  std::map<std::string, double> uncertainties() const;
  bool is_fitted(const std::string& name) const;
  const std::vector<ParTextLine>& lines() const { return lines_; }
  bool is_in_tcb() const { return in_tcb_; }

  bool has(const std::string& name) const { return terms_.contains(name); }
  std::optional<std::string_view> word(const std::string& name, std::size_t place = 0);

  // `time_power` is the power of time in the term's unit, by which TCB becomes TDB.
  std::optional<double> number(const std::string& name, int time_power = 0, std::size_t place = 0);
  std::optional<Mjd> date(const std::string& name);

  // Returns the terms named `prefix` and then digits, by that number.
  std::map<int, std::string> series(const std::string& prefix) const;

  // Adds a frequency's derivatives, named `prefix` and 1, 2, 3...
  void add_derivatives(const std::string& prefix, std::vector<double>& rates);

  std::vector<std::string> starting_with(const std::string& prefix) const;

  // If the file leaves TDB or TCB in doubt, this says which was taken and why. Else it is empty.
  const std::string& guessed_units() const { return guessed_units_; }

  // Returns the unused terms that could change a photon's phase.
  std::vector<std::string> unmodelled() const;

  [[noreturn]] void reject(const std::string& name, std::string_view cause) const;

 private:
  struct Term {
    std::vector<std::string_view> values;
    std::size_t line = 0;
    std::size_t conflicting_line = 0;
    bool used = false;
  };

  void choose_units();
  void choose_form_of_errors();
  double sigma_of(std::string_view name, const std::vector<std::string_view>& values) const;
  std::string text_of(std::string_view name, std::vector<std::string_view> words) const;

  std::map<std::string, Term> terms_;
  std::map<std::string, double> changes_;
  std::string guessed_units_;
  std::vector<ParTextLine> lines_;
  bool in_tcb_ = false;
  bool counts_last_digits_ = false;
};

// Returns the value of a term that another term, `by`, cannot do without.
template <class T>
T needed(const std::optional<T>& value, std::string_view name, std::string_view by) {
  if (!value) throw InputError("it has {} but no {}", by, name);
  return *value;
}

}  // namespace spinseek
