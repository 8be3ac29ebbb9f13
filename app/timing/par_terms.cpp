#include "app/timing/par_terms.h"

#include <erfam.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/timing/mjd.h"
#include "app/timing/numbers.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr int kMaxDerivative = 30;

// Other jumps select radio data, but this one holds for photons too.
constexpr std::string_view kDatedJump = "JUMP MJD";

std::string canonical_name(std::string_view word) {
  static const std::map<std::string, std::string> aliases = {
      {"PSRJ", "PSR"},      {"RA", "RAJ"},      {"DEC", "DECJ"},
      {"LAMBDA", "ELONG"},  {"BETA", "ELAT"},   {"PMLAMBDA", "PMELONG"},
      {"PMBETA", "PMELAT"}, {"F", "F0"},        {"P", "P0"},
      {"E", "ECC"},         {"XDOT", "A1DOT"},  {"ECCDOT", "EDOT"},
      {"FB", "FB0"},        {"PDOT", "P1"},     {"WAVE_EPOCH", "WAVEEPOCH"},
      {"CLOCK", "CLK"},     {"STIG", "STIGMA"}, {"VARSIGMA", "STIGMA"}};
  const std::string name = upper_case(word);
  const auto alias = aliases.find(name);
  return alias == aliases.end() ? name : alias->second;
}

// These terms are on radio waves, noise models or the fit's record, or move a photon by under 1 µs.
// PB, P0 and M2 are left unused only where another term makes them redundant.
bool is_harmless(std::string_view name) {
  if (name == kDatedJump) return false;
  static const auto names = split_words(
      "PSRB NAME TEMPO1 MODE NITS NPRNT NTOA TRES INFO TRACK EPHEM EPHVER CLK TIMEEPH "
      "T2CMETHOD DILATEFREQ CORRECT_TROPOSPHERE PLANET_SHAPIRO SOLARN0 RM IBOOT NDDM PEPOCH "
      "POSEPOCH TZRFRQ TZRSITE ECL NHARMS K96 WAVEEPOCH WXEPOCH ORBWAVE_EPOCH RV DIST PB P0 M2");
  static const auto prefixes = split_words(
      "DM FD CM SW NE_SW JUMP CHI2 EFAC EQUAD ECORR T2EFAC T2EQUAD TN RN OPV_ CHROM EXPDIP");
  return std::ranges::count(names, name) > 0 ||
         std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

// Says whether a word is the rest of the number before it, as in "1.5 e-15" or "1.5 x 10^-15".
bool continues_number(std::string_view word) {
  return (parse_number("1" + std::string(word)) && !parse_number(word)) ||
         is_one_of(word, "x X * ×") || word.find("10^") != std::string_view::npos;
}

bool is_count(std::string_view word) {
  return word.find_first_not_of("0123456789") == std::string_view::npos;
}

bool has_two_values(std::string_view name) {
  return name.starts_with("WAVE") || name.find("IFUNC") != std::string_view::npos;
}

// Says whether a term's fields are anything but a value, a fit flag and an uncertainty.
bool has_other_fields(std::string_view name, std::string_view first) {
  return has_two_values(name) || (!parse_number(first) && first.find(':') == first.npos);
}

// Returns what 1 stands for in the last digit of a number, or in seconds for an angle with colons.
double last_digit_of(std::string_view value) {
  const std::size_t mark = std::min(value.find_first_of("eEdD"), value.size());
  const std::size_t point = value.find('.');
  const double decimals = point < mark ? static_cast<double>(mark - point - 1) : 0;
  const double power = mark < value.size() ? parse_number(value.substr(mark + 1)).value_or(0) : 0;
  return (std::ranges::count(value, ':') == 1 ? 60 : 1) * std::pow(10, power - decimals);
}

}  // namespace

ParTerms::ParTerms(std::string_view text, std::map<std::string, double> changes)
    : changes_(std::move(changes)) {
  std::vector<std::vector<std::string_view>> all_words;
  Lines lines(text);
  while (const auto line = lines.next()) {
    auto words = split_words(line->substr(0, line->find('#')), " \t=");
    if (words.empty() || words[0] == "C" || words[0] == "c" || words[0].starts_with('@')) continue;
    all_words.push_back(words);
    std::string name = canonical_name(words[0]);
    words.erase(words.begin());
    if (name == "JUMP" && !words.empty() && upper_case(words[0]) == "MJD") name = kDatedJump;
    const auto [place, is_new] = terms_.try_emplace(name, Term{words, lines.number()});
    if (!is_new && place->second.values != words) place->second.conflicting_line = lines.number();
  }
  choose_units();
  choose_form_of_errors();
  for (const std::vector<std::string_view>& words : all_words) {
    const std::string name = canonical_name(words[0]);
    lines_.push_back({name, text_of(name, words)});
  }
}

// psrcat's database has no fit flags. After a value comes its error in the last digit, and then a
// reference.
void ParTerms::choose_form_of_errors() {
  for (const std::string_view name : split_words("RAJ DECJ ELONG ELAT F0 F1 P0 P1 PB A1 DM")) {
    const auto found = terms_.find(std::string(name));
    if (found == terms_.end()) continue;
    const std::vector<std::string_view>& values = found->second.values;
    if (values.size() < 2 || !is_count(values[1])) continue;
    const bool has_reference = values.size() > 2 && !parse_number(values[2]);
    const bool is_no_flag = values.size() == 2 && !is_one_of(values[1], "0 1 2") &&
                            !is_one_of(name, "DM DECJ RAJ") &&
                            values[0].find('.') != values[0].npos;
    counts_last_digits_ |= has_reference || is_no_flag;
  }
}

double ParTerms::sigma_of(std::string_view name,
                          const std::vector<std::string_view>& values) const {
  if (values.size() < 2 || has_other_fields(name, values[0])) return 0;
  if (counts_last_digits_) {
    return is_count(values[1]) ? parse_number(values[1]).value_or(0) * last_digit_of(values[0]) : 0;
  }
  const std::size_t place = is_one_of(values[1], "0 1 2") ? 2 : 1;
  return place < values.size() ? parse_number(values[place]).value_or(0) : 0;
}

// Fit flags are turned off, since photons cannot fit most terms.
std::string ParTerms::text_of(std::string_view name, std::vector<std::string_view> words) const {
  const std::string key = fmt::format("{:<13}", words[0]);
  words.erase(words.begin());
  if (counts_last_digits_ && !words.empty()) {
    const double sigma = sigma_of(name, words);
    return fmt::format("{} {}{}", key, words[0], sigma > 0 ? fmt::format(" 0 {:.3g}", sigma) : "");
  }
  if (!words.empty()) {
    // Terms that select data, such as JUMP, have the selection before the value.
    const std::size_t selection = is_one_of(upper_case(words[0]), "MJD FREQ") ? 3 : 2;
    const std::size_t flag = (has_other_fields(name, words[0]) ? selection : 0) + 1;
    if (flag < words.size() && words[flag] == "1" && !has_two_values(name)) words[flag] = "0";
  }
  return fmt::format("{} {}", key, fmt::join(words, " "));
}

bool ParTerms::is_fitted(const std::string& name) const {
  return has(name) && terms_.at(name).values.size() > 1 && terms_.at(name).values[1] == "1";
}

// With no UNITS, tempo and PINT mean TDB, but tempo2 means TCB. So we ask who wrote the file.
void ParTerms::choose_units() {
  const auto value_of = [this](const std::string& name) {
    return has(name) && !terms_.at(name).values.empty() ? upper_case(terms_.at(name).values[0])
                                                        : "";
  };
  const std::string version = value_of("EPHVER");
  if (has("UNITS")) {
    const std::string units = upper_case(word("UNITS").value_or(""));
    if (!is_one_of(units, "TDB TCB SI")) reject("UNITS", "is not TDB or TCB");
    in_tcb_ = units != "TDB";
  } else if (has("TEMPO1")) {
    in_tcb_ = false;
  } else if (!version.empty()) {
    if (!parse_number(version) && !is_one_of(version, "TEMPO1 TEMPO2")) {
      reject("EPHVER", "does not say whether the file is in TDB or TCB; add UNITS");
    }
    in_tcb_ = version == "TEMPO2" || parse_number(version) >= 5.0;
  } else if (value_of("TIMEEPH") == "IF99" || is_one_of(value_of("DILATEFREQ"), "Y YES 1")) {
    in_tcb_ = true;
    guessed_units_ = "TCB, since its TIMEEPH or DILATEFREQ is tempo2's";
  } else if (value_of("BINARY") == "T2" || value_of("T2CMETHOD") == "IAU2000B") {
    guessed_units_ = "TDB, though tempo2, whose BINARY or T2CMETHOD it has, would take TCB";
  }
}

void ParTerms::reject(const std::string& name, std::string_view cause) const {
  const Term& term = terms_.at(name);
  throw InputError("line {}: {}{} {}", term.line, name,
                   term.values.empty() ? "" : " " + excerpt(term.values[0]), cause);
}

std::optional<std::string_view> ParTerms::word(const std::string& name, std::size_t place) {
  const auto found = terms_.find(name);
  if (found == terms_.end()) return std::nullopt;
  Term& term = found->second;
  term.used = true;
  if (term.conflicting_line != 0 && name != "PSR") {
    reject(name, fmt::format("is given again, differently, on line {}", term.conflicting_line));
  }
  if (place >= term.values.size()) reject(name, "lacks a value");
  return term.values[place];
}

std::optional<double> ParTerms::number(const std::string& name, int time_power, std::size_t place) {
  const auto text = word(name, place);
  if (!text) return std::nullopt;
  std::optional<double> value = parse_number(*text);
  if (!value) reject(name, "is not a number");
  if (place == 0 && changes_.contains(name)) *value += change(name);
  const std::vector<std::string_view>& values = terms_.at(name).values;
  if (place + 1 < values.size() && !counts_last_digits_ && continues_number(values[place + 1])) {
    reject(name, fmt::format("is followed by {}; write it as one number, such as 1.5e-15",
                             excerpt(values[place + 1])));
  }
  // The limit is far above any real term, and low enough that no product of terms overflows.
  if (std::abs(*value) > 1e15) reject(name, "is too large");
  return in_tcb_ ? *value + *value * std::expm1(time_power * std::log1p(-ERFA_ELB)) : *value;
}

std::optional<Mjd> ParTerms::date(const std::string& name) {
  const auto text = word(name);
  if (!text) return std::nullopt;
  std::optional<Mjd> time = parse_mjd(*text);
  if (!time) reject(name, "is not an MJD");
  if (changes_.contains(name)) time = *time + change(name) * kSecondsPerDay;
  return in_tcb_ ? standard_time(*time, TimeScale::tcb) : *time;
}

std::map<std::string, double> ParTerms::uncertainties() const {
  std::map<std::string, double> sigmas;
  for (const auto& [name, term] : terms_) {
    if (const double sigma = sigma_of(name, term.values); sigma > 0) sigmas[name] = sigma;
  }
  return sigmas;
}

std::vector<std::string> ParTerms::starting_with(const std::string& prefix) const {
  std::vector<std::string> names;
  for (auto term = terms_.lower_bound(prefix);
       term != terms_.end() && term->first.starts_with(prefix); ++term) {
    names.push_back(term->first);
  }
  return names;
}

std::map<int, std::string> ParTerms::series(const std::string& prefix) const {
  std::map<int, std::string> found;
  for (const std::string& name : starting_with(prefix)) {
    const std::string digits = name.substr(prefix.size());
    if (!digits.empty() && digits.size() <= 4 &&
        digits.find_first_not_of("0123456789") == std::string::npos) {
      found.emplace(std::stoi(digits), name);
    }
  }
  return found;
}

void ParTerms::add_derivatives(const std::string& prefix, std::vector<double>& rates) {
  for (const auto& [order, name] : series(prefix)) {
    if (order == 0 || order > kMaxDerivative) continue;
    rates.resize(std::max<std::size_t>(rates.size(), order + 1));
    rates[order] = number(name, -order - 1).value_or(0);
  }
}

std::vector<std::string> ParTerms::unmodelled() const {
  std::vector<std::string> names;
  for (const auto& [name, term] : terms_) {
    // A lone word with digits may be a name and its value, joined by something other than a blank.
    const bool is_off = term.values.empty() ? name.find_first_of("0123456789") == std::string::npos
                                            : parse_number(term.values[0]) == 0.0 ||
                                                  upper_case(term.values[0]) == "N";
    if (!term.used && !is_off && !is_harmless(name)) names.push_back(name);
  }
  return names;
}

}  // namespace spinseek
