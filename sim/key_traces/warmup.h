// The opening part of a run, which is simulated but not measured.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/config/options.h"

namespace lakesim {

// `1h`; or, for a key trace, `10%` of its requests or `5000 requests`. At most one member is set.
struct Warmup {
  Duration time{};
  std::int64_t requests = 0;
  Share share_of_requests;

  // The warm-up of a run that is not a key trace. Throws InputError if it counts requests.
  Duration as_duration() const;
};

template <>
Warmup parse<Warmup>(std::string_view text);
std::string spell(const Warmup& warmup);

template <>
inline constexpr std::string_view kTypeName<Warmup> = "warm-up";

}  // namespace lakesim
