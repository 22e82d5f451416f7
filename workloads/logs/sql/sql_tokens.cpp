#include "workloads/logs/sql/sql_tokens.h"

#include <absl/strings/ascii.h>

#include <array>

#include "io/cells.h"

namespace lakesim {
namespace {

// SQL that was pasted from a page may have this between its words, and ClickHouse accepts it.
constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

// Each character that a word may hold, in lower case; 0 for the others.
constexpr std::array<unsigned char, 256> kSqlLetters = [] {
  std::array<unsigned char, 256> letters{};
  for (std::size_t c = 0; c < letters.size(); ++c) {
    if (c >= 'A' && c <= 'Z') {
      letters[c] = static_cast<unsigned char>(c - 'A' + 'a');
    } else if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
               c >= 0x80) {
      letters[c] = static_cast<unsigned char>(c);
    }
  }
  return letters;
}();

unsigned char sql_letter(char letter) { return kSqlLetters[static_cast<unsigned char>(letter)]; }

bool is_sql_digit(char letter) { return letter >= '0' && letter <= '9'; }

SqlToken::Kind kind_in_quotes(char mark, SqlDialect dialect) {
  const bool is_string = mark == '\'' || (mark == '"' && dialect == SqlDialect::mysql);
  return is_string ? SqlToken::Kind::string : SqlToken::Kind::quoted_name;
}

// Some logs put a statement on one line, so that a line comment seems to run to its end.
bool hides_clauses(std::string_view comment) {
  const std::string lower = absl::AsciiStrToLower(std::string(comment));
  return std::ranges::any_of(
      std::array{" from ", " join ", " where ", " and ", " or "},
      [&](const char* keyword) { return lower.find(keyword) != std::string::npos; });
}

}  // namespace

[[gnu::flatten]] SqlCursor SqlTokenizer::tokenize(std::string_view sql) {
  tokens_.clear();
  open_brackets_.clear();
  if (!unescaped_.empty()) {
    unescaped_.clear();
  }
  is_complete_ = true;
  while (!sql.empty()) {
    const char first = sql[0];
    if (static_cast<unsigned char>(first) <= ' ') {
      sql.remove_prefix(1);
    } else if (first == ';' || open_brackets_.size() > kDeepestBrackets) {
      break;
    } else if (sql_letter(first) != 0) {
      sql.remove_prefix(add_word(sql));
      sql.remove_prefix(sql.starts_with(' ') ? 1 : 0);
    } else if (first == '\'' || first == '"' || first == '`') {
      sql.remove_prefix(add_quoted(sql));
    } else if (first == '#' || (first == '-' && sql.starts_with("--")) ||
               (first == '/' && sql.starts_with("/*"))) {
      sql.remove_prefix(pass_comment(sql));
    } else {
      sql.remove_prefix(add_symbol(sql));
    }
  }
  if (!open_brackets_.empty()) {
    is_complete_ = false;
    tokens_.resize(open_brackets_.front());
  }
  return {tokens_.data(), tokens_.data() + tokens_.size()};
}

// Each of these adds the token that `rest` starts with, and returns how much text that took.

// A name may start with a digit in some dialects, so a number is a word that has only digits.
inline std::size_t SqlTokenizer::add_word(std::string_view rest) {
  SqlWord word = ""_sql;
  const char* at = rest.data();
  for (const char* const end = at + rest.size(); at != end; ++at) {
    const unsigned char letter = sql_letter(*at);
    if (static_cast<signed char>(letter) <= 0) [[unlikely]] {  // No letter, or one beyond ASCII.
      if (letter == 0 || std::string_view(at, end).starts_with(kNoBreakSpace)) {
        break;
      }
    }
    word = extended_word(word, letter);
  }
  const auto length = static_cast<std::size_t>(at - rest.data());
  if (length == 0) {
    return kNoBreakSpace.size();
  }
  const bool follows_point = !tokens_.empty() && tokens_.back().is("."_sql);
  SqlToken& token = tokens_.emplace_back();
  token.text = rest.substr(0, length);
  if (is_sql_digit(rest[0]) && std::ranges::all_of(token.text, is_sql_digit)) {
    if (length + 1 < rest.size() && rest[length] == '.' && is_sql_digit(rest[length + 1])) {
      token.text = rest.substr(0, rest.find_first_not_of("0123456789", length + 1));
    }
    token.kind = SqlToken::Kind::number;
  } else if (follows_point) {
    token.kind = SqlToken::Kind::quoted_name;  // `t.end` is no keyword.
  } else {
    token.kind = SqlToken::Kind::word;
    token.word = word;
    if (token.is("case"_sql, "end"_sql)) {
      pair_brackets();
    }
  }
  return token.text.size();
}

inline std::size_t SqlTokenizer::add_symbol(std::string_view rest) {
  SqlToken& token = tokens_.emplace_back();
  token.text = rest.substr(0, 1);
  token.word = extended_word(""_sql, rest[0]);
  token.kind = SqlToken::Kind::symbol;
  if (rest[0] == '(' || rest[0] == ')' || rest[0] == '[' || rest[0] == ']') {
    pair_brackets();
  } else if (rest[0] != ',' && rest.size() > 1 && rest[1] != ' ') {
    const SqlToken two{.word = extended_word(token.word, rest[1])};
    if (two.is("<="_sql, ">="_sql, "<>"_sql, "!="_sql, "=="_sql, "=>"_sql, "::"_sql, "||"_sql,
               "&&"_sql, "->"_sql)) {
      token.text = rest.substr(0, 2);
      token.word = two.word;
    }
  }
  return token.text.size();
}

[[gnu::noinline]] std::size_t SqlTokenizer::pass_comment(std::string_view rest) {
  if (rest[0] != '/') {
    const std::size_t end = rest.find_first_of("\r\n");
    is_complete_ = end != std::string_view::npos || !hides_clauses(rest);
    return std::min(end, rest.size());
  }
  const std::size_t close = rest.find("*/", 2);
  // Doris ends a text that it has cut short with such a comment.
  is_complete_ = close != std::string_view::npos && !rest.starts_with("/* truncated");
  return is_complete_ ? close + 2 : rest.size();
}

std::size_t SqlTokenizer::add_quoted(std::string_view rest) {
  const std::size_t close = rest.find(rest[0], 1);
  const std::string_view text = rest.substr(1, close - 1);
  if (close == std::string_view::npos || (close + 1 < rest.size() && rest[close + 1] == rest[0]) ||
      (dialect_ != SqlDialect::trino && text.find('\\') != std::string_view::npos)) {
    return add_escaped(rest);
  }
  SqlToken& token = tokens_.emplace_back();
  token.text = text;
  token.kind = kind_in_quotes(rest[0], dialect_);
  return close + 1;
}

// For quoted text that may hold escapes or doubled quotes, or may lack its closing quote.
[[gnu::noinline]] std::size_t SqlTokenizer::add_escaped(std::string_view rest) {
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
  tokens_.push_back({.text = text, .kind = kind_in_quotes(mark, dialect_)});
  return close + 1;
}

// Notes that the last token opens or closes a pair of brackets.
void SqlTokenizer::pair_brackets() {
  const auto last = static_cast<std::uint32_t>(tokens_.size() - 1);
  const SqlToken& token = tokens_.back();
  if (token.is("("_sql, "["_sql, "case"_sql)) {
    open_brackets_.push_back(last);
  } else if (!open_brackets_.empty()) {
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
