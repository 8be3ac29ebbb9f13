#include "app/photons/events.h"
#include "base/error.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

std::string complaint(std::string_view text) {
  try {
    parse_text_events(text, {}, {});
  } catch (const InputError& error) {
    return error.what();
  }
  return "none";
}

TEST_CASE("a list gives the same photons however it was saved") {
  for (const char* text : {
           "55000.123456789012345 0.25\n55001.5 1\n",
           "\xEF\xBB\xBF"
           "55000.123456789012345,0.25\r\n55001.5,1",
           "Photons of 2024, by arrival "
           "time\n\nTIME;Weight\n55000,123456789012345;0,25\n;\n55001,5;1\n",
           "55000,123456789012345\t0,25\r55001,5\t1\r",
           "# w  time (MJD)\n  0.25   5.5000123456789012345D4 # first\n\n1 55001.5\n",
           "\"name\",\"MJD\",\"prob\",\n\"a, "
           "b\",\"55000.123456789012345\",\"2.5e-1\",\nc,55001.5,1,\n",
           "time,weight\n55000.123456789012345,0.25\ntime,weight\n55001.5,1\n",
       }) {
    INFO(std::string(text));
    const EventFile file = parse_text_events(text, {}, {});
    REQUIRE(file.events.size() == 2);
    CHECK(std::abs(file.events[0].time - Mjd{55000, 10666.666570666608}) < 1e-10);
    CHECK(file.events[0].weight == 0.25);
    CHECK(file.events[1].time == Mjd{55001, 43200});
    CHECK(file.events[1].row == 1);
    CHECK(file.warnings.empty());
  }
}

// Two photons, the first at MJD 55000.5 with this weight.
void check_list(const char* text, float weight, std::size_t warnings = 0) {
  INFO(std::string(text));
  const EventFile file = parse_text_events(text, {}, {});
  REQUIRE(file.events.size() == 2);
  CHECK(file.events[0].time == Mjd{55000, 43200});
  CHECK(file.events[0].weight == weight);
  CHECK(file.warnings.size() == warnings);
}

TEST_CASE("one separator holds for the whole file") {
  check_list("time,weight,note\n55000.5,0.25,a;b|c\n55001,1,d\n", 0.25);
  check_list("time;weight;note\n55000,5;0,25;a, b\n55001;1;c\td\n", 0.25);
  check_list("note\ttime\tweight\n\t55000.5\t0.25\ntwo words\t55001\t1\n", 0.25);
  check_list("time\t\t\tweight\n55000.5\t0.25\n55001 1\n", 0.25);
  check_list("time\n55000,5\n55001,5\n", 1);
  CHECK(complaint("55000.5,0.25\n55001.5,1\n55002.5;1\n").starts_with("line 3: it has 1 field"));
  CHECK(complaint("55000,5;0,25\n55001.5;1\n").starts_with("line 2: '55001.5' has a '.'"));
}

TEST_CASE("R's, pandas's and spreadsheets' exports work") {
  check_list("\"\",\"time\",\"weight\"\n\"1\",55000.5,0.25\n\"2\",55001,1\n", 0.25);
  check_list("\"\";\"time\";\"weight\"\n\"1\";55000,5;0,25\n\"2\";55001;1\n", 0.25);
  check_list("\"time\" \"weight\"\n\"7\" 55000.5 0.25\n\"9\" 55001 1\n", 0.25);
  check_list("time weight\n1 55000.5 0.25\n2 55001 1\n", 0.25);
  check_list("\"\",\"V1\",\"V2\"\n\"1\",55000.5,0.25\n\"2\",55001,1\n", 0.25);
  check_list("\"x\"\n\"1\" 55000.5\n\"2\" 55001\n", 1);
  check_list(",time,weight\n0,55000.5,0.25\n1,55001,1\n", 0.25);
  check_list("sep=;\ntime;weight;note\n55000,5;0,25;\"two\r\nlines, \"\"quoted\"\"\"\n55001;1;\n",
             0.25);
  check_list("Photon times,\n,\n55000.5,0.25\n55001,1\n", 0.25);
  CHECK(complaint("time,note\n55000,\"a\n55001,b\n55002,\"c\"\n") ==
        "line 2: a quote is not closed");
}

TEST_CASE("a comment is no header, unless it lists the columns") {
  check_list("# photon times\n55000.5 0.25\n55001 1\n", 0.25);
  check_list("time weight\n# weight time\n55000.5 0.25\n55001 1\n", 0.25);
  check_list("# weight time\n0.25,55000.5\n1,55001\n", 0.25);
}

TEST_CASE("a column that its header calls something else is no weight") {
  for (const std::string header : {"ArrivalTime Phase", "# time phase", "Epoch Phase",
                                   "Arrival time  Pulse phase", "time weight_error"}) {
    check_list((header + "\n55000.5 0.25\n55001 1\n").c_str(), 1, 1);
  }
  check_list("Zeit;Gewicht\n55000,5;0,25\n55001;1\n", 1, 2);
}

TEST_CASE("a heading's time scale is believed") {
  const auto late = [](const std::string& heading, TimeFrame frame) {
    return parse_text_events(heading + "\n55000.5\n", {}, {std::nullopt, frame}).events.at(0).time -
           Mjd{55000, 43200};
  };
  // astropy's differences, on that day.
  CHECK(std::abs(late("MJD_UTC", TimeFrame::geocentre) - 66.184) < 1e-6);
  CHECK(std::abs(late("time (TAI)", TimeFrame::spacecraft) - 32.184) < 1e-6);
  CHECK(std::abs(late("MJD_UTC", TimeFrame::barycentre) - 66.1844638) < 1e-6);
  CHECK(std::abs(late("MJD_TDB", TimeFrame::geocentre) + 0.0004639) < 1e-6);
  CHECK(std::abs(late("MJD_TCB", TimeFrame::barycentre) + 15.8836143) < 1e-4);
  CHECK(parse_text_events("MJD_UTC\n55000\n", {}, {})
            .warnings.at(0)
            .starts_with("its times are read as UTC"));
  CHECK(parse_text_events("# all in UTC\n55000\n", {}, {})
            .warnings.at(0)
            .starts_with("line 1 speaks of UTC"));
  const TextOptions unix_time{Mjd{40587, 0}, TimeFrame::geocentre};
  const Mjd time = parse_text_events("utc\n1245326400\n", {}, unix_time).events.at(0).time;
  CHECK(std::abs(time - Mjd{55000, 43266.184}) < 1e-6);
}

TEST_CASE("UTF-16 is refused by name") {
  CHECK(complaint({"\xFF\xFE\x35\0\n\0", 6}).find("UTF-16") != std::string::npos);
}

TEST_CASE("seconds keep their nanoseconds, and are Fermi's only with a warning") {
  const EventFile told =
      parse_text_events("864000000.000000001\n", {}, {.seconds_from = Mjd{50000, 0}});
  CHECK(told.events.at(0).time == Mjd{60000, 1e-9});
  const EventFile guessed = parse_text_events("864000000\n", {}, {});
  CHECK(guessed.events.at(0).time == Mjd{61910, 64.184});
  CHECK(guessed.warnings.size() == 1);
}

TEST_CASE("a first row that is no number is not lost in silence") {
  CHECK(parse_text_events("55000.12x45\n55001\n", {}, {}).warnings.at(0) ==
        "the line '55000.12x45' is skipped as a title");
  CHECK(parse_text_events("NaN\n55001\n", {}, {}).rows == 2);
  CHECK(parse_text_events("#DIV/0!,1\n55001.5,1\n", {}, {}).rows == 2);
  CHECK(parse_text_events("mjd\nabout 55000\n55001\n", {}, {}).warnings.size() == 1);
  CHECK(complaint("t\tw\nabout 55000\t1\n55001\t1\n").starts_with("line 2: the time 'about"));
}

TEST_CASE("missing values keep their rows' numbers") {
  const EventFile file = parse_text_events("time,w\nNaN,1\n55000,\n55001,0.5\n", {}, {});
  CHECK(file.rows == 3);
  REQUIRE(file.events.size() == 2);
  CHECK(std::isnan(file.events[0].weight));
  CHECK(file.events[1].row == 2);
}

TEST_CASE("a column that is not named as weights is used only when asked for") {
  const char* text = "time,J0030\n55000,0.5\n";
  CHECK(parse_text_events(text, {}, {}).events.at(0).weight == 1);
  CHECK(parse_text_events(text, {}, {}).warnings.size() == 1);
  CHECK(parse_text_events(text, WeightChoice("j0030"), {}).events.at(0).weight == 0.5);
}

TEST_CASE("what is ambiguous or wrong is refused with its line") {
  CHECK(complaint("55000,123456\n").starts_with("line 1: the weight '123456' is not from 0 to 1"));
  CHECK(complaint("55000 0.5 100\n").starts_with("line 1: 3 columns need a header line"));
  CHECK(complaint("mjd,seconds\n55000,5\n")
            .starts_with("line 2: several of its columns could be the time"));
  CHECK(complaint("time (s)\n55000\n").starts_with("line 2: its times are in seconds"));
  CHECK(complaint("time\ns\n55000\n").starts_with("line 3: its times are in seconds"));
  CHECK(complaint("2455000.5\n").starts_with("line 1: '2455000.5' is not an MJD"));
  CHECK(complaint("55000 1\n550") == "line 2: it has 1 field, and the table has 2 columns");
  CHECK(complaint("55000.5,\n55001.5,0.5\n").starts_with("line 2: it has a value where"));
  CHECK(complaint("55000\n5500I\n") == "line 2: the time '5500I' is not a number");
  CHECK(complaint("just words\n").ends_with("no row of numbers; it ends with 'just words'"));
}

}  // namespace
}  // namespace spinseek
