#include "workloads/key_traces/opening_lines.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "io/cells.h"
#include "io/csv.h"

namespace lakesim {
namespace {

// Whether `test` holds for at least four lines in five, which allows for titles and damaged rows.
bool holds_for_most(Lines lines, auto test) {
  return !lines.empty() && 5 * std::ranges::count_if(lines, test) >= 4 * std::ssize(lines);
}

// A row may start with `#` too, as in `#DIV/0!,a,5`, but then it has digits and no space follows.
bool is_comment_line(std::string_view line) {
  return line.starts_with("# ") ||
         (line.starts_with('#') && std::ranges::none_of(line, absl::ascii_isdigit));
}

Lines without_comments(Lines lines) {
  const auto data = std::ranges::find_if_not(lines, is_comment_line);
  return data == lines.end() ? lines : Lines(data, lines.end());
}

std::ptrdiff_t count_numbers(std::string_view line, char delimiter) {
  return std::ranges::count_if(fields_of_line(line, delimiter), looks_like_number);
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
      lines.push_back(line);
    }
  }
  return lines;
}

void split_at_blanks(std::string_view line, std::vector<std::string_view>& words) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  for (auto end = line.begin();;) {
    const auto start = std::find_if_not(end, line.end(), is_blank);
    if (start == line.end()) {
      return;
    }
    end = std::find_if(start, line.end(), is_blank);
    words.emplace_back(start, end);
  }
}

std::vector<std::string> fields_of_line(std::string_view line, char delimiter) {
  if (delimiter == ' ') {
    std::vector<std::string_view> words;
    split_at_blanks(line, words);
    return {words.begin(), words.end()};
  }
  Input input = Input::of_text(std::string(line) + "\n", "");
  CsvReader reader(input, delimiter);
  try {
    reader.next();
    return {reader.fields().begin(), reader.fields().end()};
  } catch (const MalformedRecord&) {
    return absl::StrSplit(std::string(line), delimiter);  // Its quotes are ordinary characters.
  }
}

std::optional<char> delimiter_of(Lines lines) {
  lines = without_comments(lines);
  const auto splits_most = [&](char delimiter) {
    return holds_for_most(lines, [&](std::string_view line) {
      return fields_of_line(without_blanks(line), delimiter).size() > 1;
    });
  };
  std::optional<char> best;
  const auto count_in_last = [&](char letter) { return std::ranges::count(lines.back(), letter); };
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    if (splits_most(delimiter) && (!best || count_in_last(delimiter) > count_in_last(*best))) {
      best = delimiter;
    }
  }
  return !best && splits_most(' ') ? ' ' : best;
}

bool looks_like_number(std::string_view field) {
  field.remove_prefix(field.starts_with('-') ? 1 : 0);
  return !field.empty() && absl::ascii_isdigit(field.front()) &&
         field.find_first_not_of("0123456789.") == std::string_view::npos;
}

std::size_t count_heading_lines(Lines lines, char delimiter) {
  const Lines rows = without_comments(lines);
  const std::size_t comments = lines.size() - rows.size();
  if (rows.empty() || count_numbers(rows.front(), delimiter) > 0) {
    return comments;
  }
  const bool numbers_follow = std::ranges::any_of(rows.subspan(1),
                                                  [&](std::string_view line) {
                                                    return count_numbers(line, delimiter) > 0;
                                                  }) &&
                              holds_for_most(rows, [&](std::string_view line) {
                                return line == rows.front() || count_numbers(line, delimiter) > 0;
                              });
  // In a table of nothing but words, only the names themselves can mark a header.
  const auto names_key = [&](std::string_view line) {
    return std::ranges::any_of(fields_of_line(line, delimiter), [](const std::string& field) {
      return folded_name(field) == "key" || folded_name(field) == "id";
    });
  };
  const bool only_first_names_key =
      names_key(rows.front()) && std::ranges::none_of(rows.subspan(1), names_key);
  return comments + (numbers_follow || only_first_names_key ? 1 : 0);
}

bool has_several_fields(Lines lines) {
  const std::optional<char> delimiter = delimiter_of(lines);
  if (!delimiter) {
    return false;
  }
  lines = without_comments(lines);
  const auto starts_with_digit = [](std::string_view line) {
    return absl::ascii_isdigit(without_blanks(line).front());
  };
  if (*delimiter == '|') {  // Keys such as `user|id|7` are common.
    return holds_for_most(lines, [&](std::string_view line) {
      return starts_with_digit(line) || count_numbers(line, '|') > 1;
    });
  }
  if (*delimiter == ' ') {  // Phrases differ in their number of words, and rows do not.
    const std::size_t width = fields_of_line(lines[lines.size() / 2], ' ').size();
    return holds_for_most(lines, [&](std::string_view line) {
      return count_numbers(line, ' ') > 0 || fields_of_line(line, ' ').size() == width;
    });
  }
  return true;
}

}  // namespace lakesim
