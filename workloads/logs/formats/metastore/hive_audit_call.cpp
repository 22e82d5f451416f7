#include "workloads/logs/formats/metastore/hive_audit_call.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "io/cells.h"

namespace lakesim {
namespace {

std::string_view text_before(std::string_view text, std::string_view stops) {
  return text.substr(0, text.find_first_of(stops));
}

// Empty if `mark` is not there.
std::string_view text_after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? "" : text.substr(at + mark.size());
}

// The time comes before the level. `grep` may have put a file's name before it.
std::string time_in_prefix(std::string_view prefix) {
  prefix = prefix.substr(0, std::min(prefix.find("INFO"), prefix.find(" [")));
  constexpr std::string_view kShape = "00-00-00 00:00";
  const auto fits = [](char letter, char shape) {
    return shape == '0'   ? absl::ascii_isdigit(letter)
           : shape == '-' ? letter == '-' || letter == '/'
                          : letter == shape || (shape == ' ' && letter == 'T');
  };
  const auto found = std::ranges::search(prefix, kShape, fits);
  if (found.empty()) {
    return std::string(without_blanks(prefix));
  }
  const std::size_t at = found.begin() - prefix.begin();
  const bool has_century = at >= 2 && absl::ascii_isdigit(prefix[at - 1]);
  std::string time(has_century ? prefix.substr(at - 2, 2) : "20");  // Spark's is yy/MM/dd.
  time += without_blanks(text_before(prefix.substr(at), "]|"));
  time[4] = time[7] = '-';
  return time;
}

// Hive 3 and 4 put the catalog first: `hive.D.T`.
std::string without_catalog(std::string_view name) {
  return std::string(std::ranges::count(name, '.') > 1 ? text_after(name, ".") : name);
}

std::vector<std::string> tables_in_call(std::string_view method, std::string_view arguments) {
  std::string_view database;
  std::string_view names;
  if (method.starts_with("create_table")) {
    database = text_before(text_after(arguments, "dbName:"), ",)");
    names = text_before(text_after(arguments, "tableName:"), ",)");
    arguments = {};
  }
  // The table comes before any partition or filter, whose text may look like a table's: `db=crm`.
  while (names.empty() && !arguments.empty()) {
    arguments.remove_prefix(std::min(arguments.find_first_not_of(" \t:"), arguments.size()));
    const std::string_view word = text_before(arguments, " \t[:");
    arguments.remove_prefix(std::min(word.size() + 1, arguments.size()));
    if (word.starts_with("db=")) {
      database = word.substr(3);
      database.remove_prefix(database.find('#') + 1);  // `@hive#default`
    } else if (word.starts_with("tbl=") || word.starts_with("tbls=") ||
               word.starts_with("table=")) {
      names = text_after(word, "=");
    } else if (method == "alter_table" && word.find('=') == std::string_view::npos) {
      names = word;
    }
  }
  std::vector<std::string> tables =
      absl::StrSplit(absl::string_view(names.data(), names.size()), ',', absl::SkipEmpty());
  for (std::string& table : tables) {
    table = database.empty() ? without_catalog(table) : std::string(database) + "." + table;
    absl::AsciiStrToLower(&table);
  }
  return tables;
}

// An empty value is a wildcard, and Hive 4 leaves out the middle of a long list.
std::string partition_in_call(std::string_view arguments) {
  if (const std::string_view name = text_after(arguments, " part="); !name.empty()) {
    return std::string(without_blanks(name));
  }
  if (const std::string_view name = text_after(arguments, " partition="); !name.empty()) {
    return std::string(without_blanks(name.substr(0, name.find(" column="))));
  }
  const std::size_t open = arguments.find('[');
  const std::size_t close = arguments.rfind(']');
  if (close == std::string_view::npos || open > close ||
      arguments.find(" .... ") != std::string_view::npos) {
    return "";
  }
  std::vector<std::string> values =
      absl::StrSplit(absl::string_view(arguments.data() + open + 1, close - open - 1), ',');
  for (std::string& value : values) {
    absl::StripAsciiWhitespace(&value);
  }
  return std::ranges::any_of(values, &std::string::empty) ? "" : absl::StrJoin(values, "/");
}

}  // namespace

bool HiveAuditCall::is_any_of(std::initializer_list<std::string_view> method_starts) const {
  return std::ranges::any_of(method_starts, [&](auto start) { return method.starts_with(start); });
}

bool HiveAuditCall::fetches_one_partition() const {
  return method == "get_partition" || is_any_of({"get_partition_with", "get_partition_by"});
}

std::optional<HiveAuditCall> read_audit_call(std::string_view line) {
  const std::size_t user = line.find("ugi=");
  const std::size_t command = line.find("cmd=", user);
  if (command == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string_view prefix = line.substr(0, user);
  std::string_view text = line.substr(command + 4);
  if (text.starts_with("source:")) {
    text = text_after(text, " ");
  }
  HiveAuditCall call{.time = time_in_prefix(prefix), .method = text_before(text, " \t:")};
  call.client = line.substr(user, command - user);
  call.arguments = text.substr(call.method.size());
  call.tables = tables_in_call(call.method, call.arguments);
  if (call.method.find("partition") != std::string_view::npos) {
    call.partition = partition_in_call(call.arguments);
  }
  return call;
}

}  // namespace lakesim
