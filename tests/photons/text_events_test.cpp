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
  CHECK(complaint("2455000.5\n").starts_with("line 1: '2455000.5' is not an MJD"));
  CHECK(complaint("55000 1\n550") == "line 2: it has 1 column, and the first row has 2");
  CHECK(complaint("55000\n5500I\n") == "line 2: the time '5500I' is not a number");
  CHECK(complaint("just words\n").ends_with("no row of numbers; it ends with 'just words'"));
}

}  // namespace
}  // namespace spinseek
