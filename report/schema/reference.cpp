#include "report/schema/reference.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>

#include "base/text.h"
#include "experiment/engines/engine.h"
#include "experiment/scenario/scenario.h"
#include "io/yaml.h"

namespace lakesim {
namespace {

constexpr std::string_view kKeysOpening = R"(# Scenario keys

Every key that a scenario takes. `lakesim schema --keys` prints this page, and `lakesim schema` a
[JSON Schema](scenario.schema.json) with which an editor completes and checks a scenario. Editors
that use the YAML language server take it from a scenario's first line:

```yaml
# yaml-language-server: $schema=scenario.schema.json
```

`NAME` stands for a name of your choice. One item may stand for a list of one. An empty default
means that the key is unset or inherited. A `preset` changes the defaults of the keys beside it.

| Type | Examples |
|---|---|
| duration | `250ms`, `15m`, `1h30m`, `7d`; where it makes sense, `never` |
| size | `500B`, `128MB`, `1GiB` |
| rate | `5/s`, `1/h`, `1/30d` |
| share | `2%`, `0.02` |
| size per time | `80MB/s`, `unlimited` |
| capacity | `256MiB`, `200 entries`, `unlimited`; for a key trace, `10%` of its distinct keys |
| warm-up | a duration; for a key trace, also `10%` of its requests or `5000 requests` |
)";

constexpr std::string_view kMetricsOpening = R"(# Metrics

Every column of the [result files](results.md). `lakesim schema --metrics` prints this page.
A metric with an interval also has the columns `NAME_low` and `NAME_high`, which hold 95%.
[`lakesim diff`](gates.md) gates those that are better one way.

| Column | Unit | Better | Interval | Files | Meaning |
|---|---|---|---|---|---|
)";

constexpr std::string_view kDrawnTitle = "Drawn quantities";

std::string markdown_row(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    row += " " + absl::StrReplaceAll(cell, {{"|", "\\|"}, {"\n", " "}}) + " |";
  }
  return row + "\n";
}

std::string code_list(const std::vector<std::string>& words) {
  return fmt::format("`{}`", fmt::join(words, "`, `"));
}

std::string link_to(const std::string& title, const std::string& text) {
  const std::string anchor = absl::StrReplaceAll(title, {{"`", ""}, {".", ""}, {" ", "-"}});
  return fmt::format("[{}](#{})", text, absl::AsciiStrToLower(anchor));
}

bool is_drawn(const Shape& shape) { return shape.type.starts_with("drawn "); }

// Identifies an option or a record, so that one that is accepted in several places is recognised.
std::string declaration_of(const Shape& shape, bool with_types = true) {
  std::string text =
      fmt::format("{}({})", with_types ? shape.type : "", fmt::join(shape.words, ","));
  for (const Shape& part : shape.parts) {
    text += fmt::format("{}:{}{};", part.name, part.help,
                        declaration_of(part, with_types && !is_drawn(shape)));
  }
  return text;
}

std::string range_of(const Shape& key) {
  const Limits& limits = key.limits;
  const auto bound = [](double number) {
    return number == std::floor(number) ? with_commas(std::llround(number)) : spell(number);
  };
  if (!key.type.ends_with("number") || !std::isfinite(limits.least)) {
    return limits.above_zero ? ", above 0" : "";
  }
  return std::isfinite(limits.most)
             ? fmt::format(", {} to {}", bound(limits.least), bound(limits.most))
             : ", at least " + bound(limits.least);
}

std::string default_of(const Shape& key) {
  const bool has_own_section = key.kind == Shape::Kind::record && !key.takes_text;
  if (key.required) {
    return "required";
  }
  if (has_own_section || (key.initial.text.empty() && key.initial.children.empty())) {
    return "";
  }
  return "`" + (key.initial.text.empty() ? yaml_line(key.initial) : key.initial.text) + "`";
}

class KeyPages {
 public:
  explicit KeyPages(const Registries& registries) : registries_(&registries) {
    section_for(Codec<Scenario>::shape(), "");
  }

  std::string text() const {
    std::string text;
    for (const Section& section : sections_) {
      text += fmt::format("\n## {}\n", section.title);
      if (section.title == kDrawnTitle) {
        text += "\nA constant, or one of these keys for a new draw each time.\n";
      }
      if (!section.rows.empty()) {
        text += "\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n" + section.rows;
      }
      for (const auto& [title, keys] : section.borrowed) {
        text += fmt::format("\nAs in {}: {}.\n", link_to(title, title), fmt::join(keys, ", "));
      }
    }
    return text;
  }

 private:
  struct Section {
    std::string title;
    std::string rows;
    std::map<std::string, std::vector<std::string>> borrowed;  // By the section that has them.
  };

  struct Described {
    std::string title;
    std::string initial;
  };

  // Returns the title of the record's section, and writes the section if the record is new.
  std::string section_for(const Shape& record, const std::string& path, bool in_draw = false) {
    Shape unnamed = record;
    unnamed.type = is_drawn(record) ? "drawn " : "";
    const bool is_first_draw =
        is_drawn(record) && std::ranges::count(sections_, kDrawnTitle, &Section::title) == 0;
    std::string title = path.empty() ? "The top level" : "`" + path + "`";
    title = is_first_draw ? std::string(kDrawnTitle) : title;
    const auto [known, is_new] = titles_.try_emplace(declaration_of(unnamed, !in_draw), title);
    if (is_new) {
      describe(record, is_first_draw ? "" : path, sections_.emplace_back(Section{title}),
               in_draw || is_drawn(record));
    }
    return known->second;
  }

  // An option is described in the first section that has it, so a record's own options are handled
  // before those of the records inside it.
  void describe(const Shape& record, const std::string& path, Section& section, bool in_draw) {
    std::vector<const Shape*> own;
    for (const Shape& key : record.parts) {
      const std::string initial = default_of(key);
      const auto [first, is_new] = described_.try_emplace(
          key.name + key.help + declaration_of(key, !in_draw), Described{section.title, initial});
      if (is_new) {
        own.push_back(&key);
      } else {
        const bool differs = !initial.empty() && initial != first->second.initial;
        section.borrowed[first->second.title].push_back(
            fmt::format("`{}`{}", key.name, differs ? " (" + initial + " here)" : ""));
      }
    }
    for (const Shape* key : own) {
      const std::string takes =
          what_it_takes(*key, path.empty() ? key->name : path + "." + key->name, in_draw);
      section.rows += markdown_row({"`" + key->name + "`", takes + range_of(*key),
                                    in_draw && !key->required ? "" : default_of(*key), key->help});
    }
  }

  std::string what_it_takes(const Shape& shape, const std::string& path, bool in_draw) {
    const std::vector<std::string> words = words_for_key(shape, *registries_);
    switch (shape.kind) {
      case Shape::Kind::list:
        return "list of " + what_it_takes(shape.parts.front(), path, in_draw);
      case Shape::Kind::named:
        return "names, each with " + what_it_takes(shape.parts.front(), path + ".NAME", in_draw);
      case Shape::Kind::record: {
        std::string link =
            link_to(section_for(shape, path, in_draw), is_drawn(shape) ? shape.type : "keys");
        if (is_drawn(shape) || !shape.takes_text) {
          return link;
        }
        return (words.empty() ? "text" : code_list(words)) + " or " + link;
      }
      case Shape::Kind::value:
        break;
    }
    if (in_draw && shape.type != kTypeName<Share>) {  // One section serves every unit.
      return "constant";
    }
    return words.empty() ? shape.type : code_list(words);
  }

  const Registries* registries_;
  std::deque<Section> sections_;
  std::map<std::string, std::string> titles_;   // By a record's declaration.
  std::map<std::string, Described> described_;  // By an option's declaration.
};

}  // namespace

std::vector<std::string> words_for_key(const Shape& key, const Registries& registries) {
  std::vector<std::string> words = key.words;
  if (key.type != "name") {
    return words;
  }
  if (key.name == "eviction") {
    std::ranges::transform(registries.evictions, std::back_inserter(words), &EvictionPolicy::name);
  }
  if (key.name == "tier") {
    return Codec<Tier>::shape().words;
  }
  return key.name == "preset" ? engine_names() : words;
}

std::string key_reference(const Registries& registries) {
  std::string text = std::string(kKeysOpening) + KeyPages(registries).text() +
                     "\n## Eviction policies\n\n| `eviction` | Meaning |\n|---|---|\n";
  for (const EvictionPolicy& eviction : registries.evictions) {
    text += markdown_row({"`" + eviction.name + "`", eviction.help});
  }
  return text;
}

std::string metric_reference() {
  constexpr std::array kUnits{"count",   "fraction",   "seconds",   "bytes",
                              "entries", "per second", "US dollars"};
  constexpr std::array kBetter{"lower", "higher", ""};
  constexpr std::array<std::pair<unsigned, std::string_view>, 4> kFiles{
      {{Metric::kSummary, "summary"},
       {Metric::kTiers, "tiers"},
       {Metric::kTables, "tables"},
       {Metric::kTimeline, "timeline"}}};
  std::string text(kMetricsOpening);
  for (const Metric& metric : metrics()) {
    std::vector<std::string_view> files;
    for (const auto& [bit, file] : kFiles) {
      if ((metric.files & bit) != 0) {
        files.push_back(file);
      }
    }
    text += markdown_row(
        {fmt::format("`{}`", metric.name), kUnits.at(static_cast<std::size_t>(metric.unit)),
         kBetter.at(static_cast<std::size_t>(metric.better)), metric.has_interval ? "yes" : "",
         fmt::format("{}", fmt::join(files, ", ")),
         fmt::format("**{}.** {}", metric.label, metric.help)});
  }
  return text;
}

}  // namespace lakesim
