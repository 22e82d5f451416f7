#include "workloads/keys/key_ids.h"

#include <algorithm>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"

namespace lakesim {

std::uint64_t KeyCodes::of_other(std::string_view text) {
  const absl::string_view key(text.data(), text.size());
  return kFirstTextCode + others_.try_emplace(key, others_.size()).first->second;
}

inline std::size_t KeyIds::home_of(std::uint64_t code) const {
  return scramble(code) & (slots_.size() - 1);
}

void KeyIds::assign(std::span<const std::uint64_t> codes, std::span<KeyId> ids) {
  constexpr std::size_t kLookAhead = 32;
  if (codes_.empty() && !codes.empty()) {
    codes_.push_back(codes.front());
  }
  // Each pass has no branch that waits for memory. `ids` holds a slot, then a guess, then the id.
  for (std::size_t i = 0; i < codes.size(); ++i) {
    ids[i] = home_of(codes[i]);
    __builtin_prefetch(&slots_[ids[i]]);
  }
  for (std::size_t i = 0; i < codes.size(); ++i) {
    ids[i] = slots_[ids[i]];
  }
  for (std::size_t i = 0; i < codes.size(); ++i) {
    __builtin_prefetch(&codes_[ids[std::min(i + kLookAhead, codes.size() - 1)]]);
    if (codes_[ids[i]] != codes[i]) {
      ids[i] = find_or_add(codes[i]);
    }
  }
}

// The slot that holds the code, or the empty one where it belongs.
KeyId& KeyIds::slot_of(std::uint64_t code) {
  std::size_t slot = home_of(code);
  while (slots_[slot] != 0 && codes_[slots_[slot]] != code) {
    slot = (slot + 1) & (slots_.size() - 1);
  }
  return slots_[slot];
}

KeyId KeyIds::find_or_add(std::uint64_t code) {
  KeyId& slot = slot_of(code);
  if (slot != 0 || code == codes_.front()) {
    return slot;
  }
  if (size() == kMostKeys) {
    throw InputError("the trace has more than " + counted(kMostKeys, "distinct key"));
  }
  slot = size();
  codes_.push_back(code);
  if (2 * size() > slots_.size()) {
    slots_.assign(2 * slots_.size(), 0);
    for (KeyId id = 1; id < size(); ++id) {
      slot_of(codes_[id]) = id;
    }
  }
  return size() - 1;
}

}  // namespace lakesim
