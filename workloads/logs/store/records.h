// How queries and writes are packed into words, for sorting and replaying outside memory.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "io/spool.h"
#include "workloads/logs/claims.h"
#include "workloads/logs/store/log_names.h"

namespace lakesim {

// What many queries share. A query's record starts with the number of its kind.
struct QueryKind {
  std::uint32_t file = 0;
  std::optional<QuerySettings> settings;
  std::uint32_t stream = 0;  // Its position in TraceFacts::streams.
};

// A read is one word: its target, with its evidence in the bits above. If it has a filter, a word
// that holds the filter and kFilterMark comes first.
inline constexpr Word kFilterMark = Word{1} << 31;

inline void pack_read(const ReadClaim& read, std::vector<Word>& words) {
  if (read.filter != 0) {
    words.push_back(kFilterMark | read.filter);
  }
  words.push_back(static_cast<Word>(read.evidence) * LogNames::kMostTargets + read.target);
}

template <class Visit>
void unpack_reads(Words words, Visit&& visit) {
  Word filter = 0;
  for (const Word word : words) {
    if ((word & kFilterMark) != 0) {
      filter = word & ~kFilterMark;
    } else {
      visit(ReadClaim{word % LogNames::kMostTargets,
                      static_cast<ReadEvidence>(word / LogNames::kMostTargets), filter});
      filter = 0;
    }
  }
}

// A write as words: its time and order, and then its body. The body's last words are left out if
// they are zero, as they are for most writes.
struct PackedWrite {
  static constexpr std::size_t kBodyAt = 4;

  // The body's first word has this bit, which no query's record starts with.
  static constexpr Word kMark = Word{1} << 31;
  static bool is_body(Words record) { return (record[0] & kMark) != 0; }

  void set_order(std::uint64_t order) {
    words[2] = low_word(order);
    words[3] = high_word(order);
  }
  Words body() const { return Words(*this).subspan(kBodyAt); }
  operator Words() const { return {words.data(), size}; }

  std::array<Word, 11> words;
  std::size_t size;
};

struct WriteRecord {
  Timestamp time{};
  std::uint64_t order = 0;  // Among all the rows that were read.
  std::uint32_t file = 0;
  TargetId target = 0;
  Action action = Action::append_file;
  std::optional<Bytes> size;
  std::uint32_t commit = 0;  // The hash of its id, and in a finished trace the commit's number.
  WriteOrigin origin = WriteOrigin::unknown;
  std::uint32_t filter = 0;
  bool if_absent = false;
  bool if_present = false;  // It is one of those that a filter stands for.
  bool adds_if_new = false;
  bool is_guess = false;
  bool is_object = false;
  bool is_statement = false;  // An engine logged the statement that made it.
  bool is_repeat = false;     // Another record stands for this write.

  PackedWrite packed() const;
  static WriteRecord unpacked(Words words);

  // From a PackedWrite's body. Its order is left 0.
  static WriteRecord unpacked(Timestamp time, Words body);
};

// These are inline, so that a caller pays only for the members that it uses.

inline PackedWrite WriteRecord::packed() const {
  const Word flags = static_cast<Word>(action) | static_cast<Word>(origin) << 8 |
                     Word{adds_if_new} << 16 | Word{is_guess} << 17 | Word{is_object} << 18 |
                     Word{is_repeat} << 19 | Word{size.has_value()} << 20 | Word{if_absent} << 21 |
                     Word{if_present} << 22 | Word{is_statement} << 23;
  const std::int64_t bytes = size.value_or(Bytes{}).count;
  const std::size_t words = filter != 0 ? 11 : bytes != 0 ? 10 : (file | commit) != 0 ? 8 : 6;
  return {
      {low_word(time.count()), high_word(time.count()), low_word(order), high_word(order),
       flags | PackedWrite::kMark, target, file, commit, low_word(bytes), high_word(bytes), filter},
      words};
}

inline WriteRecord WriteRecord::unpacked(Words words) {
  WriteRecord write = unpacked(Timestamp(static_cast<std::int64_t>(wide_at(words, 0))),
                               words.subspan(PackedWrite::kBodyAt));
  write.order = wide_at(words, 2);
  return write;
}

inline WriteRecord WriteRecord::unpacked(Timestamp time, Words body) {
  const auto word = [body](std::size_t at) { return at < body.size() ? body[at] : 0; };
  const Word flags = body[0];
  const auto flag = [flags](int bit) { return (flags >> bit & 1) != 0; };
  const Bytes bytes{static_cast<std::int64_t>(word(4) | std::uint64_t{word(5)} << 32)};
  return {.time = time,
          .file = word(2),
          .target = body[1],
          .action = static_cast<Action>(flags & 0xff),
          .size = flag(20) ? std::optional(bytes) : std::nullopt,
          .commit = word(3),
          .origin = static_cast<WriteOrigin>(flags >> 8 & 0xff),
          .filter = word(6),
          .if_absent = flag(21),
          .if_present = flag(22),
          .adds_if_new = flag(16),
          .is_guess = flag(17),
          .is_object = flag(18),
          .is_statement = flag(23),
          .is_repeat = flag(19)};
}

}  // namespace lakesim
