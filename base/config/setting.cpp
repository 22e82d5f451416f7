#include "base/config/setting.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"

namespace lakesim {
namespace {

struct PathStep {
  std::size_t child;
  std::string_view rest;  // Empty at the end of the path.
};

// The child whose name `path` begins with. If several match, the longest name wins.
std::optional<PathStep> first_step(const Setting& parent, std::string_view path) {
  std::optional<PathStep> best;
  for (std::size_t i = 0; i < parent.children.size(); ++i) {
    const std::string key =
        parent.kind == Setting::Kind::list ? std::to_string(i) : parent.children[i].name;
    if (path == key) {
      return PathStep{i, {}};
    }
    if (path.starts_with(key + ".") &&
        (!best || path.size() - key.size() - 1 < best->rest.size())) {
      best = PathStep{i, path.substr(key.size() + 1)};
    }
  }
  return best;
}

// Each name and text follows its length, so that no content can pass for structure.
void append_identity(const Setting& setting, std::string& identity) {
  const auto append_counted = [&](const std::string& text) {
    identity.append(std::to_string(text.size())).append(":").append(text);
  };
  identity += static_cast<char>(setting.kind);
  append_counted(setting.text);
  for (const Setting& child : setting.children) {
    append_counted(child.name);
    append_identity(child, identity);
  }
  identity += ';';
}

}  // namespace

Setting Setting::of(std::string text) { return {.kind = Kind::text, .text = std::move(text)}; }

Setting Setting::list() { return {.kind = Kind::list}; }

Setting Setting::map() { return {.kind = Kind::map}; }

const Setting* Setting::find(std::string_view key) const {
  const auto child = std::ranges::find(children, key, &Setting::name);
  return kind != Kind::map || child == children.end() ? nullptr : &*child;
}

Setting* Setting::find(std::string_view key) {
  return const_cast<Setting*>(std::as_const(*this).find(key));
}

Setting& Setting::put(std::string_view key, Setting value) {
  if (kind != Kind::map) {
    kind = Kind::map;
    text.clear();
    children.clear();
  }
  value.name = key;
  if (Setting* child = find(key)) {
    return *child = std::move(value);
  }
  return children.emplace_back(std::move(value));
}

void Setting::erase(std::string_view key) {
  std::erase_if(children, [&](const Setting& child) { return child.name == key; });
}

void Setting::put_path(std::string_view path, const Setting& value) {
  constexpr std::ptrdiff_t kDeepest = 16;
  if (path.empty() || path.starts_with('.') || path.ends_with('.') ||
      path.find("..") != std::string_view::npos || std::ranges::count(path, '.') > kDeepest) {
    throw InputError(value.location,
                     fmt::format("{} is not a dotted path such as policies.lru.ttl", quote(path)));
  }
  auto step = first_step(*this, path);
  if (!step && kind == Kind::list) {
    throw InputError(value.location,
                     fmt::format("{} is a list of {}; number its items from 0", quote(name),
                                 counted(std::ssize(children), "item")));
  }
  if (!step) {
    put(path.substr(0, path.find('.')), {.location = value.location});
    step = first_step(*this, path);
  }
  Setting& child = children[step->child];
  if (step->rest.empty()) {
    const std::string key = child.name;
    child = value;
    child.name = key;
  } else {
    child.put_path(step->rest, value);
  }
}

const Setting* Setting::find_path(std::string_view path) const {
  const auto step = first_step(*this, path);
  if (!step) {
    return nullptr;
  }
  return step->rest.empty() ? &children[step->child] : children[step->child].find_path(step->rest);
}

bool Setting::same_as(const Setting& other) const {
  return kind == other.kind && text == other.text &&
         std::ranges::equal(children, other.children, [](const Setting& a, const Setting& b) {
           return a.name == b.name && a.same_as(b);
         });
}

std::string Setting::identity() const {
  std::string identity;
  append_identity(*this, identity);
  return identity;
}

}  // namespace lakesim
