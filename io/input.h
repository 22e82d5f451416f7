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

class Decoder;
class MappedFile;

// The longest line or CSV record that is read.
inline constexpr std::size_t kLongestRecord = std::size_t{64} << 20;

// A window on a file's bytes that moves forward. gzip, zstd, xz and bzip2 are decompressed, and `-`
// is standard input. A line ends in LF, CRLF or CR. Every failure is an InputError that names the
// file.
class Input {
 public:
  enum class Content : std::uint8_t {
    bytes,         // Decompressed, and otherwise unchanged.
    mapped_bytes,  // The same but faster. The file must not be truncated while it is read.
    text,          // As UTF-8: a byte order mark is dropped, and UTF-16 that has one is converted.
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

  // The next line with its ending, which the last line may lack; empty at the end of the file.
  // Consumes nothing, but may extend the window.
  std::string_view peek_line();

  // Consumes a line and returns it without its ending. Valid until the window moves.
  std::optional<std::string_view> next_line();

  // The file, and the line that `next_line` last returned.
  const SourceLocation& location() const { return location_; }

  // How much of the stored file has been read, from 0 to 1; 0 when its size is unknown. Another
  // thread may ask this while the file is being read.
  double progress() const;

  // Whether it is worth reading ahead, and safe: a pipe could block for ever.
  bool is_long_stored_file() const { return 0 < progress() && progress() < 1; }

 private:
  class Source;
  class FileSource;
  class DecodedSource;
  class AdvanceSource;

  Input();
  void decode_with(std::unique_ptr<Decoder> decoder);

  std::unique_ptr<Source> source_;       // Null for text in memory.
  std::unique_ptr<MappedFile> mapping_;  // Spares a large binary file from being copied.
  const char* mapped_ = nullptr;
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool ended_ = false;
  // There is no CR from `begin_` up to here. So a file without CRs is searched for one only once a
  // block, rather than once a line.
  std::size_t next_return_ = 0;
  SourceLocation location_;
};

// The first line of `text`, with its ending.
std::string_view first_line_of(std::string_view text);

constexpr std::string_view without_line_ending(std::string_view line) {
  line.remove_suffix(line.ends_with('\n') ? 1 : 0);
  line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return line;
}

// The number of line endings in `text`.
long count_line_endings(std::string_view text);

// A whole text file, with LF line endings. Throws InputError if it holds more than `limit` bytes.
std::string read_text(const std::filesystem::path& path, std::size_t limit);

}  // namespace lakesim
