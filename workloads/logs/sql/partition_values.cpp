#include "workloads/logs/sql/partition_values.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "workloads/logs/sql/constants/date_text.h"

namespace lakesim {
namespace {

// Flipping it orders the keys of negative numbers before the others.
constexpr std::uint64_t kKeySignBit = std::uint64_t{1} << 63;

std::string decoded_partition_value(std::string_view text) {
  std::string value;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned code = 0;
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(&text[at + 1], &text[at + 2] + 1, code, 16).ptr == &text[at + 2] + 1;
    value += is_escape ? static_cast<char>(code) : text[at];
    at += is_escape ? 2 : 0;
  }
  return value;
}

std::optional<std::int64_t> integer_value(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

// The digits, without the zeros that end a time of day. A prefix such as `2024-03` then falls
// before all of its days, as it does when an engine compares the texts.
std::optional<std::string> time_key(std::string_view value) {
  std::string digits;
  for (const char letter : value) {
    if (absl::ascii_isdigit(static_cast<unsigned char>(letter))) {
      digits += letter;
    } else if (std::string_view("-/ T:.").find(letter) == std::string_view::npos) {
      return std::nullopt;
    }
  }
  // In 2024-3-1 the digits are not in their places.
  if (value.size() > 6 && value[4] == '-' && value[6] == '-') {
    return std::nullopt;
  }
  while (digits.size() > 8 && digits.back() == '0') {
    digits.pop_back();
  }
  return "t" + digits;
}

}  // namespace

void append_partition_value(std::string& name, std::string_view column, std::string_view value) {
  constexpr std::string_view kSpecial = "\"#%'*/:=?\\{[]^\x7f";
  name.append(name.empty() ? "" : "/").append(absl::AsciiStrToLower(std::string(column))) += '=';
  for (const char letter : value.empty() ? kNullPartitionValue : value) {
    if (static_cast<unsigned char>(letter) < ' ' ||
        kSpecial.find(letter) != std::string_view::npos) {
      name += fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    } else {
      name += letter;
    }
  }
}

std::vector<std::string_view> columns_of_partition(std::string_view name) {
  std::vector<std::string_view> columns;
  while (!name.empty()) {
    const std::string_view part = name.substr(0, name.find('/'));
    columns.push_back(part.substr(0, part.find('=')));
    name.remove_prefix(std::min(part.size() + 1, name.size()));
  }
  return columns;
}

std::vector<PartitionValue> split_partition_name(std::string_view name) {
  std::vector<PartitionValue> values;
  while (!name.empty()) {
    const std::string_view part = name.substr(0, name.find('/'));
    const std::size_t equals = part.find('=');
    const std::string_view column = equals == std::string_view::npos ? "" : part.substr(0, equals);
    values.push_back({absl::AsciiStrToLower(std::string(column)),
                      decoded_partition_value(part.substr(equals + 1))});
    name.remove_prefix(std::min(part.size() + 1, name.size()));
  }
  return values;
}

ValueType type_of_value(std::string_view value) {
  const bool has_usual_year = value.starts_with("19") || value.starts_with("20");
  const bool is_integer = integer_value(value).has_value();
  if (parse_local_time(value) && (has_usual_year || !is_integer)) {
    return value.size() == (is_integer ? 8 : 10) ? ValueType::day : ValueType::time;
  }
  return is_integer ? ValueType::integer : ValueType::text;
}

std::optional<std::string> value_key(std::string_view value, ValueType type) {
  if (type == ValueType::day || type == ValueType::time) {
    return time_key(value);
  }
  if (type == ValueType::text) {
    return "s" + std::string(value);
  }
  const auto number = integer_value(value);
  if (!number) {
    return std::nullopt;
  }
  return fmt::format("{:016x}", static_cast<std::uint64_t>(*number) ^ kKeySignBit);
}

std::string value_of_key(std::string_view key, ValueType type, std::string_view example) {
  if (type == ValueType::text) {
    return std::string(key.substr(1));
  }
  if (type == ValueType::integer) {
    std::uint64_t bits = 0;
    std::from_chars(key.data(), key.data() + key.size(), bits, 16);
    return fmt::format("{:0{}}", static_cast<std::int64_t>(bits ^ kKeySignBit),
                       example.starts_with('0') ? example.size() : 1);
  }
  std::string value(example);
  std::size_t next = 1;
  for (char& letter : value) {
    if (absl::ascii_isdigit(static_cast<unsigned char>(letter))) {
      letter = next < key.size() ? key[next++] : '0';
    }
  }
  return value;
}

}  // namespace lakesim
