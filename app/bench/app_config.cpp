#include "app/bench/app_config.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "app/bench/xml_outline.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

// A step leads to the child of this name whose own children have these texts.
struct Step {
  std::string name;
  std::vector<std::pair<std::string, std::string>> keys{};
};
using Path = std::vector<Step>;

// Of several that match, the client obeys the last.
const XmlElement* child_of(const XmlElement& parent, const Step& step) {
  const XmlElement* last = nullptr;
  for (const XmlElement& child : parent.children) {
    const auto has = [&](const auto& key) {
      const XmlElement* own = child_of(child, {key.first});
      const std::string_view text = own != nullptr ? own->content : "";
      return split_words(text, kSpaces) == split_words(markup_escaped(key.second), kSpaces);
    };
    if (child.name == step.name && std::ranges::all_of(step.keys, has)) last = &child;
  }
  return last;
}

std::string element(const std::string& name, const std::string& markup) {
  return markup.empty() ? fmt::format("<{}/>", name) : fmt::format("<{0}>{1}</{0}>", name, markup);
}

class Editor {
 public:
  explicit Editor(std::string_view text)
      : text_(text.find("<app_config") == std::string_view::npos ? "<app_config>\n</app_config>\n"
                                                                 : text),
        line_end_(text_.find("\r\n") == std::string::npos ? "\n" : "\r\n"),
        root_(outline_xml(text_)) {
    if (root_.name != "app_config") {
      throw InputError("its first element is {}, and not app_config", excerpt(root_.name));
    }
  }

  const std::string& text() const { return text_; }

  // The element lasts until the next change.
  const XmlElement* find(std::span<const Step> path) const {
    const XmlElement* at = &root_;
    for (const Step& step : path) {
      if (at != nullptr) at = child_of(*at, step);
    }
    return at;
  }

  // Gives a child of that element this content, and makes whatever is missing on the way.
  void set(const Path& path, const std::string& name, const std::string& markup) {
    for (std::size_t depth = 0; depth < path.size(); ++depth) {
      if (find(std::span(path).first(depth + 1)) != nullptr) continue;
      const Step& step = path[depth];
      std::string keys;
      for (const auto& [key, value] : step.keys)
        keys += new_line(depth + 2) + element(key, markup_escaped(value));
      append(std::span(path).first(depth), element(step.name, keys + new_line(depth + 1)));
    }
    if (const XmlElement* old = child_of(*find(path), {name})) {
      replace(old->whole, element(name, markup));
    } else {
      append(path, element(name, markup));
    }
  }

 private:
  std::string new_line(std::size_t depth) const { return line_end_ + std::string(2 * depth, ' '); }

  void append(std::span<const Step> path, const std::string& child) {
    const XmlElement& parent = *find(path);
    const std::string line = new_line(path.size() + 1) + child;
    if (parent.content.data() == parent.whole.data() + parent.whole.size()) {
      return replace(parent.whole, element(std::string(parent.name), line + new_line(path.size())));
    }
    const std::string_view last_spaces =
        parent.content.substr(parent.content.find_last_not_of(kSpaces) + 1);
    replace(last_spaces.substr(0, 0), last_spaces.empty() ? line + new_line(path.size()) : line);
  }

  void replace(std::string_view part, const std::string& markup) {
    text_.replace(part.data() - text_.data(), part.size(), markup);
    root_ = outline_xml(text_);
  }

  std::string text_;
  std::string line_end_;
  XmlElement root_;
};

// A task takes a flag in any letter case, with one dash or two, and with its value after "=".
std::string flag_key(std::string_view word) {
  word = word.substr(0, word.find('='));
  return upper_case(word.substr(std::min(word.find_first_not_of('-'), word.size())));
}

// Returns those of the volunteer's flags that ours do not replace, and then ours.
std::string joined_flags(std::string_view theirs, const std::vector<std::string>& ours) {
  if (theirs.find('<') != std::string_view::npos)
    throw InputError("our <cmdline> holds more than flags");
  std::string line;
  bool awaits_value = false;
  for (const std::string_view word : split_words(theirs, kSpaces)) {
    const bool is_replaced =
        word.starts_with('-') && std::ranges::any_of(ours, [&](const std::string& own) {
          return own.starts_with("--") && flag_key(own) == flag_key(word);
        });
    const bool is_its_value = awaits_value && !word.starts_with("--");
    awaits_value = is_replaced && word.find('=') == std::string_view::npos;
    if (!is_replaced && !is_its_value) line += fmt::format("{} ", word);
  }
  for (const std::string& word : ours) line += markup_escaped(word) + " ";
  return std::string(trim(line));
}

std::string hundredths(double count) { return fmt::format("{:g}", count / 100); }

}  // namespace

std::vector<std::string> volunteer_flags(const RunOptions& run) {
  const RunOptions plain;
  std::vector<std::string> words;
  for (const RunFlag& flag : kRunFlags) {
    // The client assigns the device and its threads.
    if (is_one_of(flag.name, "--backend --device --nthreads")) continue;
    const auto add = [&]<class T>(T RunOptions::*option) {
      if constexpr (!std::is_same_v<T, std::optional<int>>) {
        if (run.*option == plain.*option) return;
        words.insert(words.end(), {flag.name, fmt::format("{}", run.*option)});
      }
    };
    std::visit(add, flag.option);
  }
  return words;
}

double cpus_to_reserve(int tasks, int further) {
  const int cores = 1 + (tasks - 1) / further;
  return static_cast<double>(cores) / tasks;
}

// The client adds up the running tasks' shares. Those of the GPU are rounded down, so that all
// tasks fit, and those of the CPU up, so that they reach the whole cores meant.
std::string edit_app_config(std::string_view text, const AppConfig& config) {
  const std::string cpus = hundredths(std::ceil(100 * config.cpus_per_task - 1e-9));
  const Step app{"app", {{"name", config.app_name}}};
  const Step version{"app_version",
                     {{"app_name", config.app_name}, {"plan_class", config.plan_class}}};
  Editor file(text);
  const auto version_has = [&](const char* name) { return file.find(Path{version, {name}}); };

  // An <app> without this would turn off what the project has asked for.
  file.set({app}, "fraction_done_exact", "");
  if (config.tasks_per_gpu) {
    const std::string gpus = hundredths(std::floor(100.0 / *config.tasks_per_gpu));
    file.set({app, {"gpu_versions"}}, "gpu_usage", gpus);
    file.set({app, {"gpu_versions"}}, "cpu_usage", cpus);
    // An app version's own figures overrule those.
    if (version_has("ngpus")) file.set({version}, "ngpus", gpus);
  }
  if (!config.tasks_per_gpu || version_has("avg_ncpus")) file.set({version}, "avg_ncpus", cpus);
  if (!config.flags.empty()) {
    const XmlElement* theirs = version_has("cmdline");
    file.set({version}, "cmdline",
             joined_flags(theirs != nullptr ? theirs->content : "", config.flags));
  }
  return file.text();
}

}  // namespace spinseek
