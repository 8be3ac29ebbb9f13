#include "app/timing/par_file.h"

#include "app/timing/solar_system.h"
#include "base/error.h"
#include "base/text.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

const std::string kSpin = "F0 311.49341784442\nF1 -1.2e-15\nF2 3e-26\nPEPOCH 55500\n";
const std::string kPosition =
    "RAJ 19:15:28.0\nDECJ 16:06:27.4\nPMRA -30\nPMDEC 50\nPOSEPOCH 55000\nPX 5\n";
const std::string kEllipse = "A1 2.34\nPB 0.323\nT0 55144.9\nECC 0.617\nOM 292.5\nOMDOT 4.2\n";
const std::string kFbOrbit =
    "BINARY ELL1\nA1 0.34\nFB0 5.8e-5\nFB1 3e-19\nFB2 -4e-27\nTASC 55400.1\n";

constexpr std::array kDays = {54700.0625, 55120.4375, 55333.8125, 55801.1875, 56420.5625};

// `pint` holds the phases of PINT 1.1.8, with its built-in ephemeris, less that on the first day.
void check_phases(const std::string& text, std::array<double, 4> pint, bool at_geocentre = false) {
  INFO(text);
  const ParsedPar parsed = parse_par(kSpin + text);
  CHECK(parsed.warnings.empty());
  for (const TimingModel& model : {parsed.model, parse_par(format_par(parsed.model)).model}) {
    const Barycentring barycentring(model.position.value_or(SkyPosition{}));
    const auto phase = [&](double day) {
      const Mjd time = mjd_from_days(day);
      const double beyond_built_in = dot(earth_offset(Ephemeris::de421, time),
                                         sky_axes(model.position.value_or(SkyPosition{})).toward);
      return model.phase_turns(at_geocentre ? barycentring.arrival(detect(time)) - beyond_built_in
                                            : time);
    };
    for (std::size_t n = 0; n < pint.size(); ++n) {
      const double turns = std::remainder(phase(kDays[n + 1]) - phase(kDays[0]) - pint[n], 1.0);
      CHECK(std::abs(turns) / model.spin[0] < (at_geocentre ? 5e-7 : 1e-7));
    }
  }
}

std::string complaint(const std::string& text) {
  try {
    parse_par(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "none";
}

TEST_CASE("orbits give PINT's phases, also once written and read back") {
  check_phases(
      "BINARY ELL1\nA1 3.7\nPB 1.53\nPBDOT 5e-12\nA1DOT 2e-14\nTASC 55400.1\nEPS1 3e-4\nEPS2 "
      "-5e-4\nM2 0.2\nSINI 0.998\n",
      {0.081124, 0.438752, 0.735176, 0.786045});
  check_phases(kFbOrbit, {0.788561, 0.006817, 0.773532, 0.511068});
  check_phases(kEllipse + "BINARY BT\nGAMMA 0.0043\nPBDOT -2.4\n",
               {0.256449, 0.998918, 0.698217, 0.647902});
  check_phases(kEllipse + "BINARY DD\nGAMMA 0.0043\nPBDOT -2.4\nM2 1.39\nSINI 0.73\n",
               {0.261081, 0.999569, 0.698570, 0.657293});
  check_phases(
      "BINARY ELL1\nA1 0.34\nPB 0.2\nTASC 55400.1\nORBWAVE_EPOCH 55300\nORBWAVE_OM 3e-8\nORBWAVEC0 "
      "1e-3\nORBWAVES0 2e-3\nORBWAVEC1 -1e-3\nORBWAVES1 5e-4\n",
      {0.198096, 0.840891, 0.025119, 0.396777});
}

TEST_CASE("glitches and waves give PINT's phases") {
  check_phases(
      "GLEP_1 55300\nGLPH_1 0.2\nGLF0_1 2e-6\nGLF1_1 -3e-15\nGLF2_1 1e-23\nGLF0D_1 4e-7\nGLTD_1 "
      "40\n",
      {0.698768, 0.051898, 0.119936, 0.416996});
  check_phases("WAVEEPOCH 55300\nWAVE_OM 0.004\nWAVE1 0.01 -0.02\nWAVE2 0.003 0.004\n",
               {0.671304, 0.402948, 0.009346, 0.908608});
  check_phases("WXEPOCH 55300\nWXFREQ_0001 0.002\nWXSIN_0001 0.001\nWXCOS_0001 -0.002\n",
               {0.056253, 0.183125, 0.738803, 0.983629});
}

TEST_CASE("IFUNC gives PINT's phases, and steps or sinc where SIFUNC asks") {
  check_phases("SIFUNC 2 0\nIFUNC1 55000 0.001 0\nIFUNC2 55300 0.004 0\nIFUNC3 56000 -0.002 0\n",
               {0.073922, 0.077295, 0.206023, 0.814587});
  const auto offset = [](const std::string& kind, int day) {
    const std::string terms =
        kSpin + "IFUNC1 55000 1 0\nIFUNC2 55010 3 0\nIFUNC3 55020 0 0\nSIFUNC " + kind;
    return parse_par(terms).model.phase_table.at({day, 0});
  };
  CHECK(offset("0", 54000) == 1);
  CHECK(offset("0", 55019) == 3);
  CHECK(offset("1", 55010) == doctest::Approx(3));
  CHECK(offset("1", 55005) == doctest::Approx(8 / std::numbers::pi));
  CHECK(
      complaint(kSpin + "SIFUNC 2\nIFUNC1 55010 1\nIFUNC2 55000 1").starts_with("line 7: IFUNC2"));
}

TEST_CASE("TCB, named or tempo2's default, gives PINT's phases") {
  for (const char* units : {"UNITS TCB\n", "EPHVER 5\n", "ephver tempo2\n", "UNITS SI\n"}) {
    check_phases(kEllipse + "BINARY DD\n" + units, {0.813992, 0.816956, 0.428904, 0.578211});
  }
}

TEST_CASE("positions, with motion and parallax, give PINT's phases") {
  check_phases(kPosition + kFbOrbit, {0.752479, 0.701599, 0.570041, 0.971636}, true);
  for (const char* text : {"ELONG 284.2\nELAT 38.1\nPMELONG -30\nPMELAT 50\nECL IERS2010\n",
                           "LAMBDA 284.2\nBETA 38.1\nPMLAMBDA -30\nPMBETA 50\n"}) {
    check_phases(text + std::string("POSEPOCH 55000\nPX 5\n"),
                 {0.939020, 0.898490, 0.816461, 0.845853}, true);
  }
}

TEST_CASE("TZRMJD is phase 0, at the barycentre or in UTC at the geocentre") {
  const auto offset = [](const std::string& terms, Mjd arrival) {
    return std::abs(
        std::remainder(parse_par(kSpin + kPosition + terms).model.phase_turns(arrival), 1));
  };
  CHECK(offset("TZRMJD 55400.25\nTZRSITE @\nTZRFRQ inf\n", {55400, 21600}) < 1e-9);
  const Barycentring barycentring(parse_par(kPosition).model.position.value_or(SkyPosition{}));
  CHECK(offset("TZRMJD 55400.25\nTZRSITE coe\n", barycentring.arrival(detect({55400, 21666.184}))) <
        1e-4);
}

TEST_CASE("phase 0 follows the dispersion at TZRMJD, as in PINT") {
  const auto phase = [](const std::string& site) {
    const ParsedPar parsed =
        parse_par(kSpin + kPosition + site +
                  "TZRMJD 55400.25\nTZRFRQ 430\nDM 20\nDM1 0.01\nDM2 -0.004\nDMEPOCH 54000\n"
                  "DMX_0001 0.003\nDMXR1_0001 55390\nDMXR2_0001 55410\nFD1 1e-4\n");
    CHECK(parsed.warnings.empty());
    return parsed.model.phase_turns(mjd_from_days(kDays[1]));
  };
  CHECK(std::abs(phase("TZRSITE @\n") - 0.138894) < 1e-4);
  // PINT's figure has no parallax, which is up to 6 µs here.
  CHECK(std::abs(phase("TZRSITE coe\n") - 0.524290) < 2e-3);
}

TEST_CASE("what was guessed or left out gets a warning that says by how much") {
  const auto warns = [](const std::string& text, const std::string& words) {
    const auto warnings = parse_par(text).warnings;
    return warnings.size() == 1 && warnings[0].find(words) != std::string::npos;
  };
  const std::string zero = kSpin + "TZRMJD 55400\nTZRSITE @\n";
  CHECK(warns(zero + kPosition + "EPHEM DE436", "taken as DE421"));
  CHECK(parse_par(zero + kPosition + "EPHEM DE440").warnings.empty());
  CHECK(warns(zero + "TZRFRQ 200\nDMWXSIN_0001 1e-3", "by 104 µs"));
  CHECK(warns(zero + "UNITS TCB", "16.4 s later"));
  CHECK(warns(kSpin + "TIMEEPH IF99", "read as TCB"));
  CHECK(warns(kSpin + kEllipse + "BINARY T2", "0.49 s a year, or 152 turns"));
  CHECK(warns(kSpin + kEllipse + "PBDOT 3e-7", "as 3e-19"));
  CHECK(warns("P0 100\nP1 -2e-6\nPEPOCH 55000", "F1 is taken as 2e-10 Hz/s, but is 2e-25"));
  CHECK(warns("P0 0.1\nP1 5\nPEPOCH 55000", "F1 is taken as -5e-13 Hz/s"));
  CHECK(warns("F0 1\nF1,-1e-15", "F1,-1E-15"));
}

TEST_CASE("an accreting pulsar's F1 keeps its phase") {
  // A day on: 4320 turns, and 1e-7 · 86400² / 2 = 373.248 more.
  const TimingModel model = parse_par("F0 0.05\nF1 1e-7\nPEPOCH 55000").model;
  CHECK(model.phase_turns({55001, 0}) == doctest::Approx(0.248));
}

TEST_CASE("a par file may be saved in any of the usual ways") {
  const std::string clean = format_par(parse_par("F0 30.5\nF1 -1e-14\nPEPOCH 55000\n").model);
  for (const char* text :
       {"\xEF\xBB\xBF"
        "F0 30.5\r\nF1 -1e-14\r\nPEPOCH 55000\r\n",
        "f0\t30.5\t1\t1e-9\rf1 -1.0D-14 0\r\rpepoch 55000",
        "C F0 1\n# F0 2\n  F0 = 30.5 # spin\nF1 -1e-14\nPEPOCH 5.5e4\nPEPOCH 5.5e4"}) {
    CHECK(format_par(parse_par(text).model) == clean);
  }
}

TEST_CASE("a term that is not modelled is named, unless it is zero or cannot matter") {
  CHECK(
      parse_par(kSpin + "DM 5\nDMX_0001 1\nJUMP -fe a 1\nJUMP -fe b 2\nDTH 0\n").warnings.empty());
  const auto warnings =
      parse_par(kSpin + kEllipse + "BINARY DD\nKOM 20\nIFUNC1 55000 1\nJUMP MJD 1 2 3\n").warnings;
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].ends_with(": IFUNC1, JUMP MJD, KOM"));
}

TEST_CASE("a bad par file is refused with the line and the cause") {
  CHECK(complaint("F0 30,5") == "line 1: F0 '30,5' is not a number");
  CHECK(complaint("F0 30\nF0 31") == "line 1: F0 '30' is given again, differently, on line 2");
  CHECK(complaint("F0 30\nF1 -1e-14") == "it has a spin-down but no PEPOCH");
  CHECK(complaint("RAJ 299.9\nDECJ 20:48").starts_with("line 1: RAJ '299.9' is not a right"));
  CHECK(complaint("F0 1.5 e2").starts_with("line 1: F0 '1.5' is followed by 'e2'"));
  CHECK(complaint("RAJ 19:59") == "it has RAJ but no DECJ");
  CHECK(complaint("F0 1\nUNITS UTC") == "line 2: UNITS 'UTC' is not TDB or TCB");
  CHECK(complaint("BINARY ELL1\nA1 1\nPB 1") == "it has A1 but no TASC or T0");
  CHECK(complaint("hello").starts_with("it is not a par file"));
  CHECK(complaint(std::string(kMaxLineBytes + 1, 'x')).starts_with("line 1 is over the limit"));
}

TEST_CASE("a name cannot add a term") {
  TimingModel model = parse_par(kSpin).model;
  model.name = "J0\nF3 1";
  CHECK(parse_par(format_par(model)).model.spin == model.spin);
}

}  // namespace
}  // namespace spinseek
