#include "base/error.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/text.h"

namespace lakesim {
namespace {

std::string with_location(const SourceLocation& location, const std::string& cause) {
  if (location.file.empty()) {
    return cause;
  }
  if (location.line == 0) {
    return fmt::format("{}: {}", location.file, cause);
  }
  return fmt::format("{}:{}: {}", location.file, location.line, cause);
}

// Edit distance, halved when one word contains the other: `file` is near `files_per_partition`.
double distance_between(std::string_view typed, std::string_view name) {
  std::vector<std::size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i <= name.size(); ++i) {
      const std::size_t swap =
          diagonal + (absl::ascii_tolower(letter) == absl::ascii_tolower(name[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({swap, row[i] + 1, row[i - 1] + 1});
    }
  }
  const bool contained =
      name.find(typed) != std::string_view::npos || typed.find(name) != std::string_view::npos;
  return static_cast<double>(row.back()) * (contained ? 0.5 : 1.0);
}

}  // namespace

InputError::InputError(const std::string& cause) : std::runtime_error(cause) {}

InputError::InputError(const SourceLocation& location, const std::string& cause)
    : std::runtime_error(with_location(location, cause)), located_(!location.file.empty()) {}

std::string unknown_name(std::string_view kind, std::string_view word,
                         std::span<const std::string> valid) {
  constexpr std::size_t kLongestCompared = 80;
  constexpr std::size_t kMostListed = 12;
  std::string message = fmt::format("unknown {} {}", kind, quote(word));
  if (valid.empty()) {
    return message + "; there are none";
  }
  const auto nearest = std::ranges::min_element(valid, {}, [&](const std::string& name) {
    return distance_between(word.substr(0, kLongestCompared), name);
  });
  message += fmt::format("; did you mean {}?", quote(*nearest));
  if (valid.size() > 1 && valid.size() <= kMostListed) {
    message += fmt::format(" (valid: {})", printable(fmt::format("{}", fmt::join(valid, ", "))));
  }
  return message;
}

}  // namespace lakesim
