#include "io/spool.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace lakesim {
namespace {

constexpr std::size_t kSpoolTailWords = std::size_t{128} << 10;

std::string spool_folder() {
  const char* named = std::getenv("TMPDIR");
  return named != nullptr && *named != '\0' ? named : "/tmp";
}

[[noreturn]] void fail_spooling() {
  const std::string cause = std::generic_category().message(errno);
  throw InputError(
      SourceLocation{printable(spool_folder())},
      fmt::format("cannot hold a temporary file ({}); set TMPDIR to a folder with room", cause));
}

// Repeats pread or pwrite until all of `bytes` have moved.
template <class Call, class Byte>
void transfer_all(Call call, int file, std::span<Byte> bytes, std::uint64_t offset) {
  while (!bytes.empty()) {
    const auto moved = call(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (moved > 0) {
      bytes = bytes.subspan(moved);
      offset += moved;
    } else if (moved == 0 || errno != EINTR) {
      fail_spooling();
    }
  }
}

}  // namespace

Spool::~Spool() {
  if (file_ >= 0) {
    close(file_);
  }
}

void Spool::make_room(std::size_t words) {
  if (in_tail_ + words > kSpoolTailWords) {
    flush();
  }
  tail_.resize(std::max({tail_.size(), in_tail_ + words, std::min(2 * in_tail_, kSpoolTailWords)}));
}

void Spool::flush() {
  if (file_ < 0) {
    std::string name = spool_folder() + "/lakesim-XXXXXX";
    file_ = mkostemp(name.data(), O_CLOEXEC);
    if (file_ < 0 || unlink(name.c_str()) != 0) {
      fail_spooling();
    }
  }
  transfer_all(pwrite, file_, std::as_bytes(Words(tail_).first(in_tail_)), on_disk_ * sizeof(Word));
  on_disk_ += std::exchange(in_tail_, 0);
}

void Spool::copy(std::uint64_t position, std::span<Word> into) const {
  const std::size_t stored =
      position < on_disk_ ? std::min<std::uint64_t>(into.size(), on_disk_ - position) : 0;
  transfer_all(pread, file_, std::as_writable_bytes(into.first(stored)), position * sizeof(Word));
  if (stored < into.size()) {
    std::copy_n(tail_.data() + (position + stored - on_disk_), into.size() - stored, &into[stored]);
  }
}

Spool::Reader::Reader(const Spool& spool, std::uint64_t begin, std::uint64_t end,
                      std::size_t buffer_words)
    : spool_(&spool), position_(begin), end_(end), buffer_(buffer_words) {}

bool Spool::Reader::refill() {
  position_ += at_;
  at_ = previewed_ = 0;
  held_ = std::min<std::uint64_t>(buffer_.size(), end_ - position_);
  if (held_ == 0) {
    return false;
  }
  spool_->copy(position_, std::span(buffer_).first(held_));
  if (buffer_[0] >= held_) {
    held_ = buffer_[0] + 1;
    buffer_.resize(held_);
    spool_->copy(position_, buffer_);
  }
  return true;
}

}  // namespace lakesim
