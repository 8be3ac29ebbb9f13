#include "app/table/table.h"

#include <random>

#include "base/files.h"
#include "base/outputs.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

using Spins = std::vector<std::pair<double, double>>;

Spins spins_in(InputBytes bytes) {
  const TableKind kind{{{"f0 in Hz", "F0", "F0", "K KHZ"}, {"f1", "F1", "F1"}}, "no header"};
  const auto table = open_table(std::move(bytes), kind);
  const std::vector<std::size_t> columns = table->find_needed(kind);
  Spins spins;
  table->for_each_row([&] {
    spins.emplace_back(table->number(columns[0], {0, 1e6}, "an f0").value_or(0),
                       table->number(columns[1], {-1, 1}, "an f1").value_or(0));
  });
  return spins;
}

std::string votable(const Spins& spins) {
  std::string xml = R"(<?xml version="1.0"?><VOTABLE><RESOURCE>
    <TABLE><FIELD name="other"/><DATA><TABLEDATA><TR><TD>1</TD></TR></TABLEDATA></DATA></TABLE>
    <TABLE><FIELD name="F1"><DESCRIPTION>F0 &amp; so on</DESCRIPTION></FIELD><FIELD name="n"/>
    <FIELD name="F0" unit="Hz"/><DATA><TABLEDATA>)";
  for (const auto& [f0, f1] : spins)
    xml += fmt::format("<TR><TD>{}</TD><TD/><TD> {} </TD></TR>\n", f1, f0);
  return xml + "</TABLEDATA></DATA></TABLE></RESOURCE></VOTABLE>";
}

TEST_CASE("an exact heading wins, and titles, units and rules are skipped") {
  const Spins expected{{29.5, -3e-10}, {205, 0}};
  for (const char* text : {
           "name,e_F0,F0,F1\nA,0.001,29.5,-3e-10\nB,0.001,205,\n",
           "name,F0,F1\n,,-\nA,2.95E+01,-3e-10\nB,2.05E+02,0E0\n",
           "best F0,F0 (Hz),F1_err,spin F1\n1,29.5,1,-3e-10\n1,205,1,NA\n",
           "#;NAME;F0;F1;\n;;(Hz);(s^-2);\n1;A;29.5;-3e-10;\n2;B;205;*;\n",
           "-----\n#  NAME  F0  F1\n  (Hz) (s^-2)\n-----\n1 A 29.5 -3e-10\n2 B 205 *\n-----\n",
           "#T: F0, F1\n\nPSR\tF0\tF1\n \tHz\tHz/s\n---\t--\t--\nA a\t29.5\t-3e-10\nB\t205\t \n",
           "Table 3 of F0 and F1\nfrom 2024\nF0 F1\n29.5 -3e-10\nF0 F1\n205 nan\n",
           "Pulsars;;\n;;\nname;f0;f1\n;Hz;Hz/s\nA;29,5;-3,0E-10\nB;205;#N/A\n",
           "| F0 | F1 |\n|---|---|\n| 29.5 | -3e-10 |\n| 205 | - |\n",
       }) {
    INFO(std::string(text));
    CHECK(spins_in(text) == expected);
  }
  CHECK(spins_in(votable(expected)) == expected);
}

TEST_CASE("a table that could be misread is refused, with the cause") {
  const auto refuses = [](const std::string& text, const char* words) {
    INFO(text);
    CHECK_THROWS_WITH_AS(spins_in(text), doctest::Contains(words), InputError);
  };
  refuses("e_F0,F1\n1,0\n", "no header");
  refuses("old F0,new F0,F1\n1,2,0\n", "could be f0 in Hz: old F0, new F0;");
  refuses("F0,f0,F1\n1,2,0\n", "could be f0 in Hz: F0, f0;");
  refuses("F0,F1\nkHz,Hz/s\n1,0\n", "'F0 kHz' has another unit");
  refuses("F0,F1\n1\n2,0\n", "line 2: it has 1 field");
  refuses("# F0 F1\n1 0 0 0\n2 0\n", "line 2: it has 4 fields");
  refuses("F0,F1\n29.5x,NA\n2,0\n", "line 2: '29.5x' is not an f0");
  const std::string xml = votable({{1, 0}});
  refuses(xml.substr(0, xml.size() - 30), "damaged VOTable");
  refuses(
      R"(<VOTABLE><TABLE><FIELD name="F0"/><FIELD name="F1"/><DATA><BINARY2/></DATA></TABLE></VOTABLE>)",
      "save it as TABLEDATA");
}

TEST_CASE("a file of many pieces gives every row, in any dialect, gzipped or not") {
  const testing::ScratchFolder folder;
  std::mt19937 random(1);
  Spins spins(60'000);
  for (auto& [f0, f1] : spins) std::tie(f0, f1) = std::pair(random() * 1e-7, random() * -1e-20);
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const char separator = ",;\t| "[random() % 5];
    std::string text = fmt::format("F0{}F1{}", separator, end);
    for (const auto& [f0, f1] : spins) text += fmt::format("{}{}{}{}", f0, separator, f1, end);
    write_output(folder / "t.gz", text);
    CHECK((spins_in(InputBytes::of_file(folder / "t.gz")) == spins));
    write_file(folder / "t", text + "x" + separator + "0");
    CHECK_THROWS_WITH(spins_in(InputBytes::of_file(folder / "t")), "line 60002: 'x' is not an f0");
  }
  write_file(folder / "t", votable(spins));
  CHECK((spins_in(InputBytes::of_file(folder / "t")) == spins));
}

}  // namespace
}  // namespace spinseek
