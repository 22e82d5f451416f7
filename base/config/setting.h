// A parsed YAML or JSON document: a tree of text in which each node knows its source location.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace lakesim {

struct Setting {
  enum class Kind : std::uint8_t { empty, text, list, map };

  Kind kind = Kind::empty;
  std::string name;               // Its name, when it is the child of a map.
  std::string text;               // When Kind::text.
  std::vector<Setting> children;  // When Kind::list or Kind::map, in the order typed.
  SourceLocation location;

  static Setting of(std::string text);
  static Setting list();
  static Setting map();

  // The child of a map with this name, or null.
  const Setting* find(std::string_view key) const;
  Setting* find(std::string_view key);

  // Adds or replaces the child with this name. A node that is not a map becomes one first.
  Setting& put(std::string_view key, Setting value);
  void erase(std::string_view key);

  // Stores `value` at a dotted path such as `policies.lru.ttl` or `replay.0.file`, creating any
  // maps that are missing. A name that itself contains dots is matched if it already exists. Throws
  // InputError.
  void put_path(std::string_view path, const Setting& value);

  // The node at a dotted path, or null.
  const Setting* find_path(std::string_view path) const;

  // Whether the two trees are equal, ignoring source locations.
  bool same_as(const Setting& other) const;

  // A text that is equal for two trees exactly if they are the same, for use as a map's key. It is
  // much quicker to make than YAML.
  std::string identity() const;
};

}  // namespace lakesim
