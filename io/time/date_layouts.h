// The usual layouts of dates and times of day. TimeParser, in timestamp.h, is the way to read a
// file's times.
#pragma once

#include <absl/time/time.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lakesim {

// Nothing if the name is not that of a place, an offset or UTC. An empty name is UTC.
std::optional<absl::TimeZone> zone_named(const std::string& name);

// Nothing if `text` does not fit the layout or is out of range. Without a zone, it is taken as UTC.
std::optional<absl::Time> time_in_layout(std::string_view layout, std::string_view text);

// Reads a date, then optionally a time of day, then optionally an offset from UTC. It learns from
// the times of one file whether the day or the month comes first.
class UsualLayouts {
 public:
  struct Reading {
    absl::Time time;  // Without an offset, it is what the clock showed, read as if it were UTC.
    bool has_offset = false;
  };

  UsualLayouts();

  // `text` is in upper case, and `typed` is what messages show. Nothing if no layout fits. Throws
  // InputError if the day and the month cannot be told apart.
  std::optional<Reading> read(std::string_view typed, std::string_view text);

 private:
  struct Parts;

  // Reads one part of the times. A row usually repeats the layout of the row before, and often its
  // text, so both are remembered.
  class PartReader {
   public:
    explicit PartReader(std::span<const std::string_view> layouts)
        : layouts_(layouts.begin(), layouts.end()) {}

    // The time since 1970 in the first layout that fits; a time of day counts from midnight.
    std::optional<absl::Duration> read(std::string_view text);

    std::string_view last_layout() const { return layouts_.front(); }
    void rule_out(std::string_view layout) { std::erase(layouts_, layout); }

   private:
    std::vector<std::string_view> layouts_;
    std::string last_text_;
    std::optional<absl::Duration> last_value_;
  };

  static Parts split(std::string_view text);
  void settle_day_order(std::string_view typed, const Parts& parts);

  PartReader dates_;
  PartReader clocks_;
  PartReader offsets_;
  bool day_order_known_ = false;
};

}  // namespace lakesim
