#include "tests/fuzz/targets.h"

#include <algorithm>
#include <stdexcept>

#include "app/fit/pulse_template.h"
#include "app/fit/template_file.h"
#include "app/folder/search_folder.h"
#include "app/timing/par_file.h"
#include "app/unit/checkpoint.h"
#include "app/unit/envelope.h"
#include "app/unit/result.h"
#include "kernels/backend/pairing.h"

namespace spinseek::fuzz {
namespace {

void expect(bool promise, const char* what) {
  if (!promise) throw std::logic_error(what);
}

template <class Work>
bool without_complaint(Work work) {
  try {
    work();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

template <class Parse>
bool raw_or_sealed(FileKind kind, std::string_view bytes, Parse parse) {
  bool taken = without_complaint([&] { parse(bytes); });
  for (u32 format = 1; format <= kFormat; ++format) {
    taken |= without_complaint([&] { parse(seal(kind, format, bytes)); });
  }
  return taken;
}

bool par(std::string_view bytes) {
  return without_complaint([bytes] {
    const TimingModel model = parse_par(bytes).model;
    format_par(model);
    format_portable_par(model);
    parse_par(bytes, par_uncertainties(bytes));
    Mjd arrival{56000, 1234.5};
    if (model.position) arrival = Barycentring(*model.position).arrival(detect(arrival));
    if (model.orbit) model.orbit->ascending_node();
    if (model.spin.empty()) return;
    const double phase = model.phase_turns(arrival);
    expect(phase >= 0 && phase < 1, "a phase is from 0 to 1");
  });
}

bool pulse_template(std::string_view bytes) {
  return without_complaint([bytes] {
    const PulseTemplate pulse(parse_template(bytes));
    expect(pulse.density(0.3, 1) > 0, "a density is positive");
    parse_template(format_template(pulse));
  });
}

std::vector<std::string> template_seeds() {
  return {format_template(PulseTemplate({{0.3, 0.1, 0.02}, {0.4, 0.55, 0.1}})),
          "# fourier\n0.1 0.3\n-0.2 0.05\n", "# kernel\n0 1\n0.25 3\n0.5 1\n0.75 0.5\n1 1\n"};
}

bool regions(std::string_view bytes) {
  return without_complaint([bytes] {
    const std::string saved = format_regions(parse_regions(bytes));
    expect(format_regions(parse_regions(saved)) == saved, "regions survive saving");
  });
}

std::vector<std::string> regions_seeds() {
  const Region region{{4, 8}, {-1e-12, 0}, 1, 0.5, 1};
  return {format_regions({7, 60, {region}, fit_population({{4.5, -2e-13}})})};
}

bool work_unit(std::string_view bytes) {
  return raw_or_sealed(FileKind::work_unit, bytes, [](std::string_view file) {
    const WorkUnit unit = parse_work_unit(file);
    if (!unit.method.bands.empty()) {
      expect(parse_work_unit(format_work_unit(unit)).id == unit.id, "a unit survives saving");
    }
    // The limits exist to keep this arithmetic from overflowing.
    const Workload& workload = unit.workload;
    expect(unit_flops(unit) > 0, "a unit has work");
    prepare(unit);
    for (const Band& band : workload.bands) {
      workload.frequency(band, band.end_cell - 1);
      const Template last = band.templates.find(band.templates.size() - 1).value_or(Template{});
      for (const Photon& photon : all_photons(unit)) emission_time(photon, last);
    }
  });
}

bool result(std::string_view bytes) {
  return raw_or_sealed(FileKind::result, bytes, [](std::string_view file) {
    const std::string saved = parse_result(file).file;
    expect(parse_result(saved).file == saved, "a result survives saving");
  });
}

bool checkpoint(std::string_view bytes) {
  return std::ranges::any_of(small_units(), [&](const WorkUnit& unit) {
    return raw_or_sealed(FileKind::checkpoint, bytes, [&](std::string_view file) {
      const std::string saved = format_checkpoint(parse_checkpoint(file, unit));
      expect(format_checkpoint(parse_checkpoint(saved, unit)) == saved,
             "a checkpoint survives saving");
    });
  });
}

template <void (*open)(std::string_view)>
bool opens(std::string_view bytes) {
  return without_complaint([bytes] { open(bytes); });
}

bool plan(std::string_view bytes) { return raw_or_sealed(FileKind::plan, bytes, open_plan); }

bool job(std::string_view bytes) { return raw_or_sealed(FileKind::job, bytes, open_job); }

bool merge_state(std::string_view bytes) {
  return raw_or_sealed(FileKind::merge_state, bytes, open_merge_state);
}

}  // namespace

const std::map<std::string, Target>& targets() {
  static const std::map<std::string, Target> all = {
      {"par", {par, par_seeds}},
      {"template", {pulse_template, template_seeds}},
      {"table", {table, table_seeds}},
      {"regions", {regions, regions_seeds}},
      {"source_name", {opens<open_source_name>, source_name_seeds}},
      {"prior", {opens<open_prior>, prior_seeds}},
      {"app_config", {opens<open_app_config>, app_config_seeds}},
      {"work_unit", {work_unit, work_unit_seeds}},
      {"result", {result, result_seeds}},
      {"checkpoint", {checkpoint, checkpoint_seeds}},
      {"plan", {plan, plan_seeds}},
      {"plan_summary", {opens<open_plan_summary>, plan_summary_seeds}},
      {"survey", {opens<open_survey>, survey_seeds}},
      {"job", {job, job_seeds}},
      {"merge_state", {merge_state, merge_state_seeds}}};
  return all;
}

}  // namespace spinseek::fuzz
