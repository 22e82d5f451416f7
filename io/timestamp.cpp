#include "io/timestamp.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "io/time/date_layouts.h"
#include "io/time/numeric_time.h"

namespace lakesim {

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
    const auto reading = usual_.read(typed, text);
    if (!reading || reading->has_offset) {
      return reading ? std::optional(reading->time) : std::nullopt;
    }
    any_without_zone_ = any_without_zone_ || !stated;
    return in_zone(reading->time, stated.value_or(zone_));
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

  absl::TimeZone zone_;
  bool zone_given_;
  std::string given_layout_;  // From time_format; empty if there is none.
  UsualLayouts usual_;
  bool any_without_zone_ = false;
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
  constexpr std::size_t kIsoHourEnd = std::string_view("2024-03-01 12").size();
  const bool has_iso_clock = text.size() > kIsoHourEnd && text[kIsoHourEnd] == ':';
  if (numbers_ != Numbers::none && !has_iso_clock) {
    if (Timestamp time; read_decimal_time(text, time)) {
      assumed_seconds_ = numbers_ == Numbers::assumed;
      return time;
    }
    const bool has_clock = text.find(':') != std::string_view::npos;
    if (const auto time = has_clock ? std::nullopt : spreadsheet_time(text, mark_)) {
      assumed_seconds_ = numbers_ == Numbers::assumed;
      return *time;
    }
  }
  return dates_->parse(text);
}

Duration TimeParser::utc_offset(Timestamp time) const {
  if (dates_->zone() == absl::UTCTimeZone()) {
    return {};
  }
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
