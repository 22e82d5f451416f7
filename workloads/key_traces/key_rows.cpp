#include "workloads/key_traces/key_rows.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "base/text.h"
#include "io/csv.h"

namespace lakesim {
namespace {

constexpr std::size_t kAbsentField = ~std::size_t{0};

std::vector<std::string> names_in(std::string_view list) {
  return absl::StrSplit(std::string(list), ',', absl::SkipEmpty());
}

bool is_position(std::string_view column) {
  return !column.empty() && column.find_first_not_of("0123456789") == std::string_view::npos;
}

// In the order of KeyRows::Column.
std::vector<std::optional<std::string>> columns_given(const LogFile& log) {
  const LogColumns given = log.columns.value_or(LogColumns{});
  return {given.key, given.time, given.size, given.op, given.op_count, given.ttl};
}

std::vector<WantedColumn> wanted_key_columns(const LogFile& log, const KeyLayout& layout) {
  std::vector<WantedColumn> wanted;
  for (const std::string_view names :
       {layout.key, layout.time, layout.size, layout.op, layout.op_count, layout.ttl,
        layout.key_size, layout.fallback_size, layout.block_count, layout.host, layout.disk}) {
    wanted.push_back({names_in(names), wanted.empty()});
  }
  const auto given = columns_given(log);
  for (std::size_t column = 0; column < given.size(); ++column) {
    const bool left_out = column != KeyRows::kKey && given[column] == "none";
    wanted[column] = left_out ? WantedColumn{} : named_or(given[column], wanted[column]);
  }
  if (given[KeyRows::kSize]) {
    wanted[KeyRows::kKeySize] = wanted[KeyRows::kFallbackSize] = {};
  }
  return wanted;
}

// The unit that a column's name ends in, as in `time_ms` or `Time (us)`; or nothing.
std::string unit_in_name(const std::string& name) {
  const std::vector<std::string> words =
      absl::StrSplit(absl::AsciiStrToLower(name), absl::ByAnyChar("_- ()[]"), absl::SkipEmpty());
  for (const auto& [unit, prefix] : {std::pair("ms", "milli"), {"us", "micro"}, {"ns", "nano"}}) {
    if (words.size() > 1 && (words.back() == unit || words.back().starts_with(prefix))) {
      return unit;
    }
  }
  return {};
}

// The first lines of a table, split into fields.
struct TableOpening {
  char delimiter;
  std::size_t heading_lines;
  std::vector<std::string> header;  // The last heading line, if there is one.
  std::size_t narrowest = kAbsentField;
  std::size_t widest = 0;

  TableOpening(Lines lines, char separator, std::size_t headings)
      : delimiter(separator), heading_lines(headings) {
    if (headings > 0) {
      const std::string_view line = lines[headings - 1];
      header = fields_of_line(line.substr(line.starts_with('#') ? 1 : 0), delimiter);
    }
    for (const std::string_view line : lines.subspan(headings)) {
      const std::size_t width = fields_of_line(line, delimiter).size();
      narrowest = std::min(narrowest, width);
      widest = std::max(widest, width);
    }
  }

  // A name in the header may hold the delimiter, and then the names after it are out of place.
  bool header_is_too_wide() const {
    return widest > 0 && header.size() > widest && !header[widest].empty();
  }

  std::size_t field_named(const std::string& name) const {
    const auto found = std::ranges::find(header, folded_name(name), folded_name);
    return found == header.end() ? kAbsentField : found - header.begin();
  }
};

// Rows whose columns are known by position. Unlike other tables, they may be separated by spaces.
class PositionalRows final : public Rows {
 public:
  // `fields` gives each column's index in a row. `width` is how many fields each row has, or 0 if
  // that varies.
  PositionalRows(Input& input, const TableOpening& opening, std::vector<std::size_t> fields,
                 std::size_t width, bool keys_hold_delimiter)
      : Rows(fields.size(), opening.delimiter),
        input_(&input),
        header_(opening.header),
        fields_(std::move(fields)),
        width_(width),
        keys_hold_delimiter_(keys_hold_delimiter) {
    for (std::size_t skipped = 0; skipped < opening.heading_lines;) {
      skipped += without_blanks(input.next_line().value_or("end")).empty() ? 0 : 1;
    }
    if (delimiter_ != ' ') {
      // Keys that hold the delimiter may hold quotes too, unless a spreadsheet has quoted them all.
      csv_.emplace(input, delimiter_, !keys_hold_delimiter || input.peek(1).starts_with('"'));
    }
    for (std::size_t column = 0; column < fields_.size(); ++column) {
      present_[column] = fields_[column] != kAbsentField;
    }
  }

  bool next() override {
    std::span<const std::string_view> row;
    do {  // Files that were joined with `cat` repeat their header.
      row = next_fields();
    } while (!row.empty() && std::ranges::equal(row, header_));
    if (row.empty()) {
      return false;
    }
    const std::size_t extra = row.size() > width_ && keys_hold_delimiter_ ? row.size() - width_ : 0;
    if (width_ > 0 && row.size() != width_ + extra) {
      throw MalformedRecord(location(), fmt::format("has {}, but a row of this trace has {}",
                                                    counted(std::ssize(row), "field"), width_));
    }
    const std::size_t key = fields_[KeyRows::kKey];
    for (std::size_t column = 0; column < fields_.size(); ++column) {
      const std::size_t field = fields_[column];
      cells_[column] = field < row.size() ? row[field + (field > key ? extra : 0)] : "";
    }
    if (extra > 0 && key < width_) {
      cells_[KeyRows::kKey] = {row[key].begin(), row[key + extra].end()};
    }
    return true;
  }

  const SourceLocation& location() const override {
    return csv_ ? csv_->location() : input_->location();
  }

 private:
  // Empty at the end of the file.
  std::span<const std::string_view> next_fields() {
    if (csv_) {
      return csv_->next() ? csv_->fields() : std::span<const std::string_view>();
    }
    words_.clear();
    while (words_.empty()) {
      const std::optional<std::string_view> line = input_->next_line();
      if (!line) {
        break;
      }
      split_at_blanks(without_byte_order_mark(*line), words_);
    }
    return words_;
  }

  Input* input_;
  std::optional<CsvReader> csv_;
  std::vector<std::string_view> words_;
  std::vector<std::string> header_;
  std::vector<std::size_t> fields_;
  std::size_t width_;
  bool keys_hold_delimiter_;
};

std::size_t field_of_column(const WantedColumn& column, const TableOpening& opening) {
  for (const std::string& name : column.names) {
    if (!is_position(name)) {
      if (!opening.header_is_too_wide() && opening.field_named(name) != kAbsentField) {
        return opening.field_named(name);
      }
      continue;
    }
    std::size_t position = 0;
    const bool in_row = absl::SimpleAtoi(name, &position) && position >= 1 &&
                        (position <= opening.widest || opening.widest == 0 || !column.required);
    if (!in_row) {
      throw InputError(fmt::format("has no column {}; its rows have {}, counted from 1", name,
                                   counted(static_cast<std::int64_t>(opening.widest), "field")));
    }
    return position - 1;
  }
  if (column.required) {
    throw InputError(fmt::format("has no column {}; give its position, counted from 1",
                                 quote(column.names.front())));
  }
  return kAbsentField;
}

std::unique_ptr<Rows> open_positional_rows(Input& input, const TableOpening& opening,
                                           const KeyLayout& layout,
                                           std::span<const WantedColumn> wanted) {
  std::vector<std::size_t> fields;
  for (const WantedColumn& column : wanted) {
    fields.push_back(at_location(SourceLocation{input.location().file}, "",
                                 [&] { return field_of_column(column, opening); }));
  }
  for (std::size_t column = 0; column < fields.size(); ++column) {
    if (!wanted[column].required && fields[column] == fields[KeyRows::kKey]) {
      fields[column] = kAbsentField;  // The user made this column the key.
    }
  }
  std::size_t width = layout.pattern.ends_with('*') ? 0 : layout.pattern.size();
  if (layout.pattern.empty() && opening.delimiter != ' ' && opening.narrowest == opening.widest) {
    width = opening.widest;
  }
  return std::make_unique<PositionalRows>(input, opening, std::move(fields), width,
                                          layout.keys_hold_delimiter);
}

// A header such as `time_ms,key` names both the column of times and their unit.
void find_time_with_unit(const TableOpening& opening, WantedColumn& time) {
  const auto is_absent = [&](const auto& name) {
    return opening.field_named(name) == kAbsentField;
  };
  if (time.required || time.names.empty() || !std::ranges::all_of(time.names, is_absent)) {
    return;
  }
  for (const std::string& name : opening.header) {
    const std::string stem = folded_name(name.substr(0, name.find_first_of("_- ([")));
    if ((stem == "time" || stem == "timestamp" || stem == "ts") && !unit_in_name(name).empty()) {
      time.names = {name};
      return;
    }
  }
}

}  // namespace

bool has_column_positions(const LogFile& log) {
  return std::ranges::any_of(columns_given(log),
                             [](const auto& column) { return is_position(column.value_or("")); });
}

bool header_has(std::string_view line, std::string_view names) {
  const WantedColumn column{names_in(names), true};
  Input input = Input::of_text(std::string(line), "");
  return has_columns(input, {&column, 1});
}

KeyRows open_key_rows(OpenLog& log, const KeyLayout& layout) {
  std::vector<WantedColumn> wanted = wanted_key_columns(log.settings, layout);
  const std::vector<std::string_view> all_lines = opening_lines(log.input);
  const bool has_positions = layout.delimiter != 0 || has_column_positions(log.settings);

  // Titles may stand above a header.
  const auto header = std::ranges::find_if(all_lines, [&](std::string_view line) {
    return !has_positions && std::ranges::any_of(wanted.front().names, [&](const auto& name) {
      return header_has(line, name);
    });
  });
  const bool has_header = header != all_lines.end();
  const Lines lines(has_header ? header : all_lines.begin(), all_lines.end());
  const char delimiter = layout.delimiter != 0
                             ? layout.delimiter
                             : delimiter_of(has_header ? lines.first(1) : lines).value_or(',');
  const bool is_json = !lines.empty() && without_blanks(lines[0]).find_first_of("{[") == 0;
  const TableOpening opening(lines, delimiter,
                             has_header ? 1 : count_heading_lines(lines, delimiter));

  KeyRows opened{.time_format = std::string(layout.time_format)};
  WantedColumn& time = wanted[KeyRows::kTime];
  if (layout.delimiter == 0) {
    find_time_with_unit(opening, time);
  }
  if (time.names.size() == 1) {
    const std::size_t field = is_position(time.names[0]) && !opening.header_is_too_wide()
                                  ? field_of_column({time.names}, opening)
                                  : kAbsentField;
    const std::string unit =
        unit_in_name(field < opening.header.size() ? opening.header[field] : time.names[0]);
    opened.time_format = unit.empty() ? opened.time_format : unit;
  }

  if (has_positions || (!has_header && !is_json && delimiter == ' ')) {
    opened.rows = open_positional_rows(log.input, opening, layout, wanted);
    return opened;
  }
  if (has_header && !is_json && delimiter != ' ' && opening.header_is_too_wide()) {
    throw InputError(
        SourceLocation{log.input.location().file},
        fmt::format("its header has {} fields but its rows have {}, so the columns cannot be told "
                    "by name; give their positions, as in --columns time=1,key=2",
                    opening.header.size(), opening.widest));
  }
  opened.rows = open_rows(log.input, wanted);
  return opened;
}

}  // namespace lakesim
