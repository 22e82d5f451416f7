#include "io/input.h"

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <span>
#include <system_error>
#include <utility>

#include "base/parallel.h"
#include "base/read_ahead.h"
#include "base/text.h"
#include "base/units.h"
#include "io/decoder.h"
#include "io/mapped_file.h"

namespace lakesim {
namespace {

// Small enough that a block stays in the processor's cache between being read and being parsed.
constexpr std::size_t kBlockBytes = std::size_t{128} << 10;

}  // namespace

// Where an Input's bytes come from.
class Input::Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // Fills the front of `block`, and returns the number of bytes. That is 0 only at the end.
  virtual std::size_t read(std::span<char> block) = 0;
  virtual double progress() const = 0;
};

class Input::FileSource final : public Source {
 public:
  FileSource(const std::filesystem::path& path, SourceLocation location)
      : location_(std::move(location)) {
    std::error_code error;
    if (path != "-" && !std::filesystem::exists(path, error)) {
      throw InputError(location_, "no such file");
    }
    if (path != "-" && std::filesystem::is_directory(path, error)) {
      throw InputError(location_, "is a folder, not a file");
    }
    const auto size = std::filesystem::file_size(path, error);
    size_ = error || path == "-" ? 0 : static_cast<double>(size);
    file_ = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file_ < 0) {
      fail();
    }
  }
  ~FileSource() override { close(file_); }

  // A pipe gives little at a time, and readers that inspect the start of a file want a whole block.
  std::size_t read(std::span<char> block) override {
    std::size_t filled = 0;
    while (filled < block.size() && !ended_) {
      const ssize_t bytes = ::read(file_, block.data() + filled, block.size() - filled);
      if (bytes < 0 && errno != EINTR) {
        fail();
      }
      ended_ = bytes == 0;
      filled += std::max<ssize_t>(bytes, 0);
    }
    read_ += static_cast<double>(filled);
    return filled;
  }

  double progress() const override { return size_ > 0 ? std::min(1.0, read_ / size_) : 0; }

 private:
  [[noreturn]] void fail() const {
    throw InputError(location_, "cannot be read: " + std::generic_category().message(errno));
  }

  SourceLocation location_;
  int file_ = -1;
  bool ended_ = false;
  double size_ = 0;
  std::atomic<double> read_ = 0;
};

// Another Input's bytes, passed through a decoder. Every byte must decode: a file that is cut
// short, or has anything else appended, is an error, because its missing rows would go unnoticed.
class Input::DecodedSource final : public Source {
 public:
  DecodedSource(Input encoded, std::unique_ptr<Decoder> decoder)
      : encoded_(std::move(encoded)), decoder_(std::move(decoder)) {}

  std::size_t read(std::span<char> block) override {
    std::size_t filled = 0;
    while (filled < block.size() / 2 && !(complete_ && at_end())) {
      const Decoder::Step step = decode(block.subspan(filled));
      encoded_.consume(step.read);
      filled += step.written;
      complete_ = step.complete;
      if (step.read == 0 && step.written == 0 && !complete_ && !encoded_.extend()) {
        fail("it ends unexpectedly");
      }
    }
    return filled;
  }

  double progress() const override { return encoded_.progress(); }

 private:
  bool at_end() {
    do {
      encoded_.consume(decoder_->padding_at(encoded_.window()));
    } while (encoded_.window().empty() && encoded_.extend());
    return encoded_.window().empty();
  }

  Decoder::Step decode(std::span<char> out) {
    try {
      return decoder_->decode(encoded_.window(), out);
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(
        encoded_.location(),
        fmt::format(
            "cannot be read; it may be damaged, cut short, or have other data appended ({})",
            cause));
  }

  Input encoded_;
  std::unique_ptr<Decoder> decoder_;
  bool complete_ = false;  // Whether the file may end at the current position.
};

// Another source's bytes, which a second thread reads in advance.
class Input::AdvanceSource final : public Source {
 public:
  explicit AdvanceSource(std::unique_ptr<Source> source)
      : source_(std::move(source)), blocks_([this](Block& block) { return fill(block); }, true) {}

  std::size_t read(std::span<char> block) override {
    if (unread_.empty()) {
      const Block* next = blocks_.next();
      unread_ = next != nullptr ? std::span(next->bytes).first(next->size) : unread_;
      progress_ = next != nullptr ? next->progress : 1;
    }
    const std::size_t bytes = std::min(block.size(), unread_.size());
    std::copy_n(unread_.data(), bytes, block.data());
    unread_ = unread_.subspan(bytes);
    return bytes;
  }

  double progress() const override { return progress_; }

 private:
  struct Block {
    std::vector<char> bytes = std::vector<char>(4 * kBlockBytes);
    std::size_t size = 0;
    double progress = 0;
  };

  bool fill(Block& block) {
    block.size = source_->read(block.bytes);
    block.progress = source_->progress();
    return block.size > 0;
  }

  std::unique_ptr<Source> source_;
  std::span<const char> unread_;
  std::atomic<double> progress_ = 0;
  ReadAhead<Block> blocks_;
};

Input::Input() = default;
Input::Input(Input&&) noexcept = default;
Input& Input::operator=(Input&&) noexcept = default;
Input::~Input() = default;

Input::Input(const std::filesystem::path& path, Content content)
    : buffer_(kPadding, '\0'),
      location_{path == "-" ? "standard input" : printable(path.string())} {
  source_ = std::make_unique<FileSource>(path, location_);
  if (auto decompressor = decompressor_for(peek(kMagicBytes))) {
    const bool is_long_file = is_long_stored_file();
    decode_with(std::move(decompressor));
    if (is_long_file && available_processors() > 1) {
      source_ = std::make_unique<AdvanceSource>(std::move(source_));
    }
  } else if (content == Content::mapped_bytes && progress() > 0) {
    mapping_ = MappedFile::open(path);
  }
  if (content != Content::text) {
    return;
  }
  const std::string_view start = peek(kMagicBytes);
  if (auto decoder = at_location(location_, "", [&] { return utf16_decoder_for(start); })) {
    decode_with(std::move(decoder));
  }
  if (peek(3).starts_with("\xef\xbb\xbf")) {
    consume(3);
  }
}

// What has been read so far, and the rest of the source, become the decoder's input.
void Input::decode_with(std::unique_ptr<Decoder> decoder) {
  Input decoded = of_text("", location_.file);
  decoded.source_ = std::make_unique<DecodedSource>(std::move(*this), std::move(decoder));
  *this = std::move(decoded);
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
    return std::exchange(end_, std::max(end_, end)) < end;
  }
  const std::size_t kept = end_ - begin_;
  if (!source_ || ended_) {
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
  next_return_ = 0;
  // The window at least doubles, so a parser that restarts a long record still takes linear time.
  while (end_ <= 2 * kept && !ended_) {
    buffer_.resize(std::max(buffer_.size(), end_ + kBlockBytes + kPadding));
    const std::size_t bytes = source_->read({buffer_.data() + end_, kBlockBytes});
    end_ += bytes;
    ended_ = bytes == 0;
  }
  return end_ > kept;
}

std::string_view Input::peek(std::size_t bytes) {
  while (window().size() < bytes && extend()) {
  }
  return window();
}

std::string_view Input::peek_line() {
  do {
    const std::string_view text = window();
    if (next_return_ <= begin_) {
      next_return_ = begin_ + std::min(text.find('\r'), text.size());
    }
    const std::size_t to_return = next_return_ - begin_;
    if (const std::size_t feed = text.substr(0, to_return).find('\n');
        feed != std::string_view::npos) {
      return text.substr(0, feed + 1);
    }
    if (to_return + 1 < text.size()) {  // Otherwise the LF of a CRLF may be in the next block.
      return text.substr(0, to_return + (text[to_return + 1] == '\n' ? 2 : 1));
    }
  } while (extend());
  return window();
}

std::optional<std::string_view> Input::next_line() {
  const std::string_view line = peek_line();
  if (line.empty()) {
    return std::nullopt;
  }
  consume(line.size());
  ++location_.line;
  return without_line_ending(line);
}

double Input::progress() const {
  if (mapping_) {
    return static_cast<double>(end_) / static_cast<double>(mapping_->bytes().size());
  }
  return source_ ? source_->progress() : 0;
}

std::string_view first_line_of(std::string_view text) {
  const std::size_t feed = text.find('\n');
  const std::size_t end = std::min(text.substr(0, feed).find('\r'), feed);
  return end == std::string_view::npos
             ? text
             : text.substr(0, end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
}

long count_line_endings(std::string_view text) {
  long count = 0;
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    ++count;
  }
  for (auto at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    count += text.substr(at, 2) == "\r\n" ? 0 : 1;
  }
  return count;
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
  return absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
}

}  // namespace lakesim
