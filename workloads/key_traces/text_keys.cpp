// One key a line, any text. Blank lines are passed over, and white space around a key is dropped.
#include <optional>

#include "io/cells.h"
#include "workloads/key_traces/key_ids.h"
#include "workloads/key_traces/key_reader.h"

namespace lakesim {
namespace {

class TextKeyReader : public KeyReader {
 public:
  TextKeyReader(Input& input, KeyTraceFacts& facts) : input_(&input), facts_(&facts) {}

  std::size_t read(const CodedRequests& room) override {
    std::size_t count = 0;
    while (count < room.codes.size()) {
      const std::optional<std::string_view> line = next_line();
      if (!line) {
        break;
      }
      const std::string_view key = without_blanks(without_byte_order_mark(*line));
      if (key.size() > 1 || (!key.empty() && !skips_checkpoint(key, count))) {
        room.codes[count++] = codes_.of(key);
      }
    }
    return count;
  }

 private:
  // The traces of the LIRS paper are lists of numbers, in which a line `*` marks a checkpoint.
  bool skips_checkpoint(std::string_view key, std::size_t read_in_batch) {
    if (key != "*" || !codes_.all_numbers() || (read_in_batch == 0 && facts_->requests == 0)) {
      return false;
    }
    facts_->skip_row("checkpoint mark");
    return true;
  }

  // A line ends at LF or CR, so CRLF gives an extra blank line.
  std::optional<std::string_view> next_line() {
    for (std::size_t end = 0;;) {
      const std::string_view window = input_->window();
      for (; end < window.size(); ++end) {
        if (static_cast<unsigned char>(window[end]) <= '\r' && ends_line(window[end])) {
          input_->consume(end + 1);
          return window.substr(0, end);
        }
      }
      if (!input_->extend()) {
        const std::string_view last = input_->window();
        input_->consume(last.size());
        return last.empty() ? std::nullopt : std::optional(last);
      }
    }
  }

  bool ends_line(char letter) const {
    if (letter == '\0') {
      throw InputError(
          SourceLocation{input_->location().file},
          "is not text; if it is a binary key trace, name its layout with "
          "--log-format: oracle_general, or keys_int32 or keys_int64 for big-endian keys");
    }
    return letter == '\n' || letter == '\r';
  }

  Input* input_;
  KeyTraceFacts* facts_;
  KeyCodes codes_;
};

}  // namespace

std::unique_ptr<KeyReader> open_text_keys(OpenLog& log, KeyTraceFacts& facts) {
  return std::make_unique<TextKeyReader>(log.input, facts);
}

}  // namespace lakesim
