#include "io/decoder.h"

#include <bzlib.h>
#include <iconv.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <cerrno>
#include <cstdint>
#include <new>
#include <string>

#include "base/error.h"

namespace lakesim {
namespace {

// zlib, liblzma and libbz2 name the buffers of their streams alike. `run` advances the stream, and
// returns whether it ended.
template <class Stream>
Decoder::Step advance_stream(Stream& stream, std::string_view in, std::span<char> out, auto run) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(in.data()));
  stream.avail_in = in.size();
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = out.size();
  const bool ended = run();
  return {in.size() - stream.avail_in, out.size() - stream.avail_out, ended};
}

// Setting a decoder up can fail only for lack of memory.
void require_started(bool started) {
  if (!started) {
    throw std::bad_alloc();
  }
}

class GzipDecoder final : public Decoder {
 public:
  GzipDecoder() { require_started(inflateInit2(&stream_, kGzipOnly + MAX_WBITS) == Z_OK); }
  ~GzipDecoder() override { inflateEnd(&stream_); }

  Step decode(std::string_view in, std::span<char> out) override {
    return advance_stream(stream_, in, out, [this] {
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status == Z_STREAM_END) {
        inflateReset(&stream_);
      } else if (status != Z_OK && status != Z_BUF_ERROR) {
        throw InputError(std::string("gzip: ") +
                         (stream_.msg != nullptr ? stream_.msg : zError(status)));
      }
      return status == Z_STREAM_END;
    });
  }

 private:
  static constexpr int kGzipOnly = 16;  // zlib's flag for a gzip header and checksum.
  z_stream stream_{};
};

class ZstdDecoder final : public Decoder {
 public:
  // By default the library refuses the large windows that `zstd --long` writes.
  ZstdDecoder() {
    require_started(stream_ != nullptr);
    ZSTD_DCtx_setParameter(stream_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~ZstdDecoder() override { ZSTD_freeDCtx(stream_); }

  Step decode(std::string_view in, std::span<char> out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream_, &to, &from);
    if (ZSTD_isError(status) != 0) {
      throw InputError(std::string("zstd: ") + ZSTD_getErrorName(status));
    }
    return {from.pos, to.pos, status == 0};
  }

 private:
  ZSTD_DCtx* stream_ = ZSTD_createDCtx();
};

class XzDecoder final : public Decoder {
 public:
  XzDecoder() { start(); }
  ~XzDecoder() override { lzma_end(&stream_); }

  Step decode(std::string_view in, std::span<char> out) override {
    return advance_stream(stream_, in, out, [this] {
      const lzma_ret status = lzma_code(&stream_, LZMA_RUN);
      if (status == LZMA_STREAM_END) {
        start();
      } else if (status != LZMA_OK && status != LZMA_BUF_ERROR) {
        throw InputError(status == LZMA_MEM_ERROR ? "xz: out of memory" : "xz: invalid data");
      }
      return status == LZMA_STREAM_END;
    });
  }

 private:
  void start() { require_started(lzma_stream_decoder(&stream_, UINT64_MAX, 0) == LZMA_OK); }

  lzma_stream stream_{};
};

class Bzip2Decoder final : public Decoder {
 public:
  Bzip2Decoder() { start(); }
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }

  Step decode(std::string_view in, std::span<char> out) override {
    return advance_stream(stream_, in, out, [this] {
      const int status = BZ2_bzDecompress(&stream_);
      if (status == BZ_STREAM_END) {
        BZ2_bzDecompressEnd(&stream_);
        start();
      } else if (status != BZ_OK) {
        throw InputError(status == BZ_MEM_ERROR ? "bzip2: out of memory" : "bzip2: invalid data");
      }
      return status == BZ_STREAM_END;
    });
  }

 private:
  void start() { require_started(BZ2_bzDecompressInit(&stream_, 0, 0) == BZ_OK); }

  bz_stream stream_{};
};

class Utf16Decoder final : public Decoder {
 public:
  // For the encoding "UTF-16", iconv takes the byte order from the mark.
  Utf16Decoder() : converter_(iconv_open("UTF-8", "UTF-16")) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      throw InputError("this system's iconv cannot convert UTF-16; save the file as UTF-8");
    }
  }
  ~Utf16Decoder() override { iconv_close(converter_); }

  Step decode(std::string_view in, std::span<char> out) override {
    char* from = const_cast<char*>(in.data());
    char* to = out.data();
    std::size_t unread = in.size();
    std::size_t room = out.size();
    if (iconv(converter_, &from, &unread, &to, &room) == SIZE_MAX && errno == EILSEQ) {
      throw InputError("invalid UTF-16");
    }
    return {in.size() - unread, out.size() - room, unread == 0};
  }

  std::size_t padding_at(std::string_view /*in*/) const override { return 0; }

 private:
  iconv_t converter_;
};

// pzstd starts its files with a skippable frame, whose first byte is one of sixteen.
bool starts_as_zstd(std::string_view start) {
  return start.starts_with("\x28\xb5\x2f\xfd") ||
         (start.size() >= 4 && (start[0] & 0xf0) == 0x50 && start.substr(1, 3) == "\x2a\x4d\x18");
}

// Text could start with "BZh" too, so the mark of the first block, or of an empty stream, is
// needed.
bool starts_as_bzip2(std::string_view start) {
  return start.size() >= kMagicBytes && start.starts_with("BZh") &&
         (start.substr(4, 6) == "1AY&SY" || start.substr(4, 6) == "\x17rE8P\x90");
}

}  // namespace

std::unique_ptr<Decoder> decompressor_for(std::string_view start) {
  if (start.starts_with("\x1f\x8b\x08")) {
    return std::make_unique<GzipDecoder>();
  }
  if (starts_as_zstd(start)) {
    return std::make_unique<ZstdDecoder>();
  }
  if (start.starts_with(std::string_view("\3757zXZ\0", 6))) {
    return std::make_unique<XzDecoder>();
  }
  return starts_as_bzip2(start) ? std::make_unique<Bzip2Decoder>() : nullptr;
}

std::unique_ptr<Decoder> utf16_decoder_for(std::string_view start) {
  const bool marked = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  return marked ? std::make_unique<Utf16Decoder>() : nullptr;
}

}  // namespace lakesim
