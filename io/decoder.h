// One interface over the streaming decoders of zlib, zstd, liblzma, libbz2 and iconv.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace lakesim {

class Decoder {
 public:
  struct Step {
    std::size_t read = 0;
    std::size_t written = 0;
    // Whether the input may end here. A compressed file is a series of streams (gzip calls them
    // members, and zstd frames), and may end only where one of them does.
    bool complete = false;
  };

  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  // Decodes from the front of `in` to the front of `out`, as far as both allow. After the end of a
  // stream, the next call starts a new one. Throws InputError, with no location, on invalid data.
  virtual Step decode(std::string_view in, std::span<char> out) = 0;

  // How many bytes at the front of `in`, which follows a complete step, are only padding. xz allows
  // zeros between streams, and tools that write whole blocks add them to any compressed file.
  virtual std::size_t padding_at(std::string_view in) const {
    return std::min(in.find_first_not_of('\0'), in.size());
  }
};

// How many of a file's first bytes the functions below need.
inline constexpr std::size_t kMagicBytes = 10;

// The decoder for a file that starts as gzip, zstd, xz or bzip2 does; otherwise null.
std::unique_ptr<Decoder> decompressor_for(std::string_view start);

// The decoder to UTF-8 for text that starts with a UTF-16 byte order mark; otherwise null.
std::unique_ptr<Decoder> utf16_decoder_for(std::string_view start);

}  // namespace lakesim
