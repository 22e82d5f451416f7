// SQL text cut into tokens, and a cursor over them.
//
// Brackets are paired as the text is cut, so that a cursor can step over a whole sub-query or
// argument list at once. `CASE ... END` counts as a pair of brackets.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace lakesim {

// The engines differ in what their quotes mean.
enum class SqlDialect : std::uint8_t {
  trino,       // "x" is a name, and a backslash is an ordinary character. Also Presto and Athena.
  clickhouse,  // "x" is a name, and a backslash escapes the next character.
  mysql,       // "x" is a string, and a backslash escapes. StarRocks, Doris, Hive and Spark.
};

// A hash of a word or symbol that ignores case, so that a `switch` can tell keywords apart.
using SqlWord = std::uint64_t;

// `letter` must not be in upper case.
constexpr SqlWord extended_word(SqlWord word, unsigned char letter) {
  return (word ^ letter) * 0x100000001b3U + 1;
}

constexpr SqlWord sql_word(std::string_view text) {
  SqlWord word = 0xcbf29ce484222325U;
  for (const char letter : text) {
    word = extended_word(
        word, static_cast<unsigned char>(letter >= 'A' && letter <= 'Z' ? letter + 32 : letter));
  }
  return word;
}

consteval SqlWord operator""_sql(const char* text, std::size_t size) {
  return sql_word({text, size});
}

struct SqlToken {
  enum class Kind : std::uint8_t { end, word, quoted_name, string, number, symbol };

  std::string_view text;     // Without its quotes and escapes.
  SqlWord word = 0;          // Of `text`, for a bare word or a symbol; otherwise 0.
  std::uint32_t length = 1;  // In tokens. An opening bracket reaches to its closing one.
  Kind kind = Kind::end;

  bool is_name() const { return kind == Kind::word || kind == Kind::quoted_name; }

  // Equal for names that differ only in case or quoting.
  SqlWord name() const { return word != 0 ? word : sql_word(text); }

  template <class... Words>
  bool is(Words... words) const {
    return ((word == words) || ...);
  }
};

// A run of tokens that is consumed from the front. It is valid for as long as its SqlTokenizer
// keeps the same text.
class SqlCursor {
 public:
  SqlCursor() = default;
  SqlCursor(const SqlToken* begin, const SqlToken* end) : at_(begin), end_(end) {}

  bool empty() const { return at_ == end_; }
  std::size_t size() const { return static_cast<std::size_t>(end_ - at_); }
  const SqlToken* begin() const { return at_; }
  const SqlToken* end() const { return end_; }

  // A token of the kind `end` if there are too few.
  const SqlToken& peek(std::size_t ahead = 0) const { return ahead < size() ? at_[ahead] : kEnd; }

  // Passes one token, or a pair of brackets with all that they hold.
  const SqlToken& take() {
    const SqlToken& token = peek();
    at_ += std::min<std::size_t>(token.length, size());
    return token;
  }

  // Passes the next token if it is one of `words`.
  template <class... Words>
  bool accept(Words... words) {
    const bool found = peek().is(words...);
    if (found) {
      take();
    }
    return found;
  }

  // Passes the brackets that open at the next token, and returns what they hold.
  SqlCursor take_brackets() {
    const SqlToken* opening = at_;
    take();
    return at_ - opening < 2 ? SqlCursor() : SqlCursor(opening + 1, at_ - 1);
  }

  // Passes and returns all before the first of `words` that is outside brackets.
  template <class... Words>
  SqlCursor take_until(Words... words) {
    const SqlToken* first = at_;
    // One bit for each word rules out most tokens at once.
    const std::uint64_t bits = ((std::uint64_t{1} << (words % 64)) | ...);
    const SqlToken* at = at_;
    while (at < end_ && ((bits >> (at->word % 64) & 1) == 0 || !at->is(words...))) {
      at += at->length;
    }
    at_ = std::min(at, end_);
    return {first, at_};
  }

  // Passes one item of a list and the comma after it, and returns the item.
  SqlCursor take_item() {
    const SqlCursor item = take_until(","_sql);
    take();
    return item;
  }

  // Whether one pair of round brackets holds all of the tokens.
  bool is_bracketed() const { return peek().is("("_sql) && at_->length == size(); }

  // Whether a query starts here.
  bool at_query() const { return peek().is("select"_sql, "with"_sql); }

 private:
  static const SqlToken kEnd;

  const SqlToken* at_ = nullptr;
  const SqlToken* end_ = nullptr;
};

inline constexpr SqlToken SqlCursor::kEnd{};

class SqlTokenizer {
 public:
  // Brackets that nest deeper make a text incomplete. This bounds the recursion of every parser.
  static constexpr std::size_t kDeepestBrackets = 100;

  explicit SqlTokenizer(SqlDialect dialect) : dialect_(dialect) {}

  // The tokens of the first statement in `sql`, without comments. They are valid until the next
  // call, and for as long as `sql`.
  SqlCursor tokenize(std::string_view sql);

  // False if the last text left a quote, comment or bracket open, as one that a log cut short does.
  bool is_complete() const { return is_complete_; }

 private:
  std::size_t add_word(std::string_view rest);
  std::size_t add_symbol(std::string_view rest);
  std::size_t pass_comment(std::string_view rest);
  std::size_t add_quoted(std::string_view rest);
  std::size_t add_escaped(std::string_view rest);
  void pair_brackets();

  SqlDialect dialect_;
  bool is_complete_ = true;
  std::vector<SqlToken> tokens_;
  std::vector<std::uint32_t> open_brackets_;
  std::deque<std::string> unescaped_;
};

// A table's name as a statement spells it. The parts that it leaves out are empty.
struct SqlName {
  std::string_view catalog;
  std::string_view database;
  std::string_view table;

  bool operator==(const SqlName&) const = default;
};

// Passes `table`, `database.table` or `catalog.database.table`. Empty if no name comes next.
SqlName take_table_name(SqlCursor& tokens);

}  // namespace lakesim
