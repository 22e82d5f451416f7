#include "io/gunzip.h"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <memory>

#include "base/error.h"

namespace lakesim {

std::string gunzipped(std::string_view compressed, std::string_view what) {
  constexpr std::size_t kLongestText = std::size_t{256} << 20;
  constexpr int kGzipOnly = 16;
  z_stream stream{};
  int status = inflateInit2(&stream, kGzipOnly + MAX_WBITS);
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(compressed.data()));
  stream.avail_in = static_cast<uInt>(compressed.size());
  std::string text;
  std::array<char, 16 << 10> block{};
  while (status == Z_OK) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = inflate(&stream, Z_NO_FLUSH);
    text.append(block.data(), block.size() - stream.avail_out);
    if (text.size() > kLongestText) {
      throw InputError(fmt::format("{} holds more than the limit of 256MiB", what));
    }
  }
  if (status != Z_STREAM_END) {
    throw InputError(fmt::format("{} is not gzip, or was cut short", what));
  }
  return text;
}

}  // namespace lakesim
