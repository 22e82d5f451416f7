#include "workloads/logs/sql/sql_tokens.h"

#include <absl/strings/ascii.h>

#include <array>

#include "io/cells.h"

namespace lakesim {
namespace {

constexpr std::array<bool, 256> kIsSqlLetter = [] {
  std::array<bool, 256> is_letter{};
  for (std::size_t c = 0; c < is_letter.size(); ++c) {
    is_letter[c] = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                   c == '_' || c == '$' || c >= 0x80;
  }
  return is_letter;
}();

bool is_sql_letter(char letter) { return kIsSqlLetter[static_cast<unsigned char>(letter)]; }

// A name may start with a digit in some dialects, so a number is a word that has only digits.
SqlToken word_or_number_at(std::string_view rest) {
  SqlWord word = sql_word("");
  std::size_t length = 0;
  for (; length < rest.size() && is_sql_letter(rest[length]); ++length) {
    word = extended_word(word, rest[length]);
  }
  const std::string_view text = rest.substr(0, length);
  if (text[0] > '9' || !std::ranges::all_of(text, absl::ascii_isdigit)) {
    return {.text = text, .word = word, .kind = SqlToken::Kind::word};
  }
  if (length + 1 < rest.size() && rest[length] == '.' && absl::ascii_isdigit(rest[length + 1])) {
    length = rest.find_first_not_of("0123456789", length + 1);
  }
  return {.text = rest.substr(0, length), .kind = SqlToken::Kind::number};
}

SqlToken symbol_at(std::string_view rest) {
  const SqlToken two{.word = sql_word(rest.substr(0, 2))};
  const bool is_pair = two.is("<="_sql, ">="_sql, "<>"_sql, "!="_sql, "=="_sql, "=>"_sql, "::"_sql,
                              "||"_sql, "&&"_sql, "->"_sql);
  const std::string_view text = rest.substr(0, is_pair ? 2 : 1);
  return {.text = text, .word = sql_word(text), .kind = SqlToken::Kind::symbol};
}

// Some logs put a statement on one line, so that a line comment seems to run to its end.
bool hides_clauses(std::string_view comment) {
  const std::string lower = absl::AsciiStrToLower(std::string(comment));
  return std::ranges::any_of(
      std::array{" from ", " join ", " where ", " and ", " or "},
      [&](const char* keyword) { return lower.find(keyword) != std::string::npos; });
}

}  // namespace

SqlCursor SqlTokenizer::tokenize(std::string_view sql) {
  tokens_.clear();
  open_brackets_.clear();
  unescaped_.clear();
  is_complete_ = true;
  while (!sql.empty() && sql[0] != ';' && open_brackets_.size() <= kDeepestBrackets) {
    const char first = sql[0];
    std::size_t length = 1;
    if (static_cast<unsigned char>(first) <= ' ') {
      // Blanks only separate tokens.
    } else if (first == '\'' || first == '"' || first == '`') {
      length = add_quoted(sql);
    } else if (first == '#' || (first == '-' && sql.starts_with("--"))) {
      length = sql.find_first_of("\r\n");
      is_complete_ = length != std::string_view::npos || !hides_clauses(sql);
    } else if (first == '/' && sql.starts_with("/*")) {
      const std::size_t close = sql.find("*/", 2);
      // Doris ends a text that it has cut short with such a comment.
      is_complete_ = close != std::string_view::npos && !sql.starts_with("/* truncated");
      length = is_complete_ ? close + 2 : sql.size();
    } else {
      tokens_.push_back(is_sql_letter(first) ? word_or_number_at(sql) : symbol_at(sql));
      length = tokens_.back().text.size();
      pair_brackets();
    }
    sql.remove_prefix(std::min(length, sql.size()));
  }
  if (!open_brackets_.empty()) {
    is_complete_ = false;
    tokens_.resize(open_brackets_.front());
  }
  return {tokens_.data(), tokens_.data() + tokens_.size()};
}

// Adds the token that `rest` starts with, and returns its length with the quotes.
std::size_t SqlTokenizer::add_quoted(std::string_view rest) {
  const char mark = rest[0];
  const bool has_escapes = dialect_ != SqlDialect::trino;
  bool is_plain = true;
  std::size_t close = 1;
  for (; close < rest.size(); ++close) {
    const bool is_doubled =
        rest[close] == mark && close + 1 < rest.size() && rest[close + 1] == mark;
    if (is_doubled || (has_escapes && rest[close] == '\\')) {
      is_plain = false;
      ++close;
    } else if (rest[close] == mark) {
      break;
    }
  }
  if (close >= rest.size()) {
    is_complete_ = false;
    return rest.size();
  }
  std::string_view text = rest.substr(1, close - 1);
  if (!is_plain) {
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (has_escapes && text[at] == '\\') {
        plain += without_backslashes(text.substr(at++, 2));
      } else {
        plain += text[at];
        at += text[at] == mark ? 1 : 0;
      }
    }
    text = plain;
  }
  const bool is_string = mark == '\'' || (mark == '"' && dialect_ == SqlDialect::mysql);
  tokens_.push_back(
      {.text = text, .kind = is_string ? SqlToken::Kind::string : SqlToken::Kind::quoted_name});
  return close + 1;
}

// Notes whether the last token opens or closes a pair of brackets.
void SqlTokenizer::pair_brackets() {
  const auto last = static_cast<std::uint32_t>(tokens_.size() - 1);
  SqlToken& token = tokens_.back();
  if (token.kind == SqlToken::Kind::word && last > 0 && tokens_[last - 1].is("."_sql)) {
    token = {.text = token.text, .kind = SqlToken::Kind::quoted_name};  // `t.end` is no keyword.
  } else if (token.is("("_sql, "["_sql, "case"_sql)) {
    open_brackets_.push_back(last);
  } else if (token.is(")"_sql, "]"_sql, "end"_sql) && !open_brackets_.empty()) {
    SqlToken& opening = tokens_[open_brackets_.back()];
    if (opening.is("case"_sql) == token.is("end"_sql)) {
      opening.length = last - open_brackets_.back() + 1;
      open_brackets_.pop_back();
    }
  }
}

SqlName take_table_name(SqlCursor& tokens) {
  SqlName name;
  while (tokens.peek().is_name()) {
    name = {name.database, name.table, tokens.take().text};
    if (!tokens.accept("."_sql)) {
      return name;
    }
  }
  return {};
}

}  // namespace lakesim
