// Reading a file front to back, whatever it is compressed with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"

namespace lakesim {

class MappedFile;

// The longest line or CSV record that is read.
inline constexpr std::size_t kLongestRecord = std::size_t{64} << 20;

// A window on a file's bytes that moves forward. gz, zst, xz and bz2 are undone, and `-` is
// standard input. Every failure is an InputError that names the file.
class Input {
 public:
  enum class Content : std::uint8_t {
    bytes,         // As stored.
    mapped_bytes,  // The same and faster, for a file that nothing cuts short while it is read.
    text,          // As UTF-8: a byte order mark is dropped, and UTF-16 that has one is converted.
                   // In a file whose lines end in CR alone, they end in LF.
  };

  explicit Input(const std::filesystem::path& path, Content content = Content::text);
  Input(Input&&) noexcept;
  Input& operator=(Input&&) noexcept;
  ~Input();

  // Text that is already in memory, with the name that messages give it.
  static Input of_text(std::string text, std::string name);

  // The bytes that have been read and not consumed. Valid until `extend`. In text, at least
  // kPadding readable bytes follow them, for parsers that look ahead.
  std::string_view window() const {
    return {(mapped_ != nullptr ? mapped_ : buffer_.data()) + begin_, end_ - begin_};
  }
  static constexpr std::size_t kPadding = 64;

  // Adds to the end of the window; false at the end of the file. Throws past kLongestRecord.
  bool extend();

  // Extends the window to `bytes`, or to the end of the file, and returns it.
  std::string_view peek(std::size_t bytes);

  void consume(std::size_t bytes) { begin_ += bytes; }

  // Consumes a line and returns it without its LF or CRLF. Valid until the window moves.
  std::optional<std::string_view> next_line();

  // The file, and the line that `next_line` last returned.
  const SourceLocation& location() const { return location_; }

  // How much of the stored file has been read, from 0 to 1; 0 when its size is unknown.
  double progress() const;

 private:
  class Source;

  Input();
  void mend_line_ends(std::size_t from);

  std::unique_ptr<Source> source_;
  std::unique_ptr<MappedFile> mapping_;  // Spares a large binary file from being copied.
  const char* mapped_ = nullptr;
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool lone_returns_ = false;  // Whether the lines end in CR alone.
  SourceLocation location_;
};

// A whole text file. Throws InputError if it holds more than `limit` bytes.
std::string read_text(const std::filesystem::path& path, std::size_t limit);

}  // namespace lakesim
