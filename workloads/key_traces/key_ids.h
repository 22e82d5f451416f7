// Turns the keys of a trace into dense ids. Two different keys never get the same id.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <charconv>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/big_vector.h"
#include "policies/cache.h"

namespace lakesim {

// Gives each text a 64-bit code. A plain decimal number is its own code, and needs no memory. `7`
// and `007` are different keys.
class KeyCodes {
 public:
  // Requires a text that is not empty.
  std::uint64_t of(std::string_view text) {
    std::uint64_t number = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool plain = error == std::errc() && stop == end && (text[0] != '0' || text.size() == 1);
    return plain && number < kFirstTextCode ? number : of_other(text);
  }

  bool all_numbers() const { return others_.empty(); }

 private:
  static constexpr std::uint64_t kFirstTextCode = ~std::uint64_t{0} << 32;

  std::uint64_t of_other(std::string_view text);

  absl::flat_hash_map<std::string, std::uint32_t> others_;
};

// Numbers codes from 0, in the order of their first use.
//
// This is the hottest look-up of a replay, and a general hash map takes several times as long. It
// is an open-addressed table that takes a batch at a time, so that the waits for memory overlap.
// Early keys tend to be the popular ones, and they are found with the first probe.
class KeyIds {
 public:
  // Throws InputError past kMostKeys.
  void assign(std::span<const std::uint64_t> codes, std::span<KeyId> ids);

  std::size_t size() const { return size_; }

  static constexpr std::size_t kMostKeys = 2'000'000'000;

 private:
  static constexpr std::size_t kFirstSlotBits = 17;
  static constexpr KeyId kEmpty = ~KeyId{0};

  struct [[gnu::packed]] Slot {
    std::uint64_t code = 0;
    KeyId id = kEmpty;
  };

  std::size_t home_of(std::uint64_t code) const;
  std::size_t slot_after(std::size_t slot, std::size_t steps) const;
  Slot& slot_of(std::uint64_t code);  // Or the empty one where it belongs.
  KeyId find_or_add(std::uint64_t code);
  void grow();

  std::size_t size_ = 0;
  std::size_t slot_bits_ = kFirstSlotBits;
  BigVector<Slot> slots_ = BigVector<Slot>(std::size_t{1} << kFirstSlotBits);
};

}  // namespace lakesim
