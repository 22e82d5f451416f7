#include "workloads/trace.h"

#include <fmt/format.h>

#include <numeric>

#include "io/timestamp.h"

namespace lakesim {

std::int64_t TraceFacts::all_writes() const {
  return std::accumulate(writes.begin(), writes.end(), std::int64_t{0});
}

std::string TraceFacts::spell(TimeSpan span) const {
  if (!is_dated()) {
    return fmt::format("from second {} to second {}", to_seconds(start + span.first),
                       to_seconds(start + span.last));
  }
  const auto date = [&](Time time) { return format_timestamp(start + time, "%Y-%m-%d %H:%M:%S"); };
  return fmt::format("from {} to {} UTC", date(span.first), date(span.last));
}

}  // namespace lakesim
