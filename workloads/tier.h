// The four kinds of metadata that a query looks up, in the order that it does.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/enum_array.h"

namespace lakesim {

enum class Tier : std::uint8_t { schema, partition_names, partitions, files };
constexpr std::array<std::string_view, 4> names_of(Tier /*any*/) {
  return {"schema", "partition_names", "partitions", "files"};
}

template <class T>
using PerTier = EnumArray<Tier, T>;

}  // namespace lakesim
