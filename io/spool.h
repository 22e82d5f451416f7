// A sequence of records that is too large for memory. A record is a few 32-bit words.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace lakesim {

using Word = std::uint32_t;
using Words = std::span<const Word>;

// A 64-bit value takes two words.
constexpr Word low_word(std::uint64_t value) { return static_cast<Word>(value); }
constexpr Word high_word(std::uint64_t value) { return static_cast<Word>(value >> 32); }
constexpr std::uint64_t wide_at(Words words, std::size_t at) {
  return words[at] | std::uint64_t{words[at + 1]} << 32;
}

// Keeps records in the order appended. All but the last 512 KiB are in an unnamed file under
// TMPDIR, so nothing is left behind however the program ends. Failures are InputErrors.
class Spool {
 public:
  Spool() = default;
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  // Appends one record, given in two parts.
  void append(Words head, Words body) {
    const std::size_t length = head.size() + body.size();
    if (in_tail_ + length >= tail_.size()) {
      make_room(length + 1);
    }
    // Records are a few words long, so plain loops beat calls of memcpy.
    Word* end = tail_.data() + in_tail_;
    *end++ = static_cast<Word>(length);
    for (const Word word : head) {
      *end++ = word;
    }
    for (const Word word : body) {
      *end++ = word;
    }
    in_tail_ += length + 1;
  }

  // The position after the last record.
  std::uint64_t end() const { return on_disk_ + in_tail_; }

  // Several readers may use one spool at once, as long as nothing is appended.
  class Reader {
   public:
    Reader(const Spool& spool, std::uint64_t begin, std::uint64_t end, std::size_t buffer_words);

    // Empty at the end. Valid until the next call.
    Words next() {
      if ((at_ == held_ || at_ + buffer_[at_] >= held_) && !refill()) {
        return {};
      }
      const Words record(buffer_.data() + at_ + 1, buffer_[at_]);
      at_ += record.size() + 1;
      return record;
    }

    // Shows `visit` some of the records that `next` will soon return, each at most once, so that
    // it can prefetch what they refer to.
    template <class Visit>
    void preview(Visit visit) {
      constexpr std::size_t kWordsAhead = 128;
      while (previewed_ < std::min(held_, at_ + kWordsAhead) &&
             previewed_ + buffer_[previewed_] < held_) {
        visit(Words(buffer_.data() + previewed_ + 1, buffer_[previewed_]));
        previewed_ += buffer_[previewed_] + 1;
      }
    }

   private:
    bool refill();

    const Spool* spool_;
    std::uint64_t position_;  // Of buffer_[0].
    std::uint64_t end_;
    std::vector<Word> buffer_;
    std::size_t at_ = 0;
    std::size_t previewed_ = 0;
    std::size_t held_ = 0;
  };

 private:
  void make_room(std::size_t words);
  void flush();
  void copy(std::uint64_t position, std::span<Word> into) const;

  int file_ = -1;
  std::uint64_t on_disk_ = 0;
  std::vector<Word> tail_;   // Each record follows its length.
  std::size_t in_tail_ = 0;  // How many of its words are used.
};

}  // namespace lakesim
