#include "workloads/logs/store/records.h"

namespace lakesim {

std::array<Word, 12> WriteRecord::packed() const {
  const Word flags = static_cast<Word>(action) | static_cast<Word>(origin) << 8 |
                     Word{adds_if_new} << 16 | Word{is_guess} << 17 | Word{is_object} << 18 |
                     Word{is_repeat} << 19 | Word{size.has_value()} << 20 | Word{if_absent} << 21 |
                     Word{if_present} << 22 | Word{is_statement} << 23;
  const std::int64_t bytes = size.value_or(Bytes{}).count;
  return {kMark,
          low_word(time.count()),
          high_word(time.count()),
          low_word(order),
          high_word(order),
          file,
          target,
          low_word(bytes),
          high_word(bytes),
          commit,
          flags,
          filter};
}

WriteRecord WriteRecord::unpacked(Words words) {
  const Word flags = words[10];
  const auto flag = [flags](int bit) { return (flags >> bit & 1) != 0; };
  const Bytes bytes{static_cast<std::int64_t>(wide_at(words, 7))};
  return {.time = Timestamp(static_cast<std::int64_t>(wide_at(words, 1))),
          .order = wide_at(words, 3),
          .file = words[5],
          .target = words[6],
          .action = static_cast<Action>(flags & 0xff),
          .size = flag(20) ? std::optional(bytes) : std::nullopt,
          .commit = words[9],
          .origin = static_cast<WriteOrigin>(flags >> 8 & 0xff),
          .filter = words[11],
          .if_absent = flag(21),
          .if_present = flag(22),
          .adds_if_new = flag(16),
          .is_guess = flag(17),
          .is_object = flag(18),
          .is_statement = flag(23),
          .is_repeat = flag(19)};
}

}  // namespace lakesim
