// A plain struct and a piece of text as one record of a Spool or a Sorter.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "io/spool.h"

namespace lakesim {

// The record lies in `buffer`: the struct's bytes, the text's length, and the text.
template <class Struct>
Words pack_record(const Struct& fields, std::string_view text, std::vector<Word>& buffer) {
  static_assert(std::is_trivially_copyable_v<Struct> && sizeof(Struct) % sizeof(Word) == 0);
  constexpr std::size_t kLengthAt = sizeof(Struct) / sizeof(Word);
  const std::size_t words = kLengthAt + 1 + (text.size() + sizeof(Word) - 1) / sizeof(Word);
  buffer.resize(std::max(buffer.size(), words));
  std::memcpy(buffer.data(), &fields, sizeof(Struct));
  buffer[kLengthAt] = static_cast<Word>(text.size());
  text.copy(reinterpret_cast<char*>(buffer.data() + kLengthAt + 1), text.size());
  return Words(buffer).first(words);
}

// The text is valid for as long as `record` is.
template <class Struct>
std::pair<Struct, std::string_view> unpack_record(Words record) {
  constexpr std::size_t kLengthAt = sizeof(Struct) / sizeof(Word);
  Struct fields;
  std::memcpy(static_cast<void*>(&fields), record.data(), sizeof(Struct));
  return {fields,
          {reinterpret_cast<const char*>(record.data() + kLengthAt + 1), record[kLengthAt]}};
}

}  // namespace lakesim
