#include "workloads/key_traces/key_formats.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/text.h"
#include "workloads/key_traces/key_rows.h"

namespace lakesim {
namespace {

constexpr KeyFormat kTextKeys{"keys", open_text_keys};
constexpr KeyFormat kOracleGeneral{"oracle_general", open_oracle_general, true};
constexpr KeyFormat kInt32Keys{"keys_int32", open_int32_keys, true};
constexpr KeyFormat kInt64Keys{"keys_int64", open_int64_keys, true};

KeyFormat format_with(const KeyLayout& layout) { return {.name = layout.name, .layout = &layout}; }

std::vector<KeyFormat> all_key_formats() {
  std::vector formats{kTextKeys, kOracleGeneral, kInt32Keys, kInt64Keys};
  std::ranges::transform(key_layouts(), std::back_inserter(formats), format_with);
  return formats;
}

std::optional<KeyFormat> key_format_named(const Reference& name) {
  for (const KeyFormat& format : all_key_formats()) {
    if (folded_name(format.name) == folded_name(name.name)) {
      return format;
    }
  }
  return std::nullopt;
}

// Whether the file's name has one of these among its dotted endings, whatever its case.
bool has_ending(const LogFile& log, std::initializer_list<std::string_view> endings) {
  const std::vector<std::string> parts =
      absl::StrSplit(std::filesystem::path(log.file).filename().string(), '.');
  return std::any_of(parts.begin() + 1, parts.end(), [&](const std::string& part) {
    return std::ranges::count(endings, folded_name(part)) > 0;
  });
}

// The width of packed keys is certain only if they are small 64-bit numbers. Read as 32-bit keys,
// every other request would then be for key 0.
bool starts_with_small_int64s(const LogFile& log) {
  constexpr std::size_t kBytes = 4096;
  if (std::error_code ignored; !std::filesystem::is_regular_file(log.file, ignored)) {
    return false;
  }
  Input input(log.file, Input::Content::bytes);
  const std::string_view bytes = input.peek(kBytes).substr(0, kBytes);
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    if (bytes.substr(at, 4) != std::string_view("\0\0\0\0", 4)) {
      return false;
    }
  }
  return bytes.size() % 8 == 0 && bytes.find_first_not_of('\0') != std::string_view::npos;
}

std::optional<KeyFormat> binary_format_by_file(const LogFile& log) {
  if (has_ending(log, {"oraclegeneral", "oraclegeneralbin"})) {
    return kOracleGeneral;
  }
  if (has_ending(log, {"trace", "bin"}) && starts_with_small_int64s(log)) {
    return kInt64Keys;
  }
  return std::nullopt;
}

bool has_delimiter(std::string_view line) {
  return without_blanks(line).find_first_of(",;\t|") != std::string_view::npos;
}

// The line that names a column of keys. Keys such as `user|id|7` look like such a header too, but
// then several different lines do.
std::optional<std::string_view> key_header(Lines lines) {
  std::set<std::string_view> headers;
  for (const std::string_view line : lines) {
    // Titles may stand above a table, but a lone `id` further down a list is a key.
    if ((line == lines.front() || has_delimiter(line)) &&
        header_has(line, key_layouts().front().key)) {
      headers.insert(line);
    }
  }
  return headers.size() == 1 ? std::optional(*headers.begin()) : std::nullopt;
}

// Whether the first line names a column of keys, in a table whose fields are separated by spaces.
bool has_spaced_key_header(Lines lines) {
  if (delimiter_of(lines) != ' ' || count_heading_lines(lines, ' ') != 1) {
    return false;
  }
  const std::string header = fmt::format("{}", fmt::join(fields_of_line(lines[0], ' '), ","));
  return header_has(header, key_layouts().front().key) && !header_has(header, "table");
}

const KeyLayout* published_layout_by_header(Lines lines) {
  for (const KeyLayout& layout : key_layouts()) {
    const std::vector<std::string> names = absl::StrSplit(std::string(layout.header), ',');
    if (!layout.header.empty() && !lines.empty() &&
        std::ranges::all_of(names, [&](const auto& name) { return header_has(lines[0], name); })) {
      return &layout;
    }
  }
  return nullptr;
}

const KeyLayout* layout_by_content(Lines lines, const LogFile& log) {
  const std::optional<std::string_view> header = key_header(lines);
  if (header_has(header.value_or(lines.front()), "table")) {
    return nullptr;  // An event log.
  }
  if (const KeyLayout* layout = published_layout_by_header(lines)) {
    return layout;
  }
  if ((header && (header == lines.front() || !has_ending(log, {"txt", "keys"}))) ||
      has_spaced_key_header(lines)) {
    return &key_layouts().front();
  }
  for (const KeyLayout& layout : key_layouts()) {
    if (!layout.pattern.empty() && fits_pattern(layout, lines) &&
        (layout.file_ending.empty() || has_ending(log, {layout.file_ending}))) {
      return &layout;
    }
  }
  return nullptr;
}

[[noreturn]] void refuse_unknown_fields(Lines lines, const OpenLog& log) {
  std::vector<std::string_view> candidates;
  for (const KeyLayout& layout : key_layouts()) {
    if (!layout.pattern.empty() && fits_pattern(layout, lines)) {
      candidates.push_back(layout.name);
    }
  }
  throw InputError(
      SourceLocation{log.input.location().file},
      fmt::format("has rows of several fields, and no header that says which is which; it starts "
                  "{}. For a key trace, give positions, as in --columns time=1,key=2,size=3{}. "
                  "With --log-format keys, each whole line is one key. An event log needs a header",
                  quote(lines.front()),
                  candidates.empty() ? ""
                                     : fmt::format(", or --log-format {} if it has that layout",
                                                   fmt::join(candidates, " or "))));
}

// Whether a file that has no known layout is a list of keys.
bool is_list_of_keys(Lines lines, const OpenLog& log) {
  const std::string_view first = without_blanks(lines.front());
  const bool named_as_list = has_ending(log.settings, {"txt", "keys"});
  const bool is_prose = has_ending(log.settings, {"log"}) && first.find(' ') != std::string::npos;
  if (is_prose || (has_delimiter(first) && header_has(first, "time,timestamp,op,table"))) {
    return false;  // A log that no reader knows.
  }
  const bool is_table =
      !named_as_list && 2 * std::ranges::count_if(lines, has_delimiter) >= std::ssize(lines);
  if (has_several_fields(lines) &&
      (!is_table ||
       std::ranges::any_of(fields_of_line(first, *delimiter_of(lines)), looks_like_number))) {
    refuse_unknown_fields(lines, log);
  }
  return !is_table;
}

bool is_json_or_archive(std::string_view first) {
  return first == "{" || first == "[" || first.starts_with("{\"") || first.starts_with("[{") ||
         first.starts_with("```") || first.starts_with("PK\x03\x04") ||
         first.starts_with("PAR1\x15");
}

}  // namespace

bool is_binary_key_trace(const LogFile& log) {
  const auto format = log.format ? key_format_named(*log.format) : binary_format_by_file(log);
  return format && format->is_binary;
}

std::optional<KeyFormat> key_format_of(OpenLog& log, const LogFormats& others) {
  const LogFile& settings = log.settings;
  if (settings.format) {
    return key_format_named(*settings.format);
  }
  if (const std::optional<KeyFormat> binary = binary_format_by_file(settings)) {
    return binary;
  }
  if (settings.columns && settings.columns->key) {
    const KeyLayout* layout = published_layout_by_header(opening_lines(log.input));
    return format_with(layout != nullptr ? *layout : key_layouts().front());
  }
  const bool maps_columns = settings.columns && !settings.table && !settings.columns->table;
  const auto recognises = [&](const LogFormat& format) { return format.recognises(log); };
  if (!maps_columns && std::ranges::any_of(others, recognises)) {
    return std::nullopt;
  }
  const std::vector<std::string_view> lines = opening_lines(log.input);
  if (lines.empty() || is_json_or_archive(without_blanks(lines.front()))) {
    return std::nullopt;
  }
  if (log.input.window().substr(0, 4096).find('\0') != std::string_view::npos) {
    return kTextKeys;  // Its reader says how to name a binary format.
  }
  if (const KeyLayout* layout = layout_by_content(lines, settings)) {
    return format_with(*layout);
  }
  return !maps_columns && is_list_of_keys(lines, log) ? std::optional(kTextKeys) : std::nullopt;
}

std::vector<std::string> key_trace_formats() {
  std::vector<std::string> names;
  for (const KeyFormat& format : all_key_formats()) {
    names.emplace_back(format.name);
  }
  return names;
}

bool is_key_trace(OpenLog& log, const LogFormats& others) {
  return log.files.size() == 1 && key_format_of(log, others).has_value();
}

}  // namespace lakesim
