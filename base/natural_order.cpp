#include "base/natural_order.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

namespace lakesim {
namespace {

// Removes the digits that `text` starts with, and returns them without leading zeros.
std::string_view take_leading_number(std::string_view& text) {
  std::string_view number(text.begin(), std::ranges::find_if_not(text, absl::ascii_isdigit));
  text.remove_prefix(number.size());
  number.remove_prefix(std::min(number.find_first_not_of('0'), number.size()));
  return number;
}

}  // namespace

bool precedes_naturally(std::string_view one, std::string_view other) {
  // What the two have in common is passed over, back to the start of any number that it ends in.
  std::size_t common = std::ranges::mismatch(one, other).in1 - one.begin();
  while (common > 0 && absl::ascii_isdigit(one[common - 1])) {
    --common;
  }
  std::string_view left = one.substr(common);
  std::string_view right = other.substr(common);
  while (!left.empty() && !right.empty()) {
    if (absl::ascii_isdigit(left.front()) && absl::ascii_isdigit(right.front())) {
      const std::string_view left_number = take_leading_number(left);
      const std::string_view right_number = take_leading_number(right);
      if (left_number != right_number) {
        return std::pair(left_number.size(), left_number) <
               std::pair(right_number.size(), right_number);
      }
    } else if (left.front() != right.front()) {
      return left < right;
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.empty() && right.empty() ? one < other : left.empty();
}

}  // namespace lakesim
