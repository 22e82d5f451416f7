#include "io/rows.h"

#include <absl/functional/function_ref.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <tuple>

#include "base/text.h"
#include "io/csv.h"
#include "io/json_input.h"

namespace lakesim {
namespace {

constexpr int kOpeningLines = 20;
constexpr std::size_t kOpeningBytes = std::size_t{64} << 10;

// Whether the first member of an object is a list of objects, as in `{"Versions": [{`.
bool wraps_list_of_objects(std::string_view text) {
  const std::string_view value = without_blanks(text.substr(text.find(':') + 1));
  return value.starts_with('[') && without_blanks(value.substr(1)).starts_with('{');
}
constexpr std::size_t kNoField = std::string::npos;

std::string folded_column_name(std::string_view name) {
  return folded_name(name.substr(name.starts_with('#') ? 1 : 0));
}

// The names of a file's columns, and the position of each wanted column among them.
struct RowHeader {
  std::vector<std::string> names;
  std::vector<std::size_t> fields;
  std::string fault;  // Why the header is unusable; empty if it is usable.
  std::size_t found = 0;
  bool complete = true;  // It has every required column.

  // Of delimited text:
  char delimiter = ',';
  int line = 0;

  RowHeader(std::vector<std::string> given, std::span<const WantedColumn> wanted)
      : names(std::move(given)) {
    std::vector<std::string> folded;
    for (const std::string& name : names) {
      folded.push_back(folded_column_name(name));
    }
    for (const WantedColumn& column : wanted) {
      fields.push_back(find(folded, column));
      found += fields.back() == kNoField ? 0 : 1;
      if (fields.back() == kNoField && column.required && complete) {
        complete = false;
        fault = fmt::format("has no column {}; it has {}", quote(column.names.front()),
                            quote(fmt::format("{}", fmt::join(names, ", "))));
      }
    }
  }

 private:
  std::size_t find(const std::vector<std::string>& folded, const WantedColumn& column) {
    for (const std::string& name : column.names) {
      const std::string sought = folded_name(name);
      if (std::ranges::count(folded, sought) > 1) {
        fault = fmt::format("has more than one column {}", quote(name));
      }
      if (const auto at = std::ranges::find(folded, sought); at != folded.end()) {
        return at - folded.begin();
      }
    }
    return kNoField;
  }
};

std::vector<std::string> names_in_line(std::string_view line, char delimiter) {
  Input input = Input::of_text(std::string(line), "");
  CsvReader reader(input, delimiter);
  try {
    reader.next();
    return {reader.fields().begin(), reader.fields().end()};
  } catch (const MalformedRecord&) {
    return {};  // A title may hold anything.
  }
}

// Visits each of the opening lines, split by each delimiter that it has, until `visit` returns
// true.
void each_possible_header(
    Input& input,
    absl::FunctionRef<bool(std::vector<std::string>, char delimiter, int line)> visit) {
  std::string_view rest = input.peek(kOpeningBytes).substr(0, kOpeningBytes);
  bool is_done = false;
  for (int line = 1, tried = 0; !rest.empty() && tried < kOpeningLines && !is_done; ++line) {
    const std::string_view text = first_line_of(rest);
    rest.remove_prefix(text.size());
    if (without_blanks(text).empty()) {
      continue;
    }
    ++tried;
    for (const char delimiter : {',', ';', '\t', '|'}) {
      if (delimiter == ',' || text.find(delimiter) != std::string_view::npos) {
        is_done |= visit(names_in_line(text, delimiter), delimiter, line);
      }
    }
  }
}

// The first line that has every required column, or else the line that comes closest.
RowHeader find_header(Input& input, std::span<const WantedColumn> wanted) {
  RowHeader best({}, wanted);
  best.fault = "is empty";
  const auto merit = [](const RowHeader& header) {
    return std::tuple(header.complete, header.found, header.names.size());
  };
  each_possible_header(input, [&](std::vector<std::string> names, char delimiter, int line) {
    RowHeader header(std::move(names), wanted);
    if (best.line == 0 || merit(header) > merit(best)) {
      best = std::move(header);
      best.delimiter = delimiter;
      best.line = line;
    }
    return best.complete;
  });
  return best;
}

class DelimitedRows final : public Rows {
 public:
  DelimitedRows(Input& input, RowHeader header, TabStyle tabs)
      : Rows(header.fields.size(), header.delimiter),
        header_(std::move(header)),
        reader_(input, delimiter_, delimiter_ != '\t' || tabs == TabStyle::quoted) {
    for (int line = 1; line <= header_.line; ++line) {
      const std::string_view text = first_line_of(input.window());
      const bool blank = text.find_first_not_of(",;\t\r\n ") == std::string_view::npos;
      headings_ += line < header_.line && !blank ? 1 : 0;
      input.consume(text.size());
    }
    reader_.count_lines(header_.line);
    for (std::size_t column = 0; column < cells_.size(); ++column) {
      present_[column] = header_.fields[column] != kNoField;
      if (has(column)) {
        sources_.emplace_back(column, header_.fields[column]);
      }
    }
  }

  bool next() override {
    while (reader_.next()) {
      const auto fields = reader_.fields();
      if (repeats_header(fields)) {
        ++headings_;
        continue;
      }
      if (fields.size() != header_.names.size()) {
        check_width(fields);
      }
      for (const auto& [column, field] : sources_) {
        cells_[column] = field < fields.size() ? fields[field] : std::string_view();
      }
      return true;
    }
    return false;
  }

  const SourceLocation& location() const override { return reader_.location(); }

 private:
  bool repeats_header(std::span<const std::string_view> fields) const {
    return fields.back().size() == header_.names.back().size() &&  // This alone rules out most.
           std::ranges::equal(fields, header_.names, {}, without_byte_order_mark);
  }

  // People leave out the empty cells at the end of a row, or add some. A last row that is both
  // short and unterminated is more likely a file that was cut off.
  void check_width(std::span<const std::string_view> fields) const {
    const std::size_t width = header_.names.size();
    const bool fits = fields.size() < width
                          ? reader_.ended_its_line()
                          : std::ranges::all_of(fields.subspan(width), &std::string_view::empty);
    if (!fits) {
      throw MalformedRecord(
          location(), fmt::format("has {} but the header has {}; {}",
                                  counted(static_cast<std::int64_t>(fields.size()), "field"), width,
                                  fields.size() < width
                                      ? "the file may be cut short"
                                      : "a value that holds the delimiter needs double quotes"));
    }
  }

  RowHeader header_;
  CsvReader reader_;
  std::vector<std::pair<std::size_t, std::size_t>> sources_;  // Each present column, and its field.
};

std::vector<std::string> member_names(std::span<const JsonPart> members) {
  std::vector<std::string> names;
  for (const JsonPart& member : members) {
    names.emplace_back(member.name);
  }
  return names;
}

class JsonRows final : public Rows {
 public:
  JsonRows(Input& input, std::span<const WantedColumn> wanted)
      : Rows(wanted.size(), 0), wanted_(wanted.begin(), wanted.end()), records_(input) {}

  bool next() override {
    if (!records_.next()) {
      return false;
    }
    std::span<const JsonPart> members;
    try {
      members = parser_.parse(records_.text());
    } catch (const InputError& error) {
      throw MalformedRecord(location(), error.what());
    }
    const RowHeader& header = header_of(members);
    if (!header.fault.empty()) {
      throw MalformedRecord(location(), header.fault);
    }
    for (std::size_t column = 0; column < cells_.size(); ++column) {
      const std::size_t field = header.fields[column];
      cells_[column] = field == kNoField ? std::string_view() : without_blanks(members[field].text);
    }
    return true;
  }

  const SourceLocation& location() const override { return records_.location(); }

 private:
  // Each object names its own members, but a file has few different lists of them.
  const RowHeader& header_of(std::span<const JsonPart> members) {
    for (const RowHeader& header : headers_) {
      if (std::ranges::equal(members, header.names, {}, &JsonPart::name)) {
        return header;
      }
    }
    constexpr std::size_t kMostHeaders = 32;
    if (headers_.size() == kMostHeaders) {
      headers_.clear();
    }
    const RowHeader& header = headers_.emplace_back(member_names(members), wanted_);
    for (std::size_t column = 0; column < cells_.size(); ++column) {
      present_[column] = has(column) || header.fields[column] != kNoField;
    }
    return header;
  }

  std::vector<WantedColumn> wanted_;
  JsonRecords records_;
  JsonParser parser_;
  std::vector<RowHeader> headers_;
};

}  // namespace

OpeningColumns::OpeningColumns(Input& input) {
  if (starts_as_json(input)) {
    read_first_objects(input);
    return;
  }
  each_possible_header(input, [&](std::vector<std::string> names, char, int) {
    add(std::move(names));
    return false;
  });
}

void OpeningColumns::add(std::vector<std::string> names) {
  constexpr std::size_t kLongestName = 256;  // What is longer is a row's value.
  for (std::string& name : names) {
    name = name.size() > kLongestName ? "" : folded_column_name(name);
  }
  if (lists_.empty() || names != lists_.back()) {
    lists_.push_back(std::move(names));
  }
}

void OpeningColumns::read_first_objects(Input& input) {
  // One object can be far longer than the opening, so look further until one is whole.
  for (std::size_t bytes = kOpeningBytes; bytes <= kLongestRecord / 4; bytes *= 4) {
    const std::string_view opening = input.peek(bytes);
    if (opening.find('}') == std::string_view::npos && opening.size() >= bytes) {
      continue;
    }
    if (bytes > kOpeningBytes && wraps_list_of_objects(opening)) {
      break;  // It is no row, and may be as long as the file.
    }
    Input copy = Input::of_text(std::string(opening), "");
    JsonRecords records(copy);
    JsonParser parser;
    for (int tried = 0; tried < kOpeningLines && records.next(); ++tried) {
      try {
        add(member_names(parser.parse(records.text())));
      } catch (const InputError&) {
        continue;  // Reported when the file is read.
      }
    }
    if (!lists_.empty() || opening.size() < bytes) {
      break;
    }
  }
}

bool OpeningColumns::has(std::span<const WantedColumn> wanted) const {
  std::vector<std::vector<std::string>> required;  // The folded names that each column may have.
  for (const WantedColumn& column : wanted) {
    if (column.required) {
      std::ranges::transform(column.names, std::back_inserter(required.emplace_back()),
                             folded_name);
    }
  }
  return std::ranges::any_of(lists_, [&](const std::vector<std::string>& list) {
    return std::ranges::all_of(required, [&](const std::vector<std::string>& names) {
      return std::ranges::find_first_of(list, names) != list.end();
    });
  });
}

std::unique_ptr<Rows> open_rows(Input& input, std::span<const WantedColumn> wanted, TabStyle tabs) {
  if (starts_as_json(input)) {
    return std::make_unique<JsonRows>(input, wanted);
  }
  RowHeader header = find_header(input, wanted);
  if (!header.fault.empty()) {
    throw InputError(SourceLocation{input.location().file, header.line}, header.fault);
  }
  return std::make_unique<DelimitedRows>(input, std::move(header), tabs);
}

}  // namespace lakesim
