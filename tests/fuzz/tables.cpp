// The table reader, as each of its callers uses it.
#include <cmath>
#include <stdexcept>

#include "app/photons/events.h"
#include "app/plan/bank_file.h"
#include "app/plan/population.h"
#include "app/request/source_table.h"
#include "base/error.h"
#include "tests/fuzz/targets.h"

namespace spinseek::fuzz {
namespace {

void keep(bool promise, const char* what) {
  if (!promise) throw std::logic_error(what);
}

void as_photons(std::string_view bytes, const WeightChoice& weights, const TextOptions& options) {
  for (const Event& event : parse_text_events(bytes, weights, options).events) {
    keep(event.time.seconds >= 0 && event.time.seconds < kSecondsPerDay, "a time is in its day");
    keep(!(event.weight < 0 || event.weight > 1), "a weight is from 0 to 1, or NaN");
  }
}

void as_dates(std::string_view bytes) { as_photons(bytes, {}, {}); }

void as_seconds(std::string_view bytes) {
  as_photons(bytes, WeightChoice("p"), {.seconds_from = kFermiOrigin});
}

void as_bank(std::string_view bytes) {
  read_bank(bytes, [](const BankOrbit& orbit) {
    Parameters at{};
    orbit.put(at, {56000, 0});
    keep(at[kA1] >= 0 && at[kFb] > 0 && std::isfinite(at[kFb] + at[kTasc]), "an orbit is usable");
  });
}

void as_population(std::string_view bytes) {
  for (const PulsarGroup& group : fit_population(parse_pulsars(bytes)).groups) {
    keep(Range{0, 1.001}.holds(group.share_in({1, 100}, {-1e-9, 0})), "a share is from 0 to 1");
  }
}

void as_survey(std::string_view bytes) {
  for (const SourceRow& row : parse_source_table(bytes, {"f0", "harmonics", "source"})) {
    const std::string folder = folder_name(row.name);
    keep(!folder.empty() && !folder.starts_with('.') && folder.find_first_of("/\\") == folder.npos,
         "a source's folder is inside the survey's");
  }
}

}  // namespace

bool table(std::string_view bytes) {
  bool taken = false;
  for (const auto read : {as_dates, as_seconds, as_bank, as_population, as_survey}) {
    try {
      read(bytes);
      taken = true;
    } catch (const InputError&) {
      continue;
    }
  }
  return taken;
}

std::vector<std::string> table_seeds() {
  return {
      "55000.123456789012345\n5.5001D4\nnan\n",
      "\xEF\xBB\xBFSome title\r\n\r\n\"Time (MJD)\";weight;p\r\n55000,5;0,25;1\r\n55001;NA;0\r\n",
      "# met [s] weight\n239618460.82279235\t0.5 # note\n3e8   1\n",
      "name,toa,prob,\nx,56000.25,1e-3,\n,,,\nname,toa,prob,\ny,56001,0,\n",
      "\"MJD_UTC\" \"w\" \"det\"\n\"1\" 56000.5 0.5 \"a\nb\"\n\"2\" 56001 1 c\n",
      "\"\";\"V1\"\n1;56000,5\n",
      "0.38196675 0.0892 56572.9751121\n1.5D0\t3 5.5e4\n",
      "# orbits\r\npb,a1,tasc\r\nd,lt-s,MJD\r\n---,--,--\r\n0.1,0,55000 # none\r\n",
      "\"a1 (lt-s)\" tasc pb\n\"1\" 1,5 55000 2\n",
      "#;NAME;e_F0;F0;F1;\n;;;(Hz);(s^-2);\n1;A;1;4.5;-2e-13;\n2;B;1;300;*;\n",
      "name,photons,f0,harmonics\nJ0030,a.fits,205:206,\"1,2\"\n",
      "# Source;Photons;share\r\n4FGL J0030.4+0451;@b.txt;0,5\r\n",
      "photons f0 _flux\n\"a b.fits\" NA 3\nc.fits 1\n",
      R"(<VOTABLE><TIMESYS timescale="TT"/><TABLE><FIELD name="F0" unit="Hz"/><FIELD name="F1"/>
         <FIELD name="time"/><DATA><TABLEDATA><TR><TD>4.5</TD><TD>-2e-13</TD><TD>55000</TD></TR>
         </TABLEDATA></DATA></TABLE></VOTABLE>)"};
}

}  // namespace spinseek::fuzz
