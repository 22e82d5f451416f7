#include "workloads/logs/formats/engines/frontend_audit_lines.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "io/cells.h"
#include "workloads/logs/sql/sql_tokens.h"

namespace lakesim {
namespace {

struct AuditLineParts {
  std::string_view time;
  std::string_view fields;  // From the first bar or brace.
};

// Nothing unless the line starts a record: `2024-03-25 14:00:05,412 [query] |...`.
std::optional<AuditLineParts> audit_line_parts(std::string_view line) {
  constexpr auto kNowhere = std::string_view::npos;
  constexpr std::size_t kLongestPrefix = 80;
  const std::string_view prefix = line.substr(0, kLongestPrefix);
  const std::size_t tag = prefix.find(" [");
  const std::size_t tag_end = prefix.find("] ", tag);
  const std::size_t time = std::ranges::find_if(prefix, absl::ascii_isdigit) - prefix.begin();
  if (tag_end == kNowhere || time + 10 > tag || prefix[time + 4] != '-') {
    return std::nullopt;
  }
  const std::string_view fields = line.substr(tag_end + 2);
  if (!fields.starts_with('|') && !fields.starts_with('{')) {
    return std::nullopt;
  }
  return AuditLineParts{line.substr(time, tag - time), fields};
}

void set_audit_field(AuditedStatement& statement, std::string_view name, std::string_view value) {
  switch (sql_word(name)) {
    case "timestamp"_sql:
      statement.started = is_null_cell(value) ? "" : value;
      break;
    case "time"_sql:
    case "time(ms)"_sql:
      statement.milliseconds = value;
      break;
    case "queryid"_sql:
      statement.id = value;
      break;
    case "catalog"_sql:
    case "ctl"_sql:
      statement.catalog = value;
      break;
    case "db"_sql:
      statement.database = value;
      break;
    case "state"_sql:
      statement.state = value;
      break;
    case "errorcode"_sql:
      statement.error_code = value;
      break;
    case "errormessage"_sql:
      statement.error_message = value;
      break;
    case "isinternal"_sql:
      statement.is_internal = value;
      break;
    case "hitsqlcache"_sql:
      statement.hit_result_cache = value;
      break;
    case "queriedrelations"_sql:
    case "queriedtablesandviews"_sql:
      statement.tables = value;
      break;
    case "stmt"_sql:
      statement.sql = value;
      break;
    default:
      break;
  }
}

// A bar in the statement is not escaped, so it reaches to the field that is known to follow it:
// StarRocks's digest, or Doris's processor time. In newer releases of Doris it comes last.
std::size_t length_of_statement_field(std::string_view rest) {
  const std::size_t digest = rest.rfind("|Digest=");
  return digest != std::string_view::npos ? digest : rest.rfind("|CpuTimeMS=");
}

}  // namespace

std::string_view FrontendAuditLines::first_statement(Input& input) {
  for (std::string_view rest = input.peek(std::size_t{1} << 20); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    if (audit_line_parts(line) && (line.find("|Stmt=") != std::string_view::npos ||
                                   line.find("\"Stmt\":") != std::string_view::npos)) {
      return line;
    }
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return {};
}

bool FrontendAuditLines::next() {
  next_line_ = next_line_ ? next_line_ : input_.next_line();
  if (!next_line_) {
    return false;
  }
  record_ = *next_line_;
  location_.line = input_.location().line;
  while ((next_line_ = input_.next_line()) && !audit_line_parts(*next_line_)) {
    if (record_.size() > kLongestRecord) {
      throw InputError(location_, "starts a record that does not end; is this an audit log?");
    }
    record_.append("\n").append(*next_line_);
  }
  return true;
}

std::optional<AuditedStatement> FrontendAuditLines::statement() {
  const auto parts = audit_line_parts(record_);
  if (!parts) {
    return std::nullopt;
  }
  AuditedStatement statement{.logged_at = parts->time};
  std::string_view rest = without_blanks(parts->fields);
  if (rest.starts_with('{')) {
    for (const JsonPart& member : json_.parse(rest.substr(0, rest.find('\n')))) {
      set_audit_field(statement, member.name, member.text);
    }
    return statement;
  }
  while (!rest.empty()) {
    rest.remove_prefix(1);
    const std::string_view field = rest.substr(
        0, rest.starts_with("Stmt=") ? length_of_statement_field(rest) : rest.find('|'));
    if (const std::size_t equals = field.find('='); equals != std::string_view::npos) {
      set_audit_field(statement, field.substr(0, equals), field.substr(equals + 1));
    }
    rest.remove_prefix(field.size());
  }
  return statement;
}

}  // namespace lakesim
