#include "app/photons/catalogue.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "app/timing/numbers.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr std::string_view kDigits = "0123456789";

// Spells a name in upper case, with no spaces, and with a hyphen for a typeset minus or dash.
std::string squeezed(std::string_view name) {
  std::string text = upper_case(name);
  for (const std::string_view dash : {"−", "–", "‐", "‑"}) {
    for (std::size_t at = 0; (at = text.find(dash, at)) != std::string::npos;)
      text[at] = '-';  // The dash's other bytes are erased below.
  }
  std::erase_if(text, [](char c) { return c <= ' ' || c > '~' || c == '_'; });
  return text;
}

// Finds where the coordinates start in a name, as in 3FGLJ0030.4+0451 or PSRB1957+20.
std::size_t start_of_place(std::string_view name) {
  const std::size_t sign = name.find_last_of("+-");
  if (sign == std::string_view::npos) return sign;
  const std::size_t start = name.substr(0, sign).find_last_not_of("0123456789.") + 1;
  return sign - start >= 4 ? start : std::string_view::npos;
}

// Both names are squeezed. The LAT's last letters mark a source as confused, extended, or one part.
bool is_spelling_of(std::string_view typed, std::string_view name) {
  const std::size_t place = start_of_place(name);
  if (place == std::string_view::npos) return typed == name;
  const std::string_view bare = name.substr(0, name.find_last_of(kDigits) + 1);
  return typed.size() >= bare.size() - place && (name.ends_with(typed) || bare.ends_with(typed)) &&
         start_of_place(typed) != std::string_view::npos;
}

// Reads the coordinates in a name such as 4FGLJ0030.4+0451.
std::optional<SkyPosition> place_in(std::string_view name) {
  const std::size_t start = start_of_place(name);
  if (start == std::string_view::npos) return std::nullopt;
  const std::size_t sign = name.find_last_of("+-");
  const std::string_view ra = name.substr(start, sign - start);
  std::string_view dec = name.substr(sign + 1);
  dec = dec.substr(0, dec.find_first_not_of(kDigits));
  if (dec.size() < 2) return std::nullopt;
  const auto with_minutes = [](std::string_view text) {
    return parse_number(text.substr(0, 2)).value_or(0) +
           parse_number(text.substr(2, text.find('.') == 4 ? 4 : 2)).value_or(0) / 60;
  };
  return SkyPosition{.ra_degrees = 15 * with_minutes(ra),
                     .dec_degrees = (name[sign] == '-' ? -1 : 1) * with_minutes(dec)};
}

// Levenshtein's distance.
std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (c == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string suggestion_for(std::span<const NamedSource> catalogue, const std::string& typed) {
  constexpr double kFurthestDegrees = 1.2;  // This allows for B1950 coordinates.
  constexpr std::size_t kLongestName = 64;
  if (const std::optional<SkyPosition> place = place_in(typed); place && !catalogue.empty()) {
    const auto degrees = [&](const NamedSource& some) {
      return separation_degrees(some.position, *place);
    };
    const NamedSource& nearest = *std::ranges::min_element(catalogue, {}, degrees);
    if (degrees(nearest) < kFurthestDegrees) {
      return fmt::format("; the nearest to that place is '{}', {:.2f} degrees away", nearest.name,
                         degrees(nearest));
    }
  }
  if (typed.size() > kLongestName) return "";
  std::string best;
  std::size_t fewest = std::min<std::size_t>(3, typed.size() / 3 + 1);
  const auto consider = [&](const std::string& name) {
    const std::size_t edits = edits_between(typed, squeezed(name));
    if (edits < fewest) std::tie(fewest, best) = std::pair(edits, name);
  };
  for (const NamedSource& source : catalogue) {
    consider(source.name);
    std::ranges::for_each(source.other_names, consider);
  }
  return best.empty() ? "" : fmt::format("; did you mean '{}'?", best);
}

}  // namespace

std::optional<SkyPosition> place_in_name(std::string_view name) { return place_in(squeezed(name)); }

NamedSource find_source(std::span<const NamedSource> catalogue, std::string_view typed) {
  const std::string wanted = squeezed(typed);
  if (wanted.empty()) throw InputError("`source`: {} is not a name", excerpt(typed));
  const auto spells = [&](const std::string& name) {
    return is_spelling_of(wanted, squeezed(name));
  };
  const std::array<std::function<bool(const NamedSource&)>, 3> tests{
      [&](const NamedSource& some) { return squeezed(some.name) == wanted; },
      [&](const NamedSource& some) { return spells(some.name); },
      [&](const NamedSource& some) { return std::ranges::any_of(some.other_names, spells); }};
  for (const auto& fits : tests) {
    std::vector<std::string> names;
    for (const NamedSource& source : catalogue) {
      if (fits(source)) names.push_back(source.name);
    }
    if (names.size() == 1) return *std::ranges::find_if(catalogue, fits);
    if (names.size() > 1) {
      throw InputError("{} names several sources: {}", excerpt(typed), listed(names));
    }
  }
  throw InputError("it has no source named {}{}", excerpt(typed),
                   suggestion_for(catalogue, wanted));
}

}  // namespace spinseek
