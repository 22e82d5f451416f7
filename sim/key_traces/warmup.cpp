#include "sim/key_traces/warmup.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include "base/text.h"

namespace lakesim {

Duration Warmup::as_duration() const {
  if (requests > 0 || share_of_requests.fraction > 0) {
    throw InputError("warmup: " + quote(spell(*this)) +
                     " counts requests, which only a key trace has; give a duration such as 1h");
  }
  return time;
}

template <>
Warmup parse<Warmup>(std::string_view text) {
  const std::string lower = absl::AsciiStrToLower(absl::StripAsciiWhitespace(std::string(text)));
  if (lower.ends_with('%') ||
      (lower.starts_with("0.") && lower.find_first_not_of("0123456789.") == std::string::npos)) {
    const auto share = parse<Share>(text);
    if (share.fraction >= 1) {
      throw InputError(quote(text) + " leaves nothing to measure; give a share below 100%");
    }
    return {.share_of_requests = share};
  }
  const std::string number(absl::StripSuffix(absl::StripSuffix(lower, "requests"), "request"));
  if (number != lower || lower.find_first_not_of("0123456789_,e") == std::string::npos) {
    const auto requests = parse<std::int64_t>(number);
    Limits{.least = 0}.check(requests);
    return {.requests = requests};
  }
  const auto time = parse<Duration>(text);
  Limits().check(time);
  return {.time = time};
}

std::string spell(const Warmup& warmup) {
  if (warmup.requests > 0) {
    return spell(warmup.requests) + " requests";
  }
  return warmup.share_of_requests.fraction > 0 ? spell(warmup.share_of_requests)
                                               : spell(warmup.time);
}

}  // namespace lakesim
