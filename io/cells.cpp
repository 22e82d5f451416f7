#include "io/cells.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/error.h"
#include "base/text.h"

namespace lakesim {
namespace {

// Whether `digits` is laid out as 1,234 or 12,345,678 is.
bool has_thousands(std::string_view digits, char separator) {
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits.front() == '0') {
    return false;
  }
  for (std::size_t at = 0; at < digits.size(); ++at) {
    const bool due = (digits.size() - at) % 4 == 0;
    if (due ? digits[at] != separator : !absl::ascii_isdigit(digits[at])) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool holds_text(std::string_view text, std::string_view part) {
  return !text.empty() && memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
}

std::string without_backslashes(std::string_view text) {
  constexpr std::string_view kLetters = "bfnrt";
  constexpr std::string_view kControls = "\b\f\n\r\t";
  std::string plain;
  for (std::size_t at = text.find('\\'); at < text.size() - 1 && !text.empty();
       at = text.find('\\')) {
    const std::size_t control = kLetters.find(text[at + 1]);
    plain.append(text.substr(0, at)) +=
        control == std::string_view::npos ? text[at + 1] : kControls[control];
    text.remove_prefix(at + 2);
  }
  return plain.append(text);
}

std::string folded_name(std::string_view text) {
  std::string folded;
  for (const char letter : without_blanks(text)) {
    if (letter != ' ' && letter != '_' && letter != '-') {
      folded += absl::ascii_tolower(letter);
    }
  }
  return folded;
}

std::string plain_number(std::string_view text, DecimalMark mark) {
  const std::size_t end = std::min(text.find_first_not_of("0123456789.,-"), text.size());
  std::string number(text.substr(0, end));
  const auto commas = std::ranges::count(number, ',');
  const auto points = std::ranges::count(number, '.');
  if (commas == 1 && mark == DecimalMark::unknown && has_thousands(number, ',')) {
    throw InputError(fmt::format(
        "{} is ambiguous: its comma may be decimal or mark thousands; use a point or no comma",
        quote(text)));
  }
  const auto drop_thousands = [&](char separator, char decimal) {
    const std::size_t whole = std::min(number.find(decimal), number.size());
    if (has_thousands(std::string_view(number).substr(0, whole), separator)) {
      std::erase(number, separator);
    }
  };
  if (commas + points > 1) {
    drop_thousands(',', '.');
    drop_thousands('.', ',');
  }
  if (number.find('.') == std::string::npos && std::ranges::count(number, ',') == 1) {
    std::ranges::replace(number, ',', '.');
  }
  return number.append(text.substr(end));
}

std::int64_t count_in_cell(std::string_view text) {
  std::int64_t count = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || stop != text.data() + text.size()) {
    std::string digits =
        absl::StrReplaceAll({text.data(), text.size()}, {{"\u00a0", " "}, {"\u202f", " "}});
    for (const char separator : {',', '.', ' ', '\''}) {
      if (has_thousands(digits, separator)) {
        std::erase(digits, separator);
      }
    }
    count = parse<std::int64_t>(plain_number(digits, DecimalMark::comma));
  }
  if (count < 0) {
    throw InputError(fmt::format("{} is negative", quote(text)));
  }
  return count;
}

Bytes size_in_cell(std::string_view text, DecimalMark mark) {
  // A log may have a size on every row, and most are whole bytes.
  if (text.size() > 1 && text.ends_with('B') &&
      std::all_of(text.begin(), text.end() - 1, absl::ascii_isdigit)) {
    text.remove_suffix(1);
  }
  if (text.empty() || !absl::ascii_isdigit(text.back())) {
    return parse<Bytes>(plain_number(text, mark));
  }
  const Bytes size{count_in_cell(text)};
  if (size > kLargest) {
    throw InputError(fmt::format("{} is above the limit of {}", quote(text), spell(kLargest)));
  }
  return size;
}

}  // namespace lakesim
