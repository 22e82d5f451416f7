#include "io/timestamp.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace lakesim {

// A unit in which a file counts time.
struct TimeTick {
  std::string_view name;
  std::int64_t nanos;
  std::int64_t count_at_1970 = 0;
};

namespace {

constexpr std::int64_t kNanosPerSecond = 1'000'000'000;

// Times lie within this many seconds of 1970, so that the difference of any two is a Duration.
constexpr std::int64_t kFurthestSecond = 4'500'000'000;

constexpr std::string_view kDayFirst = "%d/%m/%Y";
constexpr std::string_view kMonthFirst = "%m/%d/%Y";
constexpr std::string_view kDayFirstWithHyphens = "%d-%m-%Y";

// Without a time_format, a time is a date, then optionally a time of day, then optionally a zone.
// absl::ParseTime reads each part separately.
constexpr std::array<std::string_view, 16> kDateLayouts{
    "%Y-%m-%d",  "%Y/%m/%d",           "%Y.%m.%d",    "%E4Y%m%d",   "%d.%m.%Y", kDayFirst,
    kMonthFirst, kDayFirstWithHyphens, "%d/%b/%Y",    "%d-%b-%Y",   "%d %b %Y", "%b %d, %Y",
    "%b %d %Y",  "%a, %d %b %Y",       "%a %d %b %Y", "%a %b %d %Y"};
constexpr std::array<std::string_view, 5> kClockLayouts{"%H:%M:%E*S", "%H:%M", "%I:%M:%E*S %p",
                                                        "%I:%M %p", "%H%M%E*S"};
constexpr std::array<std::string_view, 1> kOffsetLayouts{"%Ez"};

[[noreturn]] void refuse_time(std::string_view text, std::string_view cause) {
  throw InputError(fmt::format("the time {} {}", quote(text), cause));
}

// Removes a point and the digits after it from the front of `rest`; gives them in billionths.
std::int64_t take_fraction(std::string_view& rest) {
  std::int64_t billionths = 0;
  std::size_t at = 1;
  for (std::int64_t unit = kNanosPerSecond; at < rest.size() && absl::ascii_isdigit(rest[at]);) {
    unit /= 10;
    billionths += (rest[at++] - '0') * unit;
  }
  rest.remove_prefix(at);
  return billionths;
}

// Digits with an optional fraction. The units of a time since 1970 lie a factor of 1,000 apart,
// so its size tells which it has.
std::optional<Timestamp> decimal_time(std::string_view text) {
  std::int64_t whole = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  std::string_view rest = text.substr(stop - text.data());
  const std::int64_t fraction = rest.starts_with('.') ? take_fraction(rest) : 0;
  if (error != std::errc() || !rest.empty()) {
    return std::nullopt;
  }
  if (whole > -kFurthestSecond && whole < kFurthestSecond) {
    return Timestamp(whole * kNanosPerSecond + (text.starts_with('-') ? -fraction : fraction));
  }
  for (const std::int64_t unit : {1'000'000, 1000, 1}) {
    const std::int64_t seconds = whole / (kNanosPerSecond / unit);
    if (seconds >= kFurthestSecond / 10 && seconds < kFurthestSecond) {
      return Timestamp(whole * unit + fraction * unit / kNanosPerSecond);
    }
  }
  return std::nullopt;
}

const TimeTick* tick_named(std::string_view name) {
  static constexpr std::array<TimeTick, 4> kTicks{
      {{"ms", 1'000'000}, {"us", 1000}, {"ns", 1}, {"filetime", 100, 116'444'736'000'000'000}}};
  const auto found = std::ranges::find(kTicks, name, &TimeTick::name);
  return found == kTicks.end() ? nullptr : &*found;
}

Timestamp time_in_ticks(std::string_view text, const TimeTick& tick) {
  std::int64_t whole = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  std::string_view rest = text.substr(stop - text.data());
  const std::int64_t fraction = rest.starts_with('.') ? take_fraction(rest) : 0;
  const std::int64_t furthest = kFurthestSecond * (kNanosPerSecond / tick.nanos);
  if (error != std::errc() || !rest.empty() || whole <= tick.count_at_1970 - furthest ||
      whole >= tick.count_at_1970 + furthest) {
    refuse_time(text, fmt::format("does not fit time_format '{}'", tick.name));
  }
  const std::int64_t part = fraction * tick.nanos / kNanosPerSecond;
  return Timestamp((whole - tick.count_at_1970) * tick.nanos +
                   (text.starts_with('-') ? -part : part));
}

// A number with a decimal comma, thousands separators or an exponent.
std::optional<Timestamp> spreadsheet_time(std::string_view text, DecimalMark mark) {
  if (text.find_first_not_of("0123456789.,eE+-") != std::string_view::npos) {
    return std::nullopt;
  }
  const std::string plain = plain_number(text, mark);
  double number = 0;
  const char* end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, number);
  const std::size_t exponent = plain.find_first_of("eE");
  if (error != std::errc() || stop != end || exponent == std::string::npos) {
    return decimal_time(plain);
  }
  if (std::abs(number) >= 1e9 && exponent < std::string_view("1.709251200").size()) {
    refuse_time(text, "has lost digits, as in a spreadsheet's scientific notation");
  }
  return decimal_time(fmt::format("{:.{}f}", number, std::abs(number) < 1e6 ? 9 : 6));
}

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

struct DateTimeParts {
  std::string_view date;
  std::string_view separator;
  std::string_view clock;
  std::string_view offset;
};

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

DateTimeParts split_date_time(std::string_view text) {
  const std::size_t start = clock_start(text);
  const std::size_t date_end =
      start == text.size() ? start : text.substr(0, start).find_last_not_of("T:, ") + 1;
  const std::size_t offset = std::min(text.find_first_of("+-Z", start), text.size());
  return {text.substr(0, date_end), text.substr(date_end, start - date_end),
          without_blanks(text.substr(start, offset - start)), text.substr(offset)};
}

// Nothing if `text` does not fit the layout or is out of range. Without a zone, it is taken as UTC.
std::optional<absl::Time> time_in_layout(std::string_view layout, std::string_view text) {
  absl::Time time;
  const bool fits =
      absl::ParseTime({layout.data(), layout.size()}, {text.data(), text.size()}, &time, nullptr) &&
      std::abs(absl::ToDoubleSeconds(time - absl::UnixEpoch())) < kFurthestSecond;
  return fits ? std::optional(time) : std::nullopt;
}

}  // namespace

// Reads one part of a file's times. A row usually repeats the layout of the row before, and often
// its text, so both are remembered.
class TimePartReader {
 public:
  explicit TimePartReader(std::span<const std::string_view> layouts)
      : layouts_(layouts.begin(), layouts.end()) {}

  // The time since 1970 in the first layout that fits; a time of day counts from midnight.
  std::optional<absl::Duration> read(std::string_view text) {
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

  std::string_view last_layout() const { return layouts_.front(); }
  void rule_out(std::string_view layout) { std::erase(layouts_, layout); }

 private:
  std::vector<std::string_view> layouts_;
  std::string last_text_;
  std::optional<absl::Duration> last_value_;
};

class TimeParser::Dates {
 public:
  explicit Dates(const TimeSpelling& spelling) : zone_given_(!spelling.zone.empty()) {
    const auto zone = zone_named(spelling.zone);
    if (!zone) {
      throw InputError(fmt::format("unknown time zone {}; give one such as Europe/Berlin or +08:00",
                                   quote(spelling.zone)));
    }
    zone_ = *zone;
    if (!spelling.format.empty()) {
      // The library's %Y takes every digit that follows, and its %S no fraction.
      given_layout_ = absl::StrReplaceAll(
          spelling.format, {{"%Y", "%E4Y"}, {"%S.%f", "%E*S"}, {"%S,%f", "%E*S"}, {"%S", "%E*S"}});
    }
  }

  Timestamp parse(std::string_view text) {
    const auto quick = given_layout_.empty() ? by_known_hour(text) : std::nullopt;
    return previous_ = quick ? *quick : by_layout(text);
  }

  // A spreadsheet counts local days from the end of 1899, and keeps times to the millisecond.
  Timestamp of_day_number(std::string_view text, DecimalMark mark) {
    constexpr double kDayOf1970 = 25'569;
    constexpr double kSecondsPerDay = 86'400;
    double days = 0;
    if (!absl::SimpleAtod(plain_number(text, mark), &days) ||
        !(std::abs(days - kDayOf1970) * kSecondsPerDay < kFurthestSecond)) {
      refuse_time(text, "is not a spreadsheet's day number, such as 45376.5");
    }
    const auto wall =
        absl::FromUnixMillis(std::llround((days - kDayOf1970) * kSecondsPerDay * 1e3));
    any_without_zone_ = true;
    return previous_ = Timestamp(absl::ToUnixNanos(in_zone(wall, zone_)));
  }

  bool assumed_utc() const { return any_without_zone_ && !zone_given_; }
  const absl::TimeZone& zone() const { return zone_; }

 private:
  // The fast path for ISO times. The library needs half a microsecond for a time, so it reads only
  // the first time of each hour, and the minutes and seconds of the others are added to that hour.
  std::optional<Timestamp> by_known_hour(std::string_view text) {
    constexpr std::size_t kHourEnd = std::string_view("2024-03-01 12").size();
    const auto sixtieths = [&](std::size_t at) {
      const bool valid = text[at] == ':' && text[at + 1] >= '0' && text[at + 1] <= '5' &&
                         absl::ascii_isdigit(text[at + 2]);
      return valid ? (text[at + 1] - '0') * 10 + (text[at + 2] - '0') : -1;
    };
    if (text.size() < kHourEnd + 6 || text[4] != '-' || sixtieths(kHourEnd) < 0 ||
        sixtieths(kHourEnd + 3) < 0) {
      return std::nullopt;
    }
    std::string_view rest = text.substr(kHourEnd + 6);
    Duration within = std::chrono::seconds(sixtieths(kHourEnd) * 60 + sixtieths(kHourEnd + 3));
    if (rest.starts_with('.') || rest.starts_with(',')) {
      within += Duration(take_fraction(rest));
    }
    const std::string_view last = hour_;
    if (hour_start_ && last.starts_with(text.substr(0, kHourEnd)) &&
        last.substr(kHourEnd) == rest) {
      return *hour_start_ + within;
    }
    hour_.assign(text.substr(0, kHourEnd)).append(rest);
    hour_start_.reset();
    if (const auto known = hours_.find(hour_); known != hours_.end()) {
      hour_start_ = known->second;
      return known->second + within;
    }
    const Timestamp time = by_layout(text);
    if (!near_clock_change_) {
      constexpr std::size_t kMostHours = 10'000;
      if (hours_.size() == kMostHours) {
        hours_.clear();
      }
      hours_.emplace(hour_, time - within);
    }
    return time;
  }

  Timestamp by_layout(std::string_view text) {
    std::string clean(text);
    if (const auto comma = clean.rfind(',');
        comma != std::string::npos && comma > 2 && clean[comma - 3] == ':') {
      clean[comma] = '.';
    }
    std::optional<absl::TimeZone> stated;
    if (const auto last = clean.find_last_of(" [");
        last != std::string::npos && absl::ascii_isalpha(clean[last + 1])) {
      stated = zone_named(clean.substr(last + 1, clean.find(']') - last - 1));
      clean.resize(stated ? last : clean.size());
    }
    near_clock_change_ = false;
    const auto time = given_layout_.empty()
                          ? by_usual_layouts(text, absl::AsciiStrToUpper(clean), stated)
                          : by_given_layout(clean, stated);
    if (!time) {
      refuse_time(text, given_layout_.empty()
                            ? "is neither seconds nor a date and time such as 2024-03-01 "
                              "12:00:00; for another layout, give time_format"
                            : "does not fit time_format");
    }
    return Timestamp(absl::ToUnixNanos(*time));
  }

  std::optional<absl::Time> by_given_layout(std::string_view text,
                                            const std::optional<absl::TimeZone>& stated) {
    const auto time = time_in_layout(given_layout_, text);
    if (!time || given_layout_.find('z') != std::string::npos ||
        given_layout_.find("%s") != std::string::npos) {
      return time;  // The layout includes the offset from UTC.
    }
    any_without_zone_ = any_without_zone_ || (!stated && !given_layout_.ends_with('Z'));
    return in_zone(*time, stated.value_or(zone_));
  }

  std::optional<absl::Time> by_usual_layouts(std::string_view typed, const std::string& text,
                                             const std::optional<absl::TimeZone>& stated) {
    const DateTimeParts parts = split_date_time(text);
    const auto date = dates_.read(parts.date);
    const bool date_alone = parts.clock.empty() && parts.separator.empty();
    const auto clock = date_alone ? absl::ZeroDuration() : clocks_.read(parts.clock);
    const auto to_utc = parts.offset.empty() ? absl::ZeroDuration() : offsets_.read(parts.offset);
    if (!date || !clock || !to_utc) {
      return std::nullopt;
    }
    settle_day_order(typed, parts);
    const absl::Time wall = absl::UnixEpoch() + *date + *clock;
    if (!parts.offset.empty()) {
      return wall + *to_utc;
    }
    any_without_zone_ = any_without_zone_ || !stated;
    return in_zone(wall, stated.value_or(zone_));
  }

  // `wall` is what a clock in `zone` showed, read as if it were UTC.
  absl::Time in_zone(absl::Time wall, const absl::TimeZone& zone) {
    const auto shown = absl::UTCTimeZone().At(wall);
    const auto moments = zone.At(shown.cs);
    near_clock_change_ = zone.At(moments.pre - absl::Hours(2)).offset !=
                         zone.At(moments.pre + absl::Hours(2)).offset;
    const absl::Time previous = absl::FromUnixNanos(previous_.count());
    const bool second_pass =
        moments.kind == absl::TimeZone::TimeInfo::REPEATED &&
        absl::AbsDuration(moments.post - previous) < absl::AbsDuration(moments.pre - previous);
    return (second_pass ? moments.post : moments.pre) + shown.subsecond;
  }

  // The first date that has the day and the month before the year must show which comes first.
  // From then on, the other order is an error.
  void settle_day_order(std::string_view typed, const DateTimeParts& parts) {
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

  absl::TimeZone zone_;
  bool zone_given_;
  std::string given_layout_;  // From time_format; empty if there is none.
  TimePartReader dates_{kDateLayouts};
  TimePartReader clocks_{kClockLayouts};
  TimePartReader offsets_{kOffsetLayouts};
  bool any_without_zone_ = false;
  bool day_order_known_ = false;
  bool near_clock_change_ = false;  // Whether the last time is within two hours of a clock change.
  Timestamp previous_{};
  std::string hour_;  // The last ISO time without its minutes and seconds: a key of `hours_`.
  std::optional<Timestamp> hour_start_;  // Its value in `hours_`, once that has been looked up.
  absl::flat_hash_map<std::string, Timestamp> hours_;
};

TimeParser::TimeParser(const TimeSpelling& spelling)
    : dates_(std::make_unique<Dates>(spelling)),
      mark_(spelling.mark),
      numbers_(spelling.format.empty()        ? Numbers::assumed
               : spelling.format == "seconds" ? Numbers::seconds
               : spelling.format == "days"    ? Numbers::days
                                              : Numbers::none),
      tick_(tick_named(spelling.format)) {}
TimeParser::TimeParser(TimeParser&&) noexcept = default;
TimeParser& TimeParser::operator=(TimeParser&&) noexcept = default;
TimeParser::~TimeParser() = default;

Timestamp TimeParser::parse(std::string_view text) {
  if (text.empty()) {
    throw InputError("the time is missing");
  }
  if (tick_ != nullptr) {
    return time_in_ticks(text, *tick_);
  }
  if (numbers_ == Numbers::days) {
    return dates_->of_day_number(text, mark_);
  }
  if (numbers_ != Numbers::none) {
    std::optional<Timestamp> time = decimal_time(text);
    if (!time && text.find(':') == std::string_view::npos) {
      time = spreadsheet_time(text, mark_);
    }
    if (time) {
      assumed_seconds_ = numbers_ == Numbers::assumed;
      return *time;
    }
  }
  return dates_->parse(text);
}

Duration TimeParser::utc_offset(Timestamp time) const {
  return std::chrono::seconds(dates_->zone().At(absl::FromUnixNanos(time.count())).offset);
}

bool is_time_zone(const std::string& name) { return zone_named(name).has_value(); }

bool TimeParser::assumed_utc() const { return dates_->assumed_utc(); }

void refuse_dates_taken_as_seconds(Timestamp first, Timestamp last) {
  using std::chrono::seconds;
  if (first == last) {
    return;
  }
  const auto refuse = [&](std::string_view other, std::string_view format) {
    throw InputError(fmt::format(
        "the times, from {} to {}, may be seconds or {}; give time_format 'seconds' or '{}'",
        to_seconds(first), to_seconds(last), other, format));
  };
  // The days of the years 2009 to 2036, in a log of under three years.
  if (first > seconds(40'000) && last < seconds(50'000) && last - first < seconds(1000)) {
    refuse("a spreadsheet's day numbers", "days");
  }
  for (const auto& [format, digits] : {std::pair("%Y%m%d", 8U), std::pair("%Y%m%d%H", 10U)}) {
    const auto is_date = [layout = std::string("%E4Y") + (format + 2),
                          size = digits](Timestamp time) {
      const std::string text = fmt::format("{:.15g}", to_seconds(time));
      absl::Time date;
      return text.size() == size && text.starts_with("20") &&
             absl::ParseTime(layout, text, &date, nullptr);
    };
    if (is_date(first) && is_date(last)) {
      refuse("dates", format);
    }
  }
}

std::string format_timestamp(Timestamp time, const std::string& format) {
  return absl::FormatTime(format, absl::FromUnixNanos(time.count()), absl::UTCTimeZone());
}

}  // namespace lakesim
