// Finds where the elements of an XML text lie, so that one can be changed and every other byte
// kept. Like BOINC, it takes text that XML's parsers refuse, such as a bare ampersand.
#pragma once

#include <string_view>
#include <vector>

namespace spinseek {

// Its views lie within the text that was outlined.
struct XmlElement {
  std::string_view name;
  std::string_view whole;    // with its tags
  std::string_view content;  // between its tags; for <name/>, it is empty and at the end
  std::vector<XmlElement> children{};
};

// Returns the first element, and ignores what follows it. Throws InputError, naming the line, if
// its tags do not pair up.
XmlElement outline_xml(std::string_view text);

}  // namespace spinseek
