#include "app/scoring/version1_notes.h"

#include <fmt/core.h>

#include <charconv>

#include "base/archive.h"

namespace spinseek {
namespace version1_notes {

// Other fields would need another number here.
constexpr std::string_view kLead = "# notes 1 ";

struct Format;

void fields(auto& archive, SearchSummary& summary) {
  TimeStructure& structure = summary.structure;
  archive(summary.span_seconds, structure.clock_step, structure.bounds, structure.aliases,
          structure.flicker, summary.sidelobe_hertz, summary.highest_noise_s,
          summary.weights_are_probabilities, summary.limit_spins.low, summary.limit_spins.high);
}

}  // namespace version1_notes

std::string par_with_notes(const SearchSummary& summary) {
  std::string text = summary.known_par;
  if (summary.structure.bounds.empty()) return text;
  text += version1_notes::kLead;
  for (const char byte : Codec<version1_notes::Format>::encode(summary)) {
    text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  }
  return text + '\n';
}

void take_notes(SearchSummary& summary) {
  const std::string& text = summary.known_par;
  const std::size_t start = text.rfind(version1_notes::kLead);
  if (start == std::string::npos) return;
  std::string bytes;
  for (std::size_t at = start + version1_notes::kLead.size(); at + 2 < text.size(); at += 2) {
    unsigned char byte = 0;
    std::from_chars(&text[at], &text[at + 2], byte, 16);
    bytes += static_cast<char>(byte);
  }
  SearchSummary noted = summary;
  noted.known_par.resize(start);
  try {
    Decoder<version1_notes::Format> decoder(bytes);
    decoder(noted);
  } catch (const InputError&) {
    return;
  }
  if (par_with_notes(noted) == text) summary = std::move(noted);
}

}  // namespace spinseek
