// How much a cache may hold.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/config/options.h"

namespace lakesim {

// `256MiB`, `200` or `200 entries`, `10%` of a key trace's distinct keys, or `unlimited`.
struct Capacity {
  enum class Unit : std::uint8_t { unlimited, entries, bytes, share_of_keys };

  Unit unit = Unit::unlimited;
  std::int64_t amount = 0;  // Entries or bytes.
  Share share;

  bool operator==(const Capacity&) const = default;
};

template <>
Capacity parse<Capacity>(std::string_view text);
std::string spell(const Capacity& capacity);

template <>
inline constexpr std::string_view kTypeName<Capacity> = "capacity";

}  // namespace lakesim
