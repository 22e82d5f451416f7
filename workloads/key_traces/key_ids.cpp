#include "workloads/key_traces/key_ids.h"

#include <algorithm>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"

namespace lakesim {

std::uint64_t KeyCodes::of_other(std::string_view text) {
  const absl::string_view key(text.data(), text.size());
  return kFirstTextCode + others_.try_emplace(key, others_.size()).first->second;
}

// Fibonacci hashing, after folding in the high bits.
inline std::size_t KeyIds::home_of(std::uint64_t code) const {
  return (code ^ code >> 32) * RandomKey::kStep >> (64 - slot_bits_);
}

void KeyIds::assign(std::span<const std::uint64_t> codes, std::span<KeyId> ids) {
  if (codes_.empty() && !codes.empty()) {
    codes_.push_back(codes.front());
  }
  const bool is_large = slot_bits_ > kFirstSlotBits;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (is_large && i + 2 * kLookAhead < codes.size()) {
      prefetch_item(slots_[home_of(codes[i + 2 * kLookAhead])]);
      prefetch_item(codes_[slots_[home_of(codes[i + kLookAhead])]]);
    }
    const KeyId guess = slots_[home_of(codes[i])];
    ids[i] = codes_[guess] == codes[i] ? guess : find_or_add(codes[i]);
  }
}

KeyId& KeyIds::first_slot_from_home(std::uint64_t code, auto matches) {
  std::size_t slot = home_of(code);
  while (slots_[slot] != 0 && !matches(slots_[slot])) {
    slot = (slot + 1) & (slots_.size() - 1);
  }
  return slots_[slot];
}

KeyId KeyIds::find_or_add(std::uint64_t code) {
  KeyId& slot = first_slot_from_home(code, [&](KeyId id) { return codes_[id] == code; });
  if (slot != 0 || code == codes_.front()) {
    return slot;
  }
  if (size() == kMostKeys) {
    throw InputError("the trace has more than " + counted(kMostKeys, "distinct key"));
  }
  slot = size();
  codes_.push_back(code);
  if (3 * size() > slots_.size()) {
    slots_ = BigVector<KeyId>();  // The old table is freed before the new one is made.
    slots_.resize(std::size_t{1} << ++slot_bits_);
    for (KeyId id = 1; id < size(); ++id) {
      prefetch_item(slots_[home_of(codes_[std::min(id + kLookAhead, size() - 1)])]);
      first_slot_from_home(codes_[id], [](KeyId /*other*/) { return false; }) = id;
    }
  }
  return size() - 1;
}

}  // namespace lakesim
