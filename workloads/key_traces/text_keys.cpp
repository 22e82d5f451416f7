// One key a line, any text. Blank lines are passed over, and white space around a key is dropped.
#include <algorithm>

#include "workloads/key_traces/key_ids.h"
#include "workloads/key_traces/key_reader.h"

namespace lakesim {
namespace {

class TextKeyReader : public KeyReader {
 public:
  explicit TextKeyReader(Input& input) : input_(&input) {}

  std::size_t read(const CodedRequests& room) override {
    std::size_t count = 0;
    while (count < room.codes.size()) {
      const std::optional<std::string_view> line = next_line();
      if (!line) {
        break;
      }
      const std::string_view key = without_blanks(without_byte_order_mark(*line));
      if (!key.empty()) {
        room.codes[count++] = codes_.of(key);
      }
    }
    return count;
  }

 private:
  // Ends at LF or CR, so CRLF makes a blank line.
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
      throw InputError(SourceLocation{input_->location().file},
                       "is not text; if it is an oracleGeneral trace, give its format as "
                       "oracle_general or end its name in .oracleGeneral");
    }
    return letter == '\n' || letter == '\r';
  }

  Input* input_;
  KeyCodes codes_;
};

}  // namespace

std::unique_ptr<KeyReader> open_text_keys(OpenLog& log, KeyTraceFacts& facts) {
  if (!log.settings.format && std::ranges::all_of(opening_lines(log.input), has_delimiter)) {
    facts.caveats.push_back(
        "The lines of " + facts.account.file +
        " seem to have several fields, and each whole line was taken as one key. To "
        "use one column, add a header that names it `key`.");
  }
  return std::make_unique<TextKeyReader>(log.input);
}

}  // namespace lakesim
