#include "workloads/logs/formats/hive_audit_call.h"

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
  constexpr std::string_view kStops = " \t[:";
  std::string_view database = text_before(text_after(arguments, "db="), kStops);
  database.remove_prefix(database.find('#') + 1);  // `@hive#default`
  std::string_view names;
  for (const std::string_view mark : {" tbl=", " tbls=", " table="}) {
    names = names.empty() ? text_before(text_after(arguments, mark), kStops) : names;
  }
  if (names.empty() && method == "alter_table") {
    names = text_before(without_blanks(text_after(arguments, ":")), kStops);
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
  call.client.append(text_before(text_after(prefix, " ["), "]"))
      .append(line.substr(user, command - user));
  const std::string_view arguments = text.substr(call.method.size());
  call.tables = tables_in_call(call.method, arguments);
  call.partition = partition_in_call(arguments);
  return call;
}

}  // namespace lakesim
