// spinseek._core, on which the package in spinseek/ is built. spinseek/_core.pyi has its types.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <memory>

#include "app/report/result_json.h"
#include "app/report/wording.h"
#include "app/request/box_request.h"
#include "app/timing/par_file.h"
#include "app/version/version.h"
#include "base/error.h"
#include "base/stop_point.h"
#include "python/call.h"

namespace spinseek::python {
namespace {

namespace nb = nanobind;

using Doubles = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

// A file's name or contents need not be UTF-8.
nb::str text(std::string_view bytes) {
  PyObject* decoded = PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

template <class T>
nb::object array_of(std::vector<T> values) {
  auto held = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(held.get(),
                          [](void* gone) noexcept { delete static_cast<std::vector<T>*>(gone); });
  std::vector<T>& owned = *held.release();
  return nb::cast(nb::ndarray<nb::numpy, T>(owned.data(), {owned.size()}, owner));
}

// Days, and seconds into them.
nb::tuple arrays_of(const std::vector<Mjd>& dates) {
  std::vector<int> days;
  std::vector<double> seconds;
  for (const Mjd date : dates) {
    days.push_back(date.day);
    seconds.push_back(date.seconds);
  }
  return nb::make_tuple(array_of(std::move(days)), array_of(std::move(seconds)));
}

template <class Work>
auto without_gil(Work work) {
  const nb::gil_scoped_release released;
  return work();
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetObject(PyExc_ValueError, text(error.what()).ptr());
  } catch (const std::runtime_error& error) {
    PyErr_SetObject(PyExc_RuntimeError, text(error.what()).ptr());
  }
}

void bind_flags(nb::module_& module) {
  using cli::FlagHelp;
  nb::class_<FlagHelp>(module, "Flag")
      .def_ro("name", &FlagHelp::name)
      .def_ro("value", &FlagHelp::value)
      .def_ro("default", &FlagHelp::default_value)
      .def_ro("group", &FlagHelp::group)
      .def_ro("help", &FlagHelp::help)
      .def_ro("required", &FlagHelp::required);
  module.def("flags_of", flags_of);
}

void bind_photons(nb::module_& module) {
  using Place = std::optional<std::pair<double, double>>;
  nb::class_<Photons>(module, "Photons")
      .def_prop_ro("name", [](const Photons& p) { return text(p.list.name); })
      .def_prop_ro("weighting", [](const Photons& p) { return text(p.list.weighting); })
      .def_prop_ro("timing", [](const Photons& p) { return text(p.list.timing); })
      .def_prop_ro("frame", [](const Photons& p) { return std::string(frame_name(p.list.frame)); })
      .def_prop_ro("count", [](const Photons& p) { return p.list.photons.size(); })
      .def_prop_ro(
          "span",
          [](const Photons& p) { return std::pair(p.list.first().days(), p.list.last().days()); })
      .def_prop_ro("position",
                   [](const Photons& p) -> Place {
                     auto at = p.list.corrected_for ? p.list.corrected_for : p.list.centre;
                     if (p.read_with && p.read_with->position) at = p.read_with->position;
                     return at ? Place({at->ra_degrees, at->dec_degrees}) : std::nullopt;
                   })
      .def("weights", [](const Photons& p) { return array_of(weights_of(p.list)); })
      .def("rows",
           [](const Photons& p) {
             std::vector<u32> rows;
             rows.reserve(p.list.photons.size());
             for (const ObservedPhoton& photon : p.list.photons) rows.push_back(photon.row);
             return array_of(std::move(rows));
           })
      .def("times",
           [](const Photons& p) {
             return arrays_of(without_gil([&] { return times_in_frame(p.list); }));
           })
      .def("barycentred", [](const Photons& p, double ra, double dec) {
        check_ra(ra);
        check_dec(dec);
        const SkyPosition position{.ra_degrees = ra, .dec_degrees = dec};
        return arrays_of(without_gil([&] { return barycentre(p.list, position); }));
      });
}

void bind_results(nb::module_& module) {
  constexpr std::size_t kInsignificantRows = 5;
  nb::class_<Report>(module, "Report")
      .def_prop_ro("json", [](const Report& r) { return text(r.json); })
      .def_prop_ro("page", [](const Report& r) { return text(r.page); })
      .def_prop_ro("table",
                   [](const Report& r) {
                     return text(aligned_text(candidate_table(r, kInsignificantRows)));
                   })
      .def("par", [](const Report& r, std::size_t i) { return text(r.solutions.at(i).par()); })
      .def("fit", [](const Report& r, std::size_t i) {
        const std::optional<LastFit>& fit = r.solutions.at(i).fit;
        return fit ? std::optional(text(fit_json(*fit))) : std::nullopt;
      });

  using api::Fold;
  nb::class_<Fold>(module, "Fold")
      .def_prop_ro("h", [](const Fold& f) { return f.test.h; })
      .def_prop_ro("harmonics", [](const Fold& f) { return f.test.harmonics; })
      .def("semicoherent",
           [](const Fold& f, std::size_t i) {
             return std::pair(f.semicoherent.at(i).s, f.semicoherent.at(i).pairs);
           })
      .def("phases", [](const Fold& f) { return array_of(f.folded.phase_turns); })
      .def("weights", [](const Fold& f) { return array_of(f.folded.weights); })
      .def("rows", [](const Fold& f) { return array_of(f.rows); })
      .def("page", [](const Fold& f) {
        return text(without_gil([&] { return fold_page(f.model, f.folded, f.log_trials); }));
      });

  nb::class_<Simulated>(module, "Simulated")
      .def_ro("truth", &Simulated::truth_json)
      .def_ro("par", &Simulated::par)
      .def("take_photons", [](Simulated& s) { return std::exchange(s.photons, {}); });
}

void bind_news(nb::module_& module) {
  nb::class_<News>(module, "News")
      .def_prop_ro("messages",
                   [](const News& news) {
                     nb::list all;
                     for (const auto& [severity, line] : news.messages)
                       all.append(nb::make_tuple(severity == log::Severity::warning, text(line)));
                     return all;
                   })
      .def_ro("done", &News::done)
      .def_ro("skipped", &News::skipped)
      .def_ro("has_unsaved_work", &News::has_unsaved_work)
      .def_prop_ro("stuck", [](const News& news) {
        return news.stuck ? std::optional(text(*news.stuck)) : std::nullopt;
      });
}

template <auto kWork, class... Inputs>
auto observed(Call& call, const Inputs&... inputs) {
  const log::Scope messages = listen(call.inbox);
  const StopScope stops([&call] { return call.inbox.cancelled(); });
  return (call.*kWork)(inputs...);
}

void bind_call(nb::module_& module) {
  nb::class_<Call>(module, "Call")
      .def(nb::init<>())
      .def("set_flag", [](Call& call, const std::string& name,
                          const nb::bytes& value) { call.flags[name] = string_of(value); })
      .def("add_file",
           [](Call& call, const nb::bytes& name) { call.files.push_back(string_of(name)); })
      .def("add_spacecraft",
           [](Call& call, const nb::bytes& name) { call.spacecraft.push_back(string_of(name)); })
      .def(
          "set_photons", [](Call& call, const Photons& photons) { call.photons = &photons; },
          nb::keep_alive<1, 2>())
      .def_rw("command", &Call::command)
      .def("collect", [](Call& call) { return call.inbox.collect(); })
      .def("cancel", [](Call& call) { call.inbox.cancel(); })
      .def("read", observed<&Call::read>, WithoutGil())
      .def(
          "read_arrays",
          [](Call& call, const Doubles& whole, const Doubles& fraction, const Doubles& weights) {
            return observed<&Call::read_arrays>(call,
                                                PhotonArrays{{whole.data(), whole.size()},
                                                             {fraction.data(), fraction.size()},
                                                             {weights.data(), weights.size()}});
          },
          WithoutGil())
      .def("search", observed<&Call::search>, WithoutGil())
      .def("plan", observed<&Call::plan>, WithoutGil())
      .def("fold", observed<&Call::fold>, WithoutGil())
      .def("refine", observed<&Call::refine>, WithoutGil())
      .def("simulate", observed<&Call::simulate>, WithoutGil());
}

void bind_all(nb::module_& module) {
  // A notebook's kernel ends with its variables alive.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_in_python);
  module.attr("version") = version_number();
  module.attr("build") = version_text("spinseek");
  bind_flags(module);
  bind_photons(module);
  bind_results(module);
  bind_news(module);
  bind_call(module);
}

}  // namespace
}  // namespace spinseek::python

NB_MODULE(_core, module) { spinseek::python::bind_all(module); }  // NOLINT
