#include "io/time/date_layouts.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "io/time/numeric_time.h"

namespace lakesim {
namespace {

constexpr std::string_view kDayFirst = "%d/%m/%Y";
constexpr std::string_view kMonthFirst = "%m/%d/%Y";
constexpr std::string_view kDayFirstWithHyphens = "%d-%m-%Y";

// absl::ParseTime reads each part separately.
constexpr std::array<std::string_view, 16> kDateLayouts{
    "%Y-%m-%d",  "%Y/%m/%d",           "%Y.%m.%d",    "%E4Y%m%d",   "%d.%m.%Y", kDayFirst,
    kMonthFirst, kDayFirstWithHyphens, "%d/%b/%Y",    "%d-%b-%Y",   "%d %b %Y", "%b %d, %Y",
    "%b %d %Y",  "%a, %d %b %Y",       "%a %d %b %Y", "%a %b %d %Y"};
constexpr std::array<std::string_view, 5> kClockLayouts{"%H:%M:%E*S", "%H:%M", "%I:%M:%E*S %p",
                                                        "%I:%M %p", "%H%M%E*S"};
constexpr std::array<std::string_view, 1> kOffsetLayouts{"%Ez"};

// Where the time of day starts, or the size of `text` if it has none.
std::size_t clock_start(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t digits = std::min(text.find_first_not_of(kDigits), text.size());
  if (digits == 14 || (digits == 8 && text.substr(8).starts_with('T'))) {
    return digits == 14 ? 8 : 9;  // 20240325140005 or 20240325T140005
  }
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    return text.size();
  }
  const std::size_t number = text.substr(0, colon).find_last_not_of(kDigits) + 1;
  return colon - number > 2 ? colon + 1 : number;  // In 25/Mar/2024:14:00:05, it is the year.
}

}  // namespace

std::optional<absl::TimeZone> zone_named(const std::string& name) {
  absl::TimeZone zone = absl::UTCTimeZone();
  const std::string upper = absl::AsciiStrToUpper(name);
  if (upper.empty() || upper == "UTC" || upper == "GMT" || upper == "Z") {
    return zone;
  }
  const std::string offset = upper.starts_with("UTC") ? upper.substr(3) : upper;
  if (absl::Time epoch; absl::ParseTime("%Ez", offset, &epoch, nullptr)) {
    return absl::FixedTimeZone(static_cast<int>(-absl::ToUnixSeconds(epoch)));
  }
  // The library takes a name as a path, and "EST" can mean several zones.
  const bool is_place = absl::ascii_isupper(name.front()) && name.find('/') != std::string::npos &&
                        name.find('.') == std::string::npos;
  return is_place && absl::LoadTimeZone(name, &zone) ? std::optional(zone) : std::nullopt;
}

std::optional<absl::Time> time_in_layout(std::string_view layout, std::string_view text) {
  absl::Time time;
  const bool fits =
      absl::ParseTime({layout.data(), layout.size()}, {text.data(), text.size()}, &time, nullptr) &&
      std::abs(absl::ToDoubleSeconds(time - absl::UnixEpoch())) < kFurthestSecond;
  return fits ? std::optional(time) : std::nullopt;
}

struct UsualLayouts::Parts {
  std::string_view date;
  std::string_view separator;
  std::string_view clock;
  std::string_view offset;
};

UsualLayouts::UsualLayouts()
    : dates_(kDateLayouts), clocks_(kClockLayouts), offsets_(kOffsetLayouts) {}

UsualLayouts::Parts UsualLayouts::split(std::string_view text) {
  const std::size_t start = clock_start(text);
  const std::size_t date_end =
      start == text.size() ? start : text.substr(0, start).find_last_not_of("T:, ") + 1;
  const std::size_t offset = std::min(text.find_first_of("+-Z", start), text.size());
  return {text.substr(0, date_end), text.substr(date_end, start - date_end),
          without_blanks(text.substr(start, offset - start)), text.substr(offset)};
}

std::optional<absl::Duration> UsualLayouts::PartReader::read(std::string_view text) {
  if (text == last_text_) {
    return last_value_;
  }
  last_text_ = text;
  for (auto layout = layouts_.begin(); layout != layouts_.end(); ++layout) {
    if (const auto time = time_in_layout(*layout, text)) {
      std::rotate(layouts_.begin(), layout, layout + 1);
      return last_value_ = *time - absl::UnixEpoch();
    }
  }
  return last_value_ = std::nullopt;
}

std::optional<UsualLayouts::Reading> UsualLayouts::read(std::string_view typed,
                                                        std::string_view text) {
  const Parts parts = split(text);
  const auto date = dates_.read(parts.date);
  const bool date_alone = parts.clock.empty() && parts.separator.empty();
  const auto clock = date_alone ? absl::ZeroDuration() : clocks_.read(parts.clock);
  const auto to_utc = parts.offset.empty() ? absl::ZeroDuration() : offsets_.read(parts.offset);
  if (!date || !clock || !to_utc) {
    return std::nullopt;
  }
  settle_day_order(typed, parts);
  return Reading{absl::UnixEpoch() + *date + *clock + *to_utc, !parts.offset.empty()};
}

// The first date that has the day and the month before the year must show which comes first.
// From then on, the other order is an error.
void UsualLayouts::settle_day_order(std::string_view typed, const Parts& parts) {
  const std::string_view layout = dates_.last_layout();
  if (day_order_known_ ||
      (layout != kDayFirst && layout != kMonthFirst && layout != kDayFirstWithHyphens)) {
    return;
  }
  std::string swapped(layout);
  std::swap(swapped[1], swapped[4]);
  if (time_in_layout(swapped, parts.date)) {
    const std::string clock(parts.clock.empty() ? "" : clocks_.last_layout());
    refuse_time(typed,
                fmt::format("is ambiguous: the day or the month may come first; give "
                            "time_format, such as '{}{}{}{}'",
                            layout, parts.separator, absl::StrReplaceAll(clock, {{"%E*S", "%S"}}),
                            parts.offset.empty() ? "" : " %z"));
  }
  day_order_known_ = true;
  dates_.rule_out(swapped);
}

}  // namespace lakesim
