#include "app/unit/old_format.h"

#include <algorithm>
#include <charconv>

#include "app/unit/codec.h"

namespace spinseek {
namespace {

// Release 0.2 had more to say of a search than format 1 had fields for. It wrote that in
// hexadecimal, as a last comment in the par-file text.
void take_notes(SearchSummary& summary) {
  constexpr std::string_view kLead = "# notes 1 ";
  std::string& text = summary.known_par;
  const std::size_t start = text.rfind(kLead);
  if (start == std::string::npos) return;
  std::string bytes;
  for (std::size_t at = start + kLead.size(); at + 2 < text.size(); at += 2) {
    unsigned char byte = 0;
    if (std::from_chars(&text[at], &text[at + 2], byte, 16).ptr != &text[at + 2]) return;
    bytes += static_cast<char>(byte);
  }
  text.resize(start);
  TimeStructure& structure = summary.structure;
  UnitDecoder{bytes}(summary.span_seconds, structure.clock_step, structure.bounds,
                     structure.aliases, structure.flicker, summary.sidelobe_hertz,
                     summary.highest_noise_s, summary.weights_are_probabilities,
                     summary.limit_spins);
}

class OldDecoder : public UnitDecoder {
 public:
  explicit OldDecoder(std::string_view contents) : UnitDecoder(contents) { version = 1; }

  template <class ReadOne>
  void list(ReadOne read_one) {
    u32 count = 0;
    for ((*this)(count); count > 0; --count) read_one();
  }

  SearchInfo search() {
    SearchInfo search;
    SearchSummary& summary = search.summary;
    (*this)(search.id, search.unit_count, search.epoch_mjd, search.epoch_in_day, search.ra_degrees,
            search.dec_degrees);
    unit_format::by_parameter(*this, search.box);
    (*this)(search.harmonics, summary.photons, summary.screened_photons, summary.largest_weight,
            summary.window_seconds, summary.reach_seconds, summary.mismatch, summary.cells,
            summary.trials, summary.log_coherent_trials, summary.noise_tail, summary.sensitivity,
            summary.known_par);
    take_notes(summary);
    return search;
  }

  Template one_template() {
    Template where{};
    (*this)(where.a1, where.orbit_frequency, where.orbit_phase, where.east, where.north,
            where.toward);
    if (where.a1 > kLargestAxis || where.a1 < -kLargestAxis) {
      throw InputError("an orbit's axis is over {} light-seconds", kLargestAxis >> 32);
    }
    return where;
  }
};

}  // namespace

WorkUnit decode_old_unit(std::string_view contents) {
  OldDecoder decoder(contents);
  WorkUnit unit;
  Workload& workload = unit.workload;
  decoder(unit.scoring_version);
  unit.search = decoder.search();
  decoder(unit.number, workload.photons, workload.window, workload.frequency_step,
          workload.log2_cells, workload.log2_bucket_cells, workload.list_length);
  decoder.list([&] {
    Band& band = workload.bands.emplace_back();
    decoder(band.centre, band.first_cell, band.end_cell, band.f1_first, band.f1_step,
            band.f1_count);
    std::vector<Template> templates;
    decoder.list([&] { templates.push_back(decoder.one_template()); });
    band.templates = TemplateRange(std::move(templates));
  });
  decoder(unit.followed, unit.faint_photons);
  decoder.finish();
  // Today's planner sets this at the highest S of noise. Release 0.1 did not record that, and
  // Gaussian noise reaches S = 8 in one cell of 10^15.
  const double bright_s = std::clamp(unit.search.summary.highest_noise_s, 8.0, 1000.0);
  unit.method.cascade.bright = static_cast<Level>(bright_s * SS_LEVELS_PER_SIGMA);
  unit.id = fingerprint(contents);
  return unit;
}

Result decode_old_result(std::string_view contents) {
  OldDecoder decoder(contents);
  Result result;
  decoder(result.scoring_version);
  result.search = decoder.search();
  decoder(result.unit_number, result.unit_id);
  decoder.list([&] {
    Peak& peak = result.listed.emplace_back();
    Frequency frequency = 0;
    SpinDown f1 = 0;
    decoder(peak.cell, frequency, f1);
    peak.at = to_parameters(frequency, f1, decoder.one_template(), result.search.box);
    decoder(peak.binned_s, peak.s);
  });
  decoder(result.solutions);
  decoder.finish();
  return result;
}

Checkpoint decode_old_checkpoint(std::string_view contents) {
  OldDecoder decoder(contents);
  Checkpoint checkpoint;
  decoder(checkpoint.unit_id, checkpoint.screen.trials_done, checkpoint.screen.cells);
  return checkpoint;
}

}  // namespace spinseek
