#include "workloads/logs/sql/sql_statement.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "io/cells.h"

namespace lakesim {
namespace {

// Words, quoted texts and single marks, without spaces and comments.
class SqlTokens {
 public:
  explicit SqlTokens(std::string_view sql) : rest_(sql) { advance(); }

  bool at_end() const { return token_.empty(); }
  bool at_value() const { return !at_end() && (is_quote(token_[0]) || is_letter(token_[0])); }

  // Passes the next token if it is one of `words`, which are in capitals.
  bool accept(std::initializer_list<std::string_view> words) {
    const bool found = std::ranges::any_of(words, [&](std::string_view word) {
      return std::ranges::equal(token_, word, {}, absl::ascii_toupper);
    });
    if (found) {
      advance();
    }
    return found;
  }

  // The next token, unquoted.
  std::string take() {
    const bool quoted = token_.size() > 1 && is_quote(token_[0]);
    std::string text =
        quoted ? without_backslashes(token_.substr(1, token_.size() - 2)) : std::string(token_);
    advance();
    return text;
  }

 private:
  static bool is_quote(char letter) { return letter == '\'' || letter == '"' || letter == '`'; }
  static bool is_letter(char letter) {
    return absl::ascii_isalnum(letter) || letter == '_' || (letter & 0x80) != 0;
  }

  void advance() {
    rest_ = without_blanks(rest_.substr(token_.size()));
    while (rest_.starts_with("--") || rest_.starts_with('#') || rest_.starts_with("/*")) {
      const std::string_view closer = rest_.starts_with("/*") ? "*/" : "\n";
      const std::size_t end = rest_.find(closer);
      rest_ =
          end == std::string_view::npos ? "" : without_blanks(rest_.substr(end + closer.size()));
    }
    const std::size_t letters = std::ranges::find_if_not(rest_, is_letter) - rest_.begin();
    token_ = rest_.substr(0, !rest_.empty() && is_quote(rest_[0])
                                 ? quoted_length(rest_).value_or(rest_.size())
                                 : std::max<std::size_t>(letters, 1));
  }

  std::string_view rest_;  // From the start of the token.
  std::string_view token_;
};

std::vector<std::string> take_table_name(SqlTokens& tokens) {
  tokens.accept({"TABLE"});
  if (tokens.accept({"IF"})) {
    tokens.accept({"NOT"});
    tokens.accept({"EXISTS"});
  }
  std::vector<std::string> parts;
  if (!tokens.accept({"FUNCTION"})) {
    do {
      parts.push_back(tokens.take());
    } while (tokens.accept({"."}));
  }
  if (tokens.accept({"ON"}) && tokens.accept({"CLUSTER"})) {
    tokens.take();
  }
  return parts;
}

// What follows PARTITION: a literal, ID and a literal, or (key = literal, ...). Any other
// expression gives an empty name.
std::string take_partition(SqlTokens& tokens) {
  tokens.accept({"ID"});
  if (!tokens.accept({"("})) {
    const std::string literal = tokens.at_value() && !tokens.accept({"ALL"}) ? tokens.take() : "";
    return tokens.accept({"("}) ? "" : literal;
  }
  std::string name;
  do {
    name += (name.empty() ? "" : "/") + tokens.take();
    if (!tokens.accept({"="})) {
      return "";
    }
    name += "=" + tokens.take();
  } while (tokens.accept({","}));
  return tokens.accept({")"}) ? name : "";
}

// Passes a WITH clause, and returns whether INSERT follows it.
bool pass_to_insert(SqlTokens& tokens) {
  for (int depth = 0; !tokens.at_end() && (depth > 0 || !tokens.accept({"SELECT"}));) {
    if (depth == 0 && tokens.accept({"INSERT"})) {
      return true;
    }
    if (tokens.accept({"("})) {
      ++depth;
    } else if (tokens.accept({")"})) {
      --depth;
    } else {
      tokens.take();
    }
  }
  return false;
}

void read_alteration(SqlTokens& tokens, SqlStatement& statement) {
  const auto on_partition = [&](Action action) {
    if (tokens.accept({"IF"})) {
      tokens.accept({"NOT"});
      tokens.accept({"EXISTS"});
    }
    const bool found = tokens.accept({"PARTITION"});
    statement.partition = found ? take_partition(tokens) : "";
    return found ? action : Action::alter_schema;
  };
  tokens.accept({"("});
  if (tokens.accept({"DROP", "DETACH"})) {
    statement.action = on_partition(Action::drop_partition);
  } else if (tokens.accept({"ADD", "ATTACH"})) {
    statement.action = on_partition(Action::add_partition);
  } else if (tokens.accept({"REPLACE"})) {
    statement.action = on_partition(Action::replace_files);
  } else if (tokens.accept({"UPDATE", "DELETE", "EXECUTE"})) {
    statement.action = Action::replace_files;
  } else {
    statement.action = on_partition(Action::move_partition);  // PARTITION (...) SET LOCATION
  }
}

}  // namespace

std::string SqlStatement::table(std::string_view usual_database) const {
  if (name.empty()) {
    return "";
  }
  const std::string database(name.size() > 1 ? name[name.size() - 2] : usual_database);
  return database.empty() ? name.back() : database + "." + name.back();
}

SqlStatement read_statement(std::string_view sql) {
  SqlTokens tokens(sql);
  while (tokens.accept({"("})) {
  }
  SqlStatement statement{.verb = absl::AsciiStrToUpper(tokens.take())};
  if (statement.verb == "WITH" && pass_to_insert(tokens)) {
    statement.verb = "INSERT";
  }
  const std::string& verb = statement.verb;
  if (verb == "INSERT") {
    const bool overwrites = tokens.accept({"OVERWRITE"});
    tokens.accept({"INTO"});
    statement.name = take_table_name(tokens);
    statement.action = overwrites ? Action::replace_files : Action::append_file;
  } else if (verb == "DELETE" || verb == "UPDATE" || verb == "MERGE" || verb == "TRUNCATE" ||
             verb == "OPTIMIZE") {
    tokens.accept({"FROM", "INTO"});
    statement.name = take_table_name(tokens);
    statement.action = Action::replace_files;
  } else if (verb == "ALTER" && tokens.accept({"TABLE"})) {
    statement.name = take_table_name(tokens);
    read_alteration(tokens, statement);
    return statement;
  } else if (verb == "CREATE" || verb == "DROP" || verb == "RENAME" || verb == "REPLACE") {
    const bool replaces = verb != "CREATE" || (tokens.accept({"OR"}) && tokens.accept({"REPLACE"}));
    tokens.accept({"EXTERNAL", "TEMPORARY"});
    if (tokens.accept({"TABLE"})) {
      statement.name = take_table_name(tokens);
      statement.action = replaces ? std::optional(Action::alter_schema) : std::nullopt;
    }
    return statement;
  }
  if (statement.name.empty()) {
    statement.action.reset();
  } else if (tokens.accept({"PARTITION"})) {
    statement.partition = take_partition(tokens);
  }
  return statement;
}

std::string unquoted_name(std::string_view name) {
  std::string plain;
  for (std::size_t at = name.find('`'); at != std::string_view::npos; at = name.find('`')) {
    const auto length = quoted_length(name.substr(at));
    if (!length) {
      break;
    }
    plain.append(name.substr(0, at)).append(without_backslashes(name.substr(at + 1, *length - 2)));
    name.remove_prefix(at + *length);
  }
  return plain.append(name);
}

std::string quoted_name(std::string_view name) {
  const auto is_plain = [](char letter) {
    return absl::ascii_isalnum(letter) || letter == '_' || letter == '.';
  };
  if (std::ranges::all_of(name, is_plain) && !is_system_table(name)) {
    return std::string(name);
  }
  return '`' + absl::StrReplaceAll({name.data(), name.size()}, {{"\\", "\\\\"}, {"`", "\\`"}}) +
         '`';
}

bool is_system_table(std::string_view name) {
  constexpr std::array<std::string_view, 6> kDatabases{
      "_table_function.",    "system.",    "information_schema.",
      "INFORMATION_SCHEMA.", "bh_system.", "_temporary_and_external_tables."};
  return std::ranges::any_of(kDatabases, [&](auto database) { return name.starts_with(database); });
}

std::optional<std::size_t> quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == text[0]) {
      return at + 1;
    }
  }
  return std::nullopt;
}

}  // namespace lakesim
