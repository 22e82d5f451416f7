#include "workloads/key_traces/key_formats.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

namespace lakesim {
namespace {

constexpr KeyFormat kTextKeys{"keys", open_text_keys};
constexpr KeyFormat kCsvKeys{"keys_csv", open_csv_keys};
constexpr KeyFormat kOracleGeneral{"oracle_general", open_oracle_general};
constexpr std::array kKeyFormats{&kTextKeys, &kCsvKeys, &kOracleGeneral};

// Whether the file's name has one of these among its dotted endings, whatever its case.
bool has_ending(const LogFile& log, std::initializer_list<std::string_view> endings) {
  const std::vector<std::string> parts =
      absl::StrSplit(std::filesystem::path(log.file).filename().string(), '.');
  return std::any_of(parts.begin() + 1, parts.end(), [&](const std::string& part) {
    return std::ranges::count(endings, folded_name(part)) > 0;
  });
}

const KeyFormat* key_format_named(const Reference& name) {
  const auto found =
      std::ranges::find(kKeyFormats, folded_name(name.name),
                        [](const KeyFormat* each) { return folded_name(each->name); });
  return found == kKeyFormats.end() ? nullptr : *found;
}

bool line_names(std::string_view line, const WantedColumn& column) {
  Input input = Input::of_text(std::string(line), "");
  return has_columns(input, {&column, 1});
}

// Keys such as `user|id|7` look like a header too, but then several lines do.
std::optional<std::string_view> key_header(std::span<const std::string_view> lines,
                                           const LogFile& log) {
  const WantedColumn key = key_columns(log).front();
  std::set<std::string_view> headers;
  for (const std::string_view line : lines) {
    // Titles may stand above a table, but a lone `id` further down a list is a key.
    if ((line == lines.front() || has_delimiter(line)) && line_names(line, key)) {
      headers.insert(line);
    }
  }
  return headers.size() == 1 ? std::optional(*headers.begin()) : std::nullopt;
}

const KeyFormat* key_format_by_content(OpenLog& log) {
  const LogFile& settings = log.settings;
  const std::vector<std::string_view> lines = opening_lines(log.input);
  if (lines.empty()) {
    return nullptr;
  }
  const std::string_view first = lines.front();
  if (first == "{" || first == "[" || first.starts_with("{\"") || first.starts_with("[{") ||
      first.starts_with("PK\x03\x04") || first.starts_with("PAR1\x15")) {
    return nullptr;  // JSON, a workbook or Parquet.
  }
  const bool named_as_list = has_ending(settings, {"txt", "keys"});
  if (const auto header = key_header(lines, settings);
      header && (!named_as_list || header == first)) {
    return line_names(*header, {{"table"}, true}) ? nullptr : &kCsvKeys;
  }
  if (named_as_list) {
    return has_delimiter(first) && line_names(first, {{"time", "timestamp", "op", "table"}, true})
               ? nullptr
               : &kTextKeys;
  }
  // Otherwise a table or a log that no reader knows would pass for keys that never come again.
  const bool is_table = 2 * std::ranges::count_if(lines, has_delimiter) >= std::ssize(lines);
  const bool is_prose = has_ending(settings, {"log"}) && first.find(' ') != std::string_view::npos;
  return is_table || is_prose ? nullptr : &kTextKeys;
}

}  // namespace

std::vector<std::string_view> opening_lines(Input& input) {
  constexpr std::size_t kBytes = std::size_t{64} << 10;
  constexpr std::size_t kLines = 20;
  std::vector<std::string_view> lines;
  for (std::string_view rest = input.peek(kBytes).substr(0, kBytes);
       !rest.empty() && lines.size() < kLines;) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (!without_blanks(line).empty()) {
      lines.push_back(without_blanks(line));
    }
  }
  return lines;
}

bool is_oracle_general(const LogFile& log) {
  return log.format ? key_format_named(*log.format) == &kOracleGeneral
                    : has_ending(log, {"oraclegeneral", "oraclegeneralbin"});
}

const KeyFormat* key_format_of(OpenLog& log, const LogFormats& others) {
  const LogFile& settings = log.settings;
  if (settings.format) {
    return key_format_named(*settings.format);
  }
  if (is_oracle_general(settings)) {
    return &kOracleGeneral;
  }
  if (settings.columns && settings.columns->key) {
    return &kCsvKeys;
  }
  if (settings.columns && !settings.table && !settings.columns->table) {
    return key_format_by_content(log) == &kCsvKeys ? &kCsvKeys : nullptr;
  }
  const auto recognises = [&](const LogFormat& format) { return format.recognises(log); };
  return std::ranges::any_of(others, recognises) ? nullptr : key_format_by_content(log);
}

std::vector<std::string> key_trace_formats() {
  std::vector<std::string> names;
  names.reserve(kKeyFormats.size());
  for (const KeyFormat* format : kKeyFormats) {
    names.emplace_back(format->name);
  }
  return names;
}

bool is_key_trace(OpenLog& log, const LogFormats& others) {
  return key_format_of(log, others) != nullptr;
}

}  // namespace lakesim
