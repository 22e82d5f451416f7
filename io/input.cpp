#include "io/input.h"

#include <absl/strings/ascii.h>
#include <archive.h>
#include <archive_entry.h>
#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/text.h"
#include "base/units.h"
#include "io/mapped_file.h"

namespace lakesim {
namespace {

// Small enough that a block stays in the processor's cache between being read and being parsed.
constexpr std::size_t kBlockBytes = std::size_t{128} << 10;

}  // namespace

// The decompressed bytes of a file, block by block.
class Input::Source {
 public:
  Source(const std::filesystem::path& path, SourceLocation location)
      : location_(std::move(location)) {
    std::error_code error;
    if (path != "-" && !std::filesystem::exists(path, error)) {
      throw InputError(location_, "no such file");
    }
    if (path != "-" && std::filesystem::is_directory(path, error)) {
      throw InputError(location_, "is a folder, not a file");
    }
    const auto size = std::filesystem::file_size(path, error);
    size_ = error ? 0 : static_cast<double>(size);
    file_.reset(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"));
    if (!file_) {
      throw InputError(location_, "cannot be read: " + std::generic_category().message(errno));
    }
    gzbuffer(file_.get(), kBlockBytes / 4);
    archive_read_support_filter_zstd(archive_.get());
    archive_read_support_filter_xz(archive_.get());
    archive_read_support_filter_bzip2(archive_.get());
    archive_read_support_format_raw(archive_.get());
    archive_read_support_format_empty(archive_.get());
    check(archive_read_open(archive_.get(), this, nullptr, read_stored, nullptr));
    archive_entry* entry = nullptr;
    ended_ = check(archive_read_next_header(archive_.get(), &entry)) == ARCHIVE_EOF;
  }

  // Empty at the end. Valid until the next call.
  std::string_view next_block() {
    const void* data = nullptr;
    std::size_t size = 0;
    la_int64_t offset = 0;
    while (!ended_ && size == 0) {
      ended_ = check(archive_read_data_block(archive_.get(), &data, &size, &offset)) == ARCHIVE_EOF;
    }
    const std::string_view block(static_cast<const char*>(data), size);
    return utf16_ && size > 0 ? from_utf16(block) : block;
  }

  // Treats `read_so_far` and all that follows as UTF-16, and returns the former as UTF-8.
  std::string_view switch_to_utf16(std::string_view read_so_far, bool big_endian) {
    utf16_ = true;
    big_endian_ = big_endian;
    return from_utf16(read_so_far);
  }

  // Whether it is a file that is not compressed.
  bool is_plain_file() const {
    return size_ > 0 && gzdirect(file_.get()) != 0 && archive_filter_count(archive_.get()) == 1;
  }

  bool ended() const { return ended_; }

  double progress() const {
    const auto read = static_cast<double>(gzoffset(file_.get()));
    return size_ > 0 ? std::min(1.0, read / size_) : 0;
  }

 private:
  // zlib undoes gzip, since libarchive does not check its CRC, and passes anything else through.
  static la_ssize_t read_stored(archive* reader, void* self, const void** data) {
    Source& source = *static_cast<Source*>(self);
    *data = source.stored_.data();
    const int size = gzread(source.file_.get(), source.stored_.data(), kBlockBytes);
    int error = Z_OK;
    const std::string_view cause = gzerror(source.file_.get(), &error);
    if (error != Z_OK) {
      // zlib puts the path first.
      archive_set_error(reader, EIO, "%s",
                        std::string(absl::StripLeadingAsciiWhitespace(
                                        std::string(cause.substr(cause.rfind(':') + 1))))
                            .c_str());
    }
    return error == Z_OK ? size : ARCHIVE_FATAL;
  }

  int check(int status) const {
    int error = Z_OK;
    gzerror(file_.get(), &error);
    if (status < ARCHIVE_OK || error != Z_OK) {
      const char* cause = archive_error_string(archive_.get());
      throw InputError(location_,
                       fmt::format("cannot be read; it may be damaged or cut short ({})",
                                   printable(cause != nullptr ? cause : "no cause given")));
    }
    return status;
  }

  std::string_view from_utf16(std::string_view block) {
    undecoded_ += block;
    std::u16string units(undecoded_.size() / 2, u'\0');
    for (std::size_t i = 0; i < units.size(); ++i) {
      const auto high = static_cast<unsigned char>(undecoded_[2 * i + (big_endian_ ? 0 : 1)]);
      const auto low = static_cast<unsigned char>(undecoded_[2 * i + (big_endian_ ? 1 : 0)]);
      units[i] = static_cast<char16_t>(high << 8 | low);
    }
    if (!units.empty() && (units.back() & 0xfc00) == 0xd800) {
      units.pop_back();  // The other half of the pair is in the next block.
    }
    undecoded_.erase(0, 2 * units.size());
    decoded_ = boost::locale::conv::utf_to_utf<char>(units);
    return decoded_;
  }

  SourceLocation location_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_{nullptr, gzclose};
  std::string stored_ = std::string(kBlockBytes, '\0');
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  double size_ = 0;
  bool ended_ = false;
  bool utf16_ = false;
  bool big_endian_ = false;
  std::string undecoded_;
  std::string decoded_;
};

Input::Input() = default;
Input::Input(Input&&) noexcept = default;
Input& Input::operator=(Input&&) noexcept = default;
Input::~Input() = default;

Input::Input(const std::filesystem::path& path, Content content)
    : buffer_(kPadding, '\0'),
      location_{path == "-" ? "standard input" : printable(path.string())} {
  source_ = std::make_unique<Source>(path, location_);
  if (content == Content::mapped_bytes && path != "-" && source_->is_plain_file()) {
    mapping_ = MappedFile::open(path);
  }
  if (content != Content::text) {
    return;
  }
  if (const std::string_view start = peek(3);
      start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    buffer_ = source_->switch_to_utf16(start, start[0] == '\xfe');
    end_ = buffer_.size();
    buffer_.resize(end_ + kPadding);
  }
  if (peek(3).starts_with("\xef\xbb\xbf")) {
    consume(3);
  }
  lone_returns_ = window().find('\n') == std::string_view::npos &&
                  window().substr(0, window().size() - 1).find('\r') != std::string_view::npos;
  mend_line_ends(begin_);
}

void Input::mend_line_ends(std::size_t from) {
  if (lone_returns_) {
    std::replace(buffer_.data() + from, buffer_.data() + end_, '\r', '\n');
  }
}

Input Input::of_text(std::string text, std::string name) {
  Input input;
  input.end_ = text.size();
  input.buffer_ = std::move(text);
  input.buffer_.resize(input.end_ + kPadding);
  input.location_.file = std::move(name);
  return input;
}

bool Input::extend() {
  if (mapping_) {
    mapping_->release_before(begin_);
    mapped_ = mapping_->bytes().data();
    const std::size_t end = std::min(end_ + kBlockBytes, mapping_->bytes().size());
    return std::exchange(end_, end) < end;
  }
  const std::size_t kept = end_ - begin_;
  if (!source_ || source_->ended()) {
    return false;
  }
  if (kept > kLongestRecord) {
    throw InputError(SourceLocation{location_.file},
                     fmt::format("a line or record is longer than the limit of {}",
                                 spell(Bytes{kLongestRecord})));
  }
  std::memmove(buffer_.data(), buffer_.data() + begin_, kept);
  begin_ = 0;
  end_ = kept;
  // Doubling the window keeps a parser that starts a long record again linear in its length.
  while (end_ <= 2 * kept && !source_->ended()) {
    const std::string_view block = source_->next_block();
    buffer_.resize(std::max(buffer_.size(), end_ + block.size() + kPadding));
    block.copy(buffer_.data() + end_, block.size());
    end_ += block.size();
  }
  mend_line_ends(kept);
  return end_ > kept;
}

std::string_view Input::peek(std::size_t bytes) {
  while (window().size() < bytes && extend()) {
  }
  return window();
}

std::optional<std::string_view> Input::next_line() {
  std::size_t end = window().find('\n');
  while (end == std::string_view::npos && extend()) {
    end = window().find('\n');
  }
  if (window().empty()) {
    return std::nullopt;
  }
  std::string_view line = window().substr(0, end);
  consume(std::min(line.size() + 1, window().size()));
  ++location_.line;
  if (line.ends_with('\r')) {
    line.remove_suffix(1);
  }
  return line;
}

double Input::progress() const {
  if (mapping_) {
    return static_cast<double>(end_) / static_cast<double>(mapping_->bytes().size());
  }
  return source_ ? source_->progress() : 0;
}

std::string read_text(const std::filesystem::path& path, std::size_t limit) {
  Input input(path);
  std::string text;
  do {
    text += input.window();
    input.consume(input.window().size());
    if (text.size() > limit) {
      throw InputError(input.location(),
                       fmt::format("is larger than the limit of {}",
                                   spell(Bytes{static_cast<std::int64_t>(limit)})));
    }
  } while (input.extend());
  return text;
}

}  // namespace lakesim
