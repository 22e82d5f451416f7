#include "policies/capacity.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include "base/text.h"

namespace lakesim {

template <>
Capacity parse<Capacity>(std::string_view text) {
  const std::string lower = absl::AsciiStrToLower(absl::StripAsciiWhitespace(std::string(text)));
  if (lower == "unlimited" || lower == "none" || lower == "inf") {
    return {};
  }
  if (lower.ends_with('%')) {
    const auto share = parse<Share>(text);
    Limits{.most = 1, .above_zero = true}.check(share);
    return {.unit = Capacity::Unit::share_of_keys, .share = share};
  }
  const std::string number(absl::StripSuffix(absl::StripSuffix(lower, "entries"), "entry"));
  if (number == lower && !lower.empty() && absl::ascii_isalpha(lower.back())) {
    return {.unit = Capacity::Unit::bytes, .amount = parse<Bytes>(text).count};
  }
  const auto entries = parse<std::int64_t>(number);
  Limits::between(0, static_cast<double>(kLargest.count)).check(entries);
  return {.unit = Capacity::Unit::entries, .amount = entries};
}

std::string spell(const Capacity& capacity) {
  switch (capacity.unit) {
    case Capacity::Unit::entries:
      return spell(capacity.amount);
    case Capacity::Unit::bytes:
      return spell(Bytes{capacity.amount});
    case Capacity::Unit::share_of_keys:
      return spell(capacity.share);
    case Capacity::Unit::unlimited:
      break;
  }
  return "unlimited";
}

}  // namespace lakesim
