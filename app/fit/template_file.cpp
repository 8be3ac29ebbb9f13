#include "app/fit/template_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <map>

#include "app/timing/numbers.h"
#include "app/timing/timing_model.h"
#include "base/error.h"
#include "base/range.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr double kFullWidthPerSigma = 2.354820045;
constexpr std::size_t kMostHarmonics = 50;
constexpr std::size_t kPeaksPerHarmonic = 4;
constexpr std::size_t kMostPeaksInFile = kPeaksPerHarmonic * kMostHarmonics;

// The pulse is 1 + 2 Re Σ c_k exp(−2πi k φ), from k = 1.
using Harmonics = std::vector<std::complex<double>>;

// Evenly spaced Gaussians, as wide as their spacing, can give any pulse of so many harmonics.
std::vector<PulsePeak> peaks_of(const Harmonics& harmonics) {
  const std::size_t count = kPeaksPerHarmonic * std::max<std::size_t>(harmonics.size(), 4);
  const double sigma = 1 / static_cast<double>(count);
  std::vector<PulsePeak> peaks;
  for (std::size_t i = 0; i < count; ++i) {
    PulsePeak& peak = peaks.emplace_back(PulsePeak{0, static_cast<double>(i) * sigma, sigma});
    for (double k = 1; const std::complex<double> harmonic : harmonics) {
      const double blur = std::exp(-std::pow(kRadiansPerTurn * k * sigma, 2) / 2);
      peak.share += 2 * sigma / blur *
                    (harmonic * std::polar(1.0, -kRadiansPerTurn * k++ * peak.phase_turns)).real();
    }
  }
  const double least = std::ranges::min(peaks, {}, &PulsePeak::share).share;
  if (!(least < -1e-9)) throw InputError("its pulse is flat");
  for (PulsePeak& peak : peaks) peak.share -= least;
  return peaks;
}

std::vector<std::array<double, 2>> pairs_in(std::string_view text) {
  std::vector<std::array<double, 2>> pairs;
  Lines lines(text);
  while (const auto line = lines.next()) {
    const auto words = split_words(line->substr(0, line->find('#')), " \t,");
    if (words.empty()) continue;
    const auto first = parse_number(words[0]);
    const auto second = words.size() == 2 ? parse_number(words[1]) : std::nullopt;
    if (!first || !second || std::abs(*first) > 1e9 || std::abs(*second) > 1e9)
      throw InputError("line {}: {} is not two numbers", lines.number(), excerpt(*line));
    pairs.push_back({*first, *second});
  }
  return pairs;
}

Harmonics fourier_series(std::string_view text) {
  Harmonics harmonics;
  for (const auto& [cosine, sine] : pairs_in(text)) harmonics.emplace_back(cosine, sine);
  if (harmonics.size() > kMostHarmonics)
    throw InputError("it has {} harmonics, and the limit is {}", harmonics.size(), kMostHarmonics);
  return harmonics;
}

// Each height holds from halfway to the phase before it, to halfway to the one after.
Harmonics harmonics_of_profile(std::string_view text) {
  std::vector<std::array<double, 2>> points = pairs_in(text);
  std::erase_if(points, [](const auto& point) { return point[0] < 0 || point[0] >= 1; });
  std::ranges::sort(points);
  Harmonics harmonics(std::min(points.size() / 2, kMostHarmonics));
  double area = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double before = points[(i + points.size() - 1) % points.size()][0];
    const double part =
        points[i][1] * fraction_of_turn(points[(i + 1) % points.size()][0] - before) / 2;
    area += part;
    for (double k = 1; std::complex<double> & harmonic : harmonics)
      harmonic += part * std::polar(1.0, kRadiansPerTurn * k++ * points[i][0]);
  }
  if (points.size() < 4 || !(area > 1e-9))
    throw InputError("a profile needs at least 4 phases from 0 to 1, with heights above 0");
  for (std::complex<double>& harmonic : harmonics) harmonic /= area;
  return harmonics;
}

// Only the lines that start with const, phasN, fwhmN or amplN count, as in PRESTO and PINT.
std::vector<PulsePeak> gaussian_peaks(std::string_view text) {
  std::map<std::string, std::map<std::string, double>> by_number;
  std::optional<double> unpulsed;
  Lines lines(text);
  while (const auto line = lines.next()) {
    const auto words = split_words(line->substr(0, line->find('#')), " \t=");
    const std::string kind(words.empty() ? "" : words[0].substr(0, 4));
    if (!is_one_of(kind, "phas fwhm ampl cons")) continue;
    const std::optional<double> value = words.size() > 1 ? parse_number(words[1]) : std::nullopt;
    if (!value || std::abs(*value) > 1e12)
      throw InputError("line {}: {} has no number", lines.number(), excerpt(*line));
    if (kind == "cons") {
      unpulsed = value;
    } else if (!by_number[std::string(words[0].substr(4))].emplace(kind, *value).second) {
      throw InputError("line {}: {} is given again", lines.number(), excerpt(words[0]));
    }
  }
  if (by_number.empty() || by_number.size() > kMostPeaksInFile) {
    throw InputError(
        "it has {} peaks, as lines of phasN, fwhmN and amplN, and a template has 1 to {}",
        by_number.size(), kMostPeaksInFile);
  }
  std::vector<PulsePeak> peaks;
  double pulsed = 0;
  for (auto& [number, values] : by_number) {
    if (values.size() < 3) throw InputError("peak {} lacks phas, fwhm or ampl", excerpt(number));
    const double sigma = values["fwhm"] / kFullWidthPerSigma;
    if (sigma < 0.99 * PulseTemplate::kNarrowestTurns || sigma > 1 || values["ampl"] < 0) {
      throw InputError("peak {} needs a fwhm of 0.005 to 2 turns, and an ampl of at least 0",
                       excerpt(number));
    }
    peaks.push_back({values["ampl"], fraction_of_turn(values["phas"]), sigma});
    pulsed += values["ampl"];
  }
  // pygaussfit.py gives areas in the unit of its profile, and PINT gives shares.
  const double whole = std::max(pulsed + unpulsed.value_or(1 - pulsed), pulsed);
  if (!(pulsed > 1e-9)) throw InputError("its pulse is flat");
  for (PulsePeak& peak : peaks) peak.share /= whole;
  return peaks;
}

}  // namespace

std::string format_template(const PulseTemplate& pulse) {
  constexpr double kMostPulsed = 0.9999;
  constexpr Range kWidthsInPint{0.00501, 0.499};
  double pulsed = 0;
  for (const PulsePeak& peak : pulse.peaks()) pulsed += peak.share;
  const double scale = std::min(kMostPulsed / pulsed, 1.0);
  std::string text =
      fmt::format("# gauss\n{:-<25}\nconst = {:.6f} +/- 0\n", "", 1 - scale * pulsed);
  for (std::size_t n = 1; const PulsePeak& peak : pulse.peaks()) {
    text += fmt::format(
        "phas{0} = {1:.6f} +/- 0\nfwhm{0} = {2:.6f} +/- 0\nampl{0} = {3:.6f} +/- 0\n", n++,
        fraction_of_turn(peak.phase_turns),
        std::clamp(peak.sigma_turns, kWidthsInPint.low, kWidthsInPint.high) * kFullWidthPerSigma,
        scale * peak.share);
  }
  return text + fmt::format("{:-<25}\n", "");
}

std::vector<PulsePeak> parse_template(std::string_view text) {
  Lines lines(text);
  std::optional<std::string_view> first = lines.next();
  while (first && trim(*first).empty()) first = lines.next();
  const std::vector<std::string_view> label = split_words(first.value_or(""), "# \t");
  if (label.size() == 1 && label[0] == "fourier") return peaks_of(fourier_series(text));
  if ((label.size() == 1 && label[0] == "kernel") || (!label.empty() && parse_number(label[0])))
    return peaks_of(harmonics_of_profile(text));
  return gaussian_peaks(text);
}

}  // namespace spinseek
