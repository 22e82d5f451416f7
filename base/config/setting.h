// A tree of text, as YAML or JSON holds it, in which each part remembers where it was typed.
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
  std::string name;               // Its key, when it is the child of a map.
  std::string text;               // When Kind::text.
  std::vector<Setting> children;  // When Kind::list or Kind::map, in the order typed.
  SourceLocation location;

  static Setting of(std::string text);
  static Setting list();
  static Setting map();

  // The child of a map with this key, or null.
  const Setting* find(std::string_view key) const;
  Setting* find(std::string_view key);

  // Makes this a map if it is none, and gives it `value` under `key`, replacing any there.
  Setting& put(std::string_view key, Setting value);
  void erase(std::string_view key);

  // Stores `value` at a dotted path such as `policies.lru.ttl` or `replay.0.file`, making the maps
  // that are missing. A key that itself has dots is found if it exists. Throws InputError.
  void put_path(std::string_view path, const Setting& value);

  // What lies at a dotted path, or null.
  const Setting* find_path(std::string_view path) const;

  // Whether both hold the same text in the same shape, wherever it was typed.
  bool same_as(const Setting& other) const;
};

}  // namespace lakesim
