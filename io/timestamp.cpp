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
constexpr std::array<std::string_view, 16> kDateLayouts{
    "%Y-%m-%d",    "%Y/%m/%d",    "%Y.%m.%d", "%d.%m.%Y",  kDayFirst,  kMonthFirst,
    "%d/%b/%Y",    "%d-%b-%Y",    "%d %b %Y", "%b %d, %Y", "%b %d %Y", "%a, %d %b %Y",
    "%a %d %b %Y", "%a %b %d %Y", "%E4Y%m%d", "%d-%m-%Y"};
constexpr std::array<std::string_view, 10> kClockLayouts{
    " %H:%M:%E*S", "T%H:%M:%E*S",     " %H:%M",       "T%H:%M",      " %I:%M:%E*S %p",
    " %I:%M %p",   ", %I:%M:%E*S %p", ", %H:%M:%E*S", ":%H:%M:%E*S", "T%H%M%E*S"};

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

}  // namespace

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
      layouts_ = {absl::StrReplaceAll(
          spelling.format, {{"%Y", "%E4Y"}, {"%S.%f", "%E*S"}, {"%S,%f", "%E*S"}, {"%S", "%E*S"}})};
      own_layout_ = true;
    }
  }

  Timestamp parse(std::string_view text) {
    const auto quick = own_layout_ ? std::nullopt : by_known_hour(text);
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

 private:
  // The library takes half a microsecond over a date, so it reads each hour of an ISO time once.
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
    hour_.assign(text.substr(0, kHourEnd)).append(":00:00").append(rest);
    if (const auto known = hours_.find(hour_); known != hours_.end()) {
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
    if (!own_layout_) {
      absl::AsciiStrToUpper(&clean);
    }
    if (layouts_.empty()) {
      layouts_ = usual_layouts();
    }
    for (auto layout = layouts_.begin(); layout != layouts_.end(); ++layout) {
      if (const auto time = read(*layout, clean, stated)) {
        std::rotate(layouts_.begin(), layout, layout + 1);  // The next time is likely the same.
        settle_day_order(text, clean);
        return *time;
      }
    }
    refuse_time(text, own_layout_ ? "does not fit time_format"
                                  : "is neither seconds nor a date and time such as 2024-03-01 "
                                    "12:00:00; for another layout, give time_format");
  }

  static std::vector<std::string> usual_layouts() {
    std::vector<std::string> layouts{"%E4Y%m%d%H%M%S", "%a %b %d %H:%M:%E*S %Y"};
    for (const std::string_view date : kDateLayouts) {
      layouts.emplace_back(date);
      for (const std::string_view clock : kClockLayouts) {
        layouts.push_back(fmt::format("{}{}", date, clock));
        layouts.push_back(fmt::format("{}{} %Ez", date, clock));
      }
    }
    return layouts;
  }

  std::optional<Timestamp> read(const std::string& layout, const std::string& text,
                                const std::optional<absl::TimeZone>& stated) {
    absl::Time time;
    if (!absl::ParseTime(layout, text, &time, nullptr) ||
        std::abs(absl::ToDoubleSeconds(time - absl::UnixEpoch())) >= kFurthestSecond) {
      return std::nullopt;
    }
    near_clock_change_ = false;
    if (layout.find('z') == std::string::npos && layout.find("%s") == std::string::npos) {
      any_without_zone_ = any_without_zone_ || (!stated && !layout.ends_with('Z'));
      time = in_zone(time, stated.value_or(zone_));
    }
    return Timestamp(absl::ToUnixNanos(time));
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

  // The first date with day and month before the year must show which is which.
  void settle_day_order(std::string_view text, const std::string& clean) {
    const std::string layout = layouts_.front();
    const bool slashes = layout.starts_with(kDayFirst) || layout.starts_with(kMonthFirst);
    if (own_layout_ || day_order_known_ || !(slashes || layout.starts_with("%d-%m"))) {
      return;
    }
    std::string swapped = layout;
    std::swap(swapped[1], swapped[4]);
    if (absl::Time other; absl::ParseTime(swapped, clean, &other, nullptr)) {
      refuse_time(text, fmt::format("is ambiguous: the day or the month may come first; give "
                                    "time_format, such as '{}'",
                                    absl::StrReplaceAll(layout, {{"%E*S", "%S"}, {"%Ez", "%z"}})));
    }
    day_order_known_ = true;
    std::erase_if(layouts_, [&](const std::string& each) {
      return each.starts_with(swapped.substr(0, kDayFirst.size()));
    });
  }

  absl::TimeZone zone_;
  bool zone_given_;
  bool own_layout_ = false;
  bool any_without_zone_ = false;
  bool day_order_known_ = false;
  bool near_clock_change_ = false;  // Of the time that `read` last gave.
  Timestamp previous_{};
  std::vector<std::string> layouts_;
  std::string hour_;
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
