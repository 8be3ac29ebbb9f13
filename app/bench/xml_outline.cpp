#include "app/bench/xml_outline.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr std::size_t kDeepestNesting = 32;

class TagReader {
 public:
  explicit TagReader(std::string_view text) : text_(text) {}

  // Returns the next tag with its brackets, and passes over comments and declarations.
  std::optional<std::string_view> next() {
    while ((start_ = text_.find('<', end_)) != std::string_view::npos) {
      const std::string_view rest = text_.substr(start_);
      const std::string_view ending = rest.starts_with("<!--")        ? "-->"
                                      : rest.starts_with("<![CDATA[") ? "]]>"
                                                                      : ">";
      const std::size_t length = rest.find(ending);
      if (length == std::string_view::npos)
        refuse(fmt::format("a '<' has no '{}' after it", ending));
      end_ = start_ + length + ending.size();
      if (rest[1] != '!' && rest[1] != '?') return text_.substr(start_, end_ - start_);
    }
    return std::nullopt;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError("line {}: {}", 1 + std::ranges::count(text_.substr(0, start_), '\n'), cause);
  }

 private:
  std::string_view text_;
  std::size_t start_ = 0;  // of the last tag
  std::size_t end_ = 0;
};

std::string_view name_in(std::string_view tag) {
  tag.remove_prefix(tag.starts_with("</") ? 2 : 1);
  return tag.substr(0, tag.find_first_of(" \t\r\n/>"));
}

const char* end_of(std::string_view text) { return text.data() + text.size(); }

}  // namespace

XmlElement outline_xml(std::string_view text) {
  TagReader reader(text);
  std::vector<XmlElement> open;
  while (const std::optional<std::string_view> tag = reader.next()) {
    const std::string_view name = name_in(*tag);
    if (tag->starts_with("</")) {
      if (open.empty()) reader.refuse(fmt::format("{} closes nothing", excerpt(*tag)));
      XmlElement& element = open.back();
      if (name != element.name) {
        reader.refuse(
            fmt::format("{} comes while {} is open", excerpt(*tag), excerpt(element.whole)));
      }
      element.content = {end_of(element.whole), tag->data()};
      element.whole = {element.whole.data(), end_of(*tag)};
    } else {
      if (open.size() == kDeepestNesting) reader.refuse("its elements are nested too deeply");
      open.push_back({name, *tag, tag->substr(tag->size())});
      if (!tag->ends_with("/>")) continue;
    }
    XmlElement closed = std::move(open.back());
    open.pop_back();
    if (open.empty()) return closed;
    open.back().children.push_back(std::move(closed));
  }
  reader.refuse(open.empty() ? "it has no element"
                             : fmt::format("it ends while {} is open", excerpt(open.back().whole)));
}

}  // namespace spinseek
