// The one error that users see: something in a scenario, flag or log cannot be used.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lakesim {

// Where a piece of input came from. `file` may also name a flag; `line` is 0 when there is none.
struct SourceLocation {
  std::string file;
  long line = 0;
};

// When it reaches `main`, the program prints `what()` and exits with status 2.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause);
  InputError(const SourceLocation& location, const std::string& cause);

  // Whether the message already has a source location, so that callers need not add theirs.
  bool located() const { return located_; }

 private:
  bool located_ = false;
};

// Runs `action`. If that throws an InputError without a location, the error is thrown again with
// `location`, and with `context` before its cause.
template <class Action>
decltype(auto) at_location(const SourceLocation& location, std::string_view context,
                           Action&& action) {
  try {
    return action();
  } catch (const InputError& error) {
    if (error.located()) {
      throw;
    }
    throw InputError(location, std::string(context) + (context.empty() ? "" : ": ") + error.what());
  }
}

// "unknown KIND 'word'; did you mean 'x'?", followed by the valid names when they are few.
std::string unknown_name(std::string_view kind, std::string_view word,
                         std::span<const std::string> valid);

}  // namespace lakesim
