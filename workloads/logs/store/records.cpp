#include "workloads/logs/store/records.h"

namespace lakesim {

PackedWrite WriteRecord::packed() const {
  const Word flags = static_cast<Word>(action) | static_cast<Word>(origin) << 8 |
                     Word{adds_if_new} << 16 | Word{is_guess} << 17 | Word{is_object} << 18 |
                     Word{is_repeat} << 19 | Word{size.has_value()} << 20 | Word{if_absent} << 21 |
                     Word{if_present} << 22 | Word{is_statement} << 23;
  const std::int64_t bytes = size.value_or(Bytes{}).count;
  PackedWrite write{
      {low_word(time.count()), high_word(time.count()), low_word(order), high_word(order),
       flags | PackedWrite::kMark, target, file, commit, low_word(bytes), high_word(bytes), filter},
      11};
  while (write.words[write.size - 1] == 0) {
    --write.size;
  }
  return write;
}

WriteRecord WriteRecord::unpacked(Words words) {
  WriteRecord write = unpacked(Timestamp(static_cast<std::int64_t>(wide_at(words, 0))),
                               words.subspan(PackedWrite::kBodyAt));
  write.order = wide_at(words, 2);
  return write;
}

WriteRecord WriteRecord::unpacked(Timestamp time, Words body) {
  const auto word = [body](std::size_t at) { return at < body.size() ? body[at] : 0; };
  const Word flags = body[0];
  const auto flag = [flags](int bit) { return (flags >> bit & 1) != 0; };
  const Bytes bytes{static_cast<std::int64_t>(word(4) | std::uint64_t{word(5)} << 32)};
  return {.time = time,
          .file = word(2),
          .target = word(1),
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
