#include "workloads/key_traces/key_ids.h"

#include <algorithm>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"

namespace lakesim {
namespace {

constexpr std::size_t kKeyIdsLookAhead = 64;

}  // namespace

std::uint64_t KeyCodes::of_other(std::string_view text) {
  const absl::string_view key(text.data(), text.size());
  return kFirstTextCode + others_.try_emplace(key, others_.size()).first->second;
}

// Fibonacci hashing, after folding in the high bits.
inline std::size_t KeyIds::home_of(std::uint64_t code) const {
  return (code ^ code >> 32) * RandomKey::kStep >> (64 - slot_bits_);
}

inline std::size_t KeyIds::slot_after(std::size_t slot, std::size_t steps) const {
  return (slot + steps) & ((std::size_t{1} << slot_bits_) - 1);
}

void KeyIds::assign(std::span<const std::uint64_t> codes, std::span<KeyId> ids) {
  const std::size_t prefetch_end =
      slot_bits_ > kFirstSlotBits ? codes.size() - std::min(codes.size(), kKeyIdsLookAhead) : 0;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (i < prefetch_end) {
      // A search may go on into the next cache line.
      const std::size_t upcoming = home_of(codes[i + kKeyIdsLookAhead]);
      prefetch_item(slots_[upcoming]);
      prefetch_item(slots_[slot_after(upcoming, 2)]);
    }
    const Slot& home = slots_[home_of(codes[i])];
    ids[i] = home.code == codes[i] && home.id != kEmpty ? home.id : find_or_add(codes[i]);
  }
}

inline KeyIds::Slot& KeyIds::slot_of(std::uint64_t code) {
  std::size_t slot = home_of(code);
  while (slots_[slot].id != kEmpty && slots_[slot].code != code) {
    slot = slot_after(slot, 1);
  }
  return slots_[slot];
}

KeyId KeyIds::find_or_add(std::uint64_t code) {
  Slot& slot = slot_of(code);
  if (slot.id != kEmpty) {
    return slot.id;
  }
  if (size_ == kMostKeys) {
    throw InputError("the trace has more than " + counted(kMostKeys, "distinct key"));
  }
  slot = {code, static_cast<KeyId>(size_++)};
  if (2 * size_ > slots_.size()) {
    grow();
  }
  return size_ - 1;
}

// The keys go into the new table in the order of their ids, so that the early ones are at home.
void KeyIds::grow() {
  BigVector<std::uint64_t> codes(size_ + 1);  // The last place takes the empty slots.
  for (const Slot slot : slots_) {
    codes[std::min<std::size_t>(slot.id, size_)] = slot.code;
  }
  slots_ = BigVector<Slot>();  // The old table is freed before the new one is made.
  slots_.resize(std::size_t{1} << ++slot_bits_);
  for (KeyId id = 0; id < size_; ++id) {
    prefetch_item(slots_[home_of(codes[std::min(id + kKeyIdsLookAhead, size_)])]);
    slot_of(codes[id]) = {codes[id], id};
  }
}

}  // namespace lakesim
