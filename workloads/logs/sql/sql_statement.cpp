#include "workloads/logs/sql/sql_statement.h"

#include <absl/strings/str_replace.h>

namespace lakesim {
namespace {

// The tokens as Trino's SQL. Each `?` is replaced by the next of `parameters`.
std::string with_parameters(SqlCursor tokens, const std::vector<std::string>& parameters) {
  std::string sql;
  auto parameter = parameters.begin();
  for (const SqlToken& token : tokens) {
    const std::string text(token.text);
    if (token.is("?"_sql) && parameter != parameters.end()) {
      sql += *parameter++;
    } else if (token.kind == SqlToken::Kind::string) {
      sql += "'" + absl::StrReplaceAll(text, {{"'", "''"}}) + "'";
    } else if (token.kind == SqlToken::Kind::quoted_name) {
      sql += '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
    } else {
      sql += text;
    }
    sql += ' ';
  }
  return sql;
}

}  // namespace

const SqlStatement& SqlParser::parse(std::string_view sql, std::optional<LocalTime> now,
                                     std::string_view prepared) {
  statement_.scans.clear();
  statement_.changes.clear();
  now_ = now;
  finder_.reset(now);
  SqlCursor tokens = tokenizer_.tokenize(sql);
  if (tokens.accept("execute"_sql)) {
    tokens = bind_parameters(tokens, prepared);
  }
  statement_.kind = read(tokens);
  statement_.is_complete = tokenizer_.is_complete() && !finder_.gave_up();
  if (statement_.kind != StatementKind::change) {
    statement_.changes.clear();
  }
  if (!statement_.is_complete) {
    for (SqlScan& scan : statement_.scans) {
      scan.filter = kUnknownFilter;
    }
    for (SqlChange& change : statement_.changes) {
      change.filter = change.filter ? std::optional(std::string(kUnknownFilter)) : std::nullopt;
    }
  }
  return statement_;
}

std::string SqlParser::filter_of(std::string_view condition, std::optional<LocalTime> now) {
  finder_.reset(now);
  const std::string filter = finder_.filter_of(tokenizer_.tokenize(condition));
  return tokenizer_.is_complete() ? filter : std::string(kUnknownFilter);
}

// `execute` is `IMMEDIATE 'text' USING a, b` or `name USING a, b`.
SqlCursor SqlParser::bind_parameters(SqlCursor execute, std::string_view prepared) {
  const bool is_immediate = execute.accept("immediate"_sql);
  const std::string text(is_immediate ? execute.peek().text : prepared);
  execute.take();
  std::vector<std::string> parameters;
  for (execute.accept("using"_sql); !execute.empty();) {
    parameters.push_back(with_parameters(execute.take_item(), {}));
  }
  const SqlCursor tokens = tokenizer_.tokenize(text);
  bound_ = tokenizer_.is_complete() ? with_parameters(tokens, parameters) : "";
  return tokenizer_.tokenize(bound_);
}

StatementKind SqlParser::read(SqlCursor tokens) {
  if (tokens.accept("explain"_sql)) {
    return read_explain(tokens);
  }
  finder_.take_definitions(tokens, statement_.scans);
  if (tokens.peek().is("select"_sql, "("_sql, "values"_sql, "table"_sql)) {
    finder_.add_query(tokens, statement_.scans);
    return StatementKind::query;
  }
  const SqlToken& verb = tokens.take();
  switch (verb.word) {
    case "describe"_sql:
    case "desc"_sql:
      if (tokens.peek().is("input"_sql, "output"_sql) && tokens.size() == 2) {
        return StatementKind::other;  // It describes a prepared statement.
      }
      tokens.accept("table"_sql, "formatted"_sql, "extended"_sql);
      return inspect(tokens);
    case "show"_sql:
      return read_show(tokens);
    case "analyze"_sql:  // It scans the table to write statistics, which change no rows.
      tokens.accept("full"_sql, "sample"_sql);
      tokens.accept("table"_sql);
      return inspect(tokens) == StatementKind::inspection ? StatementKind::query
                                                          : StatementKind::not_understood;
    case "set"_sql:
    case "reset"_sql:
    case "use"_sql:
    case "switch"_sql:
    case "comment"_sql:
    case "grant"_sql:
    case "revoke"_sql:
    case "deny"_sql:
    case "prepare"_sql:
    case "deallocate"_sql:
    case "start"_sql:
    case "begin"_sql:
    case "commit"_sql:
    case "rollback"_sql:
    case "kill"_sql:
    case "system"_sql:
    case "admin"_sql:
    case "check"_sql:
    case "exists"_sql:
    case "backup"_sql:
      return StatementKind::other;
    default:
      break;
  }
  if (!read_changes(verb.word, tokens,
                    {finder_, {now_, {}}, statement_.scans, statement_.changes})) {
    return StatementKind::not_understood;
  }
  return !statement_.changes.empty() ? StatementKind::change
         : statement_.scans.empty()  ? StatementKind::other
                                     : StatementKind::query;
}

StatementKind SqlParser::read_explain(SqlCursor tokens) {
  const bool runs = tokens.accept("analyze"_sql);
  tokens.take_until("select"_sql, "with"_sql, "insert"_sql, "create"_sql, "delete"_sql,
                    "update"_sql, "merge"_sql);
  const StatementKind kind = read(tokens);
  if (runs || kind == StatementKind::not_understood) {
    return runs ? kind : StatementKind::other;
  }
  for (const SqlChange& change : statement_.changes) {
    if (change.action != Action::create_table) {
      statement_.scans.push_back({change.table, ""});
    }
  }
  return StatementKind::inspection;
}

StatementKind SqlParser::read_show(SqlCursor tokens) {
  tokens.accept("full"_sql);
  const bool shows_statistics = tokens.accept("stats"_sql) && tokens.accept("for"_sql);
  if (shows_statistics && tokens.peek().is("("_sql)) {
    finder_.add_query(tokens, statement_.scans);
    return StatementKind::inspection;
  }
  const bool names_table = shows_statistics || tokens.accept("columns"_sql, "partitions"_sql) ||
                           (tokens.accept("create"_sql) && tokens.accept("table"_sql));
  tokens.accept("from"_sql, "in"_sql);
  return names_table ? inspect(tokens) : StatementKind::other;
}

// Takes the table that the tokens start with as the only scan.
StatementKind SqlParser::inspect(SqlCursor tokens) {
  const SqlName table = tokens.at_query() ? SqlName() : take_table_name(tokens);
  if (table.table.empty() || tokens.peek().is("("_sql)) {
    return StatementKind::other;
  }
  statement_.scans.push_back({table, ""});
  return StatementKind::inspection;
}

}  // namespace lakesim
