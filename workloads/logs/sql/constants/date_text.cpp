#include "workloads/logs/sql/constants/date_text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace lakesim {

// Nearly every logged statement has dates, and absl::ParseTime would take longer for them than all
// the rest of its parsing. So the fields are cut out here, and <chrono> checks and converts them.
[[gnu::flatten]] std::optional<LocalTime> parse_local_time(std::string_view text) {
  constexpr std::array<std::size_t, 6> kWidths{4, 2, 2, 2, 2, 2};
  std::array<unsigned, 6> fields{};  // From the year to the second.
  std::size_t count = 0;
  for (; count < fields.size() && !text.empty(); ++count) {
    if (count > 0 && std::ranges::count(std::string_view("-/ T:"), text[0]) > 0) {
      text.remove_prefix(1);
    }
    const std::size_t width = kWidths[count];
    const std::string_view digits = text.substr(0, width);
    const char* end =
        std::from_chars(digits.data(), digits.data() + digits.size(), fields[count]).ptr;
    if (end - digits.data() != static_cast<std::ptrdiff_t>(width)) {
      return std::nullopt;
    }
    text.remove_prefix(width);
  }
  const auto [year, month, day, hour, minute, second] = fields;
  const auto date =
      std::chrono::year(static_cast<int>(year)) / std::chrono::month(month) / std::chrono::day(day);
  const bool is_whole = text.empty() || text[0] == '.';  // A fraction of a second is dropped.
  if (count < 3 || !is_whole || !date.ok() || hour > 23 || minute > 59 || second > 59) {
    return std::nullopt;
  }
  return LocalDay(date) + std::chrono::seconds(hour * 3600 + minute * 60 + second);
}

std::string day_text(LocalDay day) {
  const std::chrono::year_month_day date(day);
  int digits = static_cast<int>(date.year()) * 10'000 +
               static_cast<int>(static_cast<unsigned>(date.month()) * 100 +
                                static_cast<unsigned>(date.day()));
  std::string text = "0000-00-00";
  for (const std::size_t place : {9, 8, 6, 5, 3, 2, 1, 0}) {
    text[place] = static_cast<char>('0' + digits % 10);
    digits /= 10;
  }
  return text;
}

}  // namespace lakesim
