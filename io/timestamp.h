// Parsing and formatting the timestamps of logs.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/timestamp.h"
#include "io/cells.h"

namespace lakesim {

struct TimeSpelling {
  std::string zone;  // Of times that state none: "Asia/Tokyo" or "+09:00". Empty is UTC.
  // As for strptime; or `seconds`, `ms`, `us`, `ns`, `days` or `filetime`. Empty is any usual
  // layout.
  std::string format;
  DecimalMark mark = DecimalMark::unknown;
};

struct TimeTick;

// Whether `name` can be a TimeSpelling's zone.
bool is_time_zone(const std::string& name);

// Reads the times of one file: seconds; milli-, micro- or nanoseconds since 1970; or a date and
// time. Earlier rows help with later ones: a date such as 25/03/2024 settles how 01/04/2024 is
// read, and a local time in the hour that the clocks repeat is taken to be the one nearer the
// previous time.
class TimeParser {
 public:
  // Throws InputError on an unknown zone.
  explicit TimeParser(const TimeSpelling& spelling = {});
  TimeParser(TimeParser&&) noexcept;
  TimeParser& operator=(TimeParser&&) noexcept;
  ~TimeParser();

  // Throws InputError, with no place, on text that is no time or an ambiguous one.
  Timestamp parse(std::string_view text);

  // How far the clocks of the spelling's zone are ahead of UTC at `time`.
  Duration utc_offset(Timestamp time) const;

  // Whether a date without a zone was taken as UTC for want of a `zone`.
  bool assumed_utc() const;

  // Whether a number was taken as a count of seconds for want of a `format`.
  bool assumed_seconds() const { return assumed_seconds_; }

 private:
  class Dates;
  std::unique_ptr<Dates> dates_;
  DecimalMark mark_;
  enum class Numbers : std::uint8_t { assumed, seconds, days, none } numbers_;
  bool assumed_seconds_ = false;
  const TimeTick* tick_;  // Null unless the format names a unit below a second.
};

// Throws InputError, with no place, if times that were assumed to be seconds and run from `first`
// to `last` could as well be a spreadsheet's day numbers, or dates such as 20240325.
void refuse_dates_taken_as_seconds(Timestamp first, Timestamp last);

// In UTC. `format` is as for absl::FormatTime.
std::string format_timestamp(Timestamp time, const std::string& format = "%Y-%m-%d %H:%M:%E*S");

}  // namespace lakesim
