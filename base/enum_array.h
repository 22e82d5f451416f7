// An array indexed by an enum that is numbered from 0.
#pragma once

#include <array>
#include <cstddef>

namespace lakesim {

template <class Enum, class T, std::size_t Size = names_of(Enum{}).size()>
struct EnumArray : std::array<T, Size> {
  constexpr T& operator[](Enum key) { return this->data()[static_cast<std::size_t>(key)]; }
  constexpr const T& operator[](Enum key) const {
    return this->data()[static_cast<std::size_t>(key)];
  }
};

// Every value of an enum that has `names_of`, in order.
template <class Enum>
constexpr auto all_of() {
  std::array<Enum, names_of(Enum{}).size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<Enum>(i);
  }
  return values;
}

}  // namespace lakesim
