#include "io/yaml.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "io/input.h"

namespace lakesim {
namespace {

constexpr std::size_t kLargestYaml = std::size_t{1} << 20;
constexpr std::int64_t kMostYamlValues = 200'000;
constexpr int kDeepestYaml = 32;

// Copies a YAML tree, counting as it goes, because aliases can make a small file enormous.
class YamlCopier {
 public:
  YamlCopier(std::string source, bool with_lines)
      : source_(std::move(source)), with_lines_(with_lines) {}

  SourceLocation place_of(const YAML::Mark& mark) const {
    return {source_, with_lines_ ? std::max(mark.line, 0) + 1 : 0};
  }

  Setting copy(const YAML::Node& node, int depth) {
    Setting setting{.location = place_of(node.Mark())};
    text_bytes_ += node.Scalar().size();
    if (++values_ > kMostYamlValues || depth > kDeepestYaml || text_bytes_ > 16 * kLargestYaml) {
      throw InputError(setting.location,
                       fmt::format("with its aliases expanded, the YAML is past the limit of {} "
                                   "values, {} levels or 16MiB",
                                   with_commas(kMostYamlValues), kDeepestYaml));
    }
    if (node.IsScalar()) {
      setting.kind = Setting::Kind::text;
      setting.text = node.Scalar();
    } else if (node.IsSequence()) {
      setting.kind = Setting::Kind::list;
      for (const YAML::Node& item : node) {
        setting.children.push_back(copy(item, depth + 1));
      }
    } else if (node.IsMap()) {
      setting.kind = Setting::Kind::map;
      copy_entries(node, setting, depth + 1);
    }
    return setting;
  }

 private:
  void copy_entries(const YAML::Node& node, Setting& map, int depth) {
    std::set<std::string> names;
    std::vector<Setting> merged;
    for (const auto& entry : node) {
      const Setting key = copy(entry.first, depth);
      if (key.kind != Setting::Kind::text) {
        throw InputError(key.location, "a key must be plain text");
      }
      if (!names.insert(key.text).second) {
        throw InputError(key.location, fmt::format("the key {} appears twice", quote(key.text)));
      }
      Setting value = copy(entry.second, depth);
      value.name = key.text;
      value.location = key.location;
      if (key.text != "<<" || value.kind == Setting::Kind::text) {
        map.children.push_back(std::move(value));
      } else if (value.kind == Setting::Kind::list) {
        merged = std::move(value.children);
      } else {
        merged.push_back(std::move(value));
      }
    }
    for (const Setting& base : merged) {
      for (const Setting& child : base.children) {
        if (names.insert(child.name).second) {
          map.children.push_back(child);
        }
      }
    }
  }

  std::string source_;
  bool with_lines_;
  std::int64_t values_ = 0;
  std::size_t text_bytes_ = 0;
};

std::size_t width_on_one_line(const Setting& setting) {
  std::size_t width = setting.name.size() + setting.text.size() + 4;
  for (const Setting& child : setting.children) {
    width += width_on_one_line(child);
  }
  return width;
}

void emit(YAML::Emitter& out, const Setting& setting, bool one_line) {
  constexpr std::size_t kWidestLine = 88;
  if (setting.kind == Setting::Kind::empty) {
    out << YAML::Null;
    return;
  }
  if (setting.kind == Setting::Kind::text) {
    out << setting.text;
    return;
  }
  const bool is_map = setting.kind == Setting::Kind::map;
  out << (one_line ? YAML::Flow : YAML::Block) << (is_map ? YAML::BeginMap : YAML::BeginSeq);
  for (const Setting& child : setting.children) {
    if (is_map) {
      out << YAML::Key << child.name << YAML::Value;
    }
    emit(out, child, one_line || width_on_one_line(child) <= kWidestLine);
  }
  out << (is_map ? YAML::EndMap : YAML::EndSeq);
}

std::string emitted(const Setting& setting, bool one_line) {
  YAML::Emitter out;
  emit(out, setting, one_line);
  return out.c_str();
}

// Text pasted from a web page has no-break spaces, which YAML does not take for indentation or for
// the space after a colon.
std::string with_plain_indentation(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
  std::string plain;
  while (!text.empty()) {
    const bool parts =
        plain.empty() || std::string_view("\n :-").find(plain.back()) != std::string_view::npos;
    const bool replaced = parts && text.starts_with(kNoBreakSpace);
    plain += replaced ? ' ' : text.front();
    text.remove_prefix(replaced ? kNoBreakSpace.size() : 1);
  }
  return plain;
}

}  // namespace

Setting parse_yaml(const std::string& text, const std::string& source, bool with_lines) {
  YamlCopier copier(source, with_lines);
  try {
    const YAML::Node first = YAML::Load(text);
    // Not LoadAll, which never returns on some malformed text.
    const std::size_t next = text.find("\n---", std::max(first.Mark().pos, 0));
    if (next != std::string::npos && !YAML::Load(text.substr(next)).IsNull()) {
      throw InputError(
          SourceLocation{source, std::count(text.data(), text.data() + next, '\n') + 2},
          "a second YAML document starts here; a file holds one");
    }
    return copier.copy(first, 0);
  } catch (const YAML::Exception& error) {
    const bool has_tabs = text.find("\n\t") != std::string::npos;
    throw InputError(copier.place_of(error.mark),
                     fmt::format("not valid YAML: {}{}", printable(error.msg),
                                 has_tabs ? " (indent with spaces, not tabs)" : ""));
  }
}

Setting read_yaml(const std::filesystem::path& path) {
  return parse_yaml(with_plain_indentation(read_text(path, kLargestYaml)),
                    printable(path.string()));
}

std::string yaml_document(const Setting& setting) { return emitted(setting, false) + "\n"; }

std::string yaml_line(const Setting& setting) { return emitted(setting, true); }

}  // namespace lakesim
