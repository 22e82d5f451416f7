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
  const std::size_t tag = prefix.find('[', 1) - 1;  // The blank before it.
  const std::size_t tag_end = prefix.find("] ", tag);
  const std::size_t time = std::ranges::find_if(prefix, absl::ascii_isdigit) - prefix.begin();
  if (tag_end == kNowhere || prefix[tag] != ' ' || time + 10 > tag || prefix[time + 4] != '-') {
    return std::nullopt;
  }
  const std::string_view fields = line.substr(tag_end + 2);
  if (!fields.starts_with('|') && !fields.starts_with('{')) {
    return std::nullopt;
  }
  return AuditLineParts{line.substr(time, tag - time), fields};
}

// Releases differ in the case of some names. Most of a record's fields are of no use here, and the
// lengths of their names rule them out at once.
[[gnu::flatten]] void set_audit_field(AuditedStatement& statement, std::string_view name,
                                      std::string_view value) {
  const auto is = [name](std::string_view known) {
    return name.size() == known.size() && (name.back() | ' ') == (known.back() | ' ') &&
           (name == known || sql_word(name) == sql_word(known));
  };
  if (is("Timestamp")) {
    statement.started = value;
  } else if (is("Time") || is("Time(ms)")) {
    statement.milliseconds = value;
  } else if (is("QueryId")) {
    statement.id = value;
  } else if (is("Catalog") || is("Ctl")) {
    statement.catalog = value;
  } else if (is("Db")) {
    statement.database = value;
  } else if (is("State")) {
    statement.state = value;
  } else if (is("ErrorCode")) {
    statement.error_code = value;
  } else if (is("ErrorMessage")) {
    statement.error_message = value;
  } else if (is("IsInternal")) {
    statement.is_internal = value;
  } else if (is("HitSqlCache")) {
    statement.hit_result_cache = value;
  } else if (is("QueriedRelations") || is("queriedTablesAndViews")) {
    statement.tables = value;
  } else if (is("ResourceGroup") || is("WorkloadGroup")) {
    statement.group = value;
  } else if (is("User")) {
    statement.user = value;
  } else if (is("PlanTimesMs")) {
    statement.plan_times = value;
  } else if (is("Stmt")) {
    statement.sql = value;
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
  // A file that was cut from a longer one may start within a statement, but not a huge one.
  constexpr int kMostLinesBeforeRecord = 200;
  std::string_view rest = input.peek(1);
  for (int lines = 0; !audit_line_parts(first_line_of(rest)); ++lines) {
    if (lines == kMostLinesBeforeRecord || rest.empty()) {
      return {};
    }
    rest.remove_prefix(first_line_of(rest).size());
  }
  for (const std::size_t bytes : {std::size_t{1}, std::size_t{1} << 20}) {
    for (rest = input.peek(bytes); !rest.empty();) {
      const std::string_view line = first_line_of(rest);
      if (audit_line_parts(line) && (holds_text(line, "|Stmt=") || holds_text(line, "\"Stmt\":"))) {
        return without_line_ending(line);
      }
      rest.remove_prefix(line.size());
    }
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
    rest = {};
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
  statement.started = is_null_cell(statement.started) ? "" : statement.started;
  return statement;
}

}  // namespace lakesim
