#include "cli/log_flags.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "io/file_list.h"
#include "workloads/open_log.h"

namespace lakesim {
namespace {

Setting flag_value(const std::string& flag, const std::string& text) {
  Setting value = Setting::of(text);
  value.location.file = "--" + flag;
  return value;
}

Setting flag_list(const std::string& flag, const std::string& text) {
  Setting list = Setting::list();
  for (const auto item : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    list.children.push_back(flag_value(flag, std::string(without_blanks(std::string(item)))));
  }
  return list;
}

// Whether the log is seen to lack the columns. A pipe can be read only once, so it is not tried.
bool lacks_columns(Setting log, const Setting& columns) {
  log.put("columns", columns);
  const auto settings = read_setting<LogFile>(log);
  if (std::error_code ignored; !std::filesystem::is_regular_file(settings.file, ignored) &&
                               !is_folder_or_glob(settings.file)) {
    return false;
  }
  OpenLog opened(settings);
  return !has_event_columns(opened);
}

// The flag is for the logs that have those columns, so that a write log can go beside them.
void map_columns(std::vector<Setting>& logs, const std::string& mapping) {
  Setting columns{.location = {"--columns"}};
  for (const auto pair : absl::StrSplit(mapping, ',')) {
    const std::vector<std::string> sides = absl::StrSplit(pair, absl::MaxSplits('=', 1));
    if (sides.size() != 2) {
      throw InputError(columns.location, quote(sides[0]) + " is not COLUMN=NAME, as in time=ts");
    }
    columns.put(without_blanks(sides[0]), flag_value("columns", sides[1]));
  }
  std::vector<bool> lacking;
  for (const Setting& log : logs) {
    lacking.push_back(logs.size() > 1 && lacks_columns(log, columns));
  }
  const bool all_lack = std::ranges::count(lacking, false) == 0;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    if (all_lack || !lacking[i]) {
      logs[i].put("columns", columns);
    }
  }
}

void assume_writes(Setting& scenario, const std::string& assumption) {
  const std::string flag = "assume-writes";
  const auto equals = assumption.find('=');
  if (equals == std::string::npos) {
    throw InputError(SourceLocation{"--" + flag},
                     quote(assumption) + " is not ACTION=RATE, as in overwrite_in_place=1/d");
  }
  const std::string action = assumption.substr(0, equals);
  Setting stream{.location = {"--" + flag}};
  stream.put("tables", flag_value(flag, "other"));
  stream.put("action", flag_value(flag, action));
  stream.put_path("schedule.poisson", flag_value(flag, assumption.substr(equals + 1)));
  scenario.put_path("writes.assumed_" + action, stream);
}

// Without its endings: `log_26.7.csv.gz` is `log_26.7`. A glob is named after its folder.
std::string name_of_log(const std::string& file) {
  std::filesystem::path name = file;
  if (is_folder_or_glob(name)) {
    name = std::filesystem::absolute(name).lexically_normal();
    for (std::error_code ignored;
         name.has_relative_path() &&
         (!name.has_filename() || !std::filesystem::is_directory(name, ignored));) {
      name = name.parent_path();
    }
    return name.has_filename() ? name.filename().string() : "logs";
  }
  name = name.filename();
  while (name.extension().string().find_first_not_of(".0123456789") == 1) {
    name = name.stem();
  }
  return file == "-" ? "stdin" : name.string();
}

}  // namespace

std::vector<Flag> with_log_flags(std::vector<Flag> own) {
  own.insert(own.end(),
             {{"log-format", "FORMAT", "the logs' format (default: from each name and header)"},
              {"columns", "A=B,..", "what a file calls the event log's columns: time=ts,table=tbl"},
              {"table", "NAME", "the table of a log that names none"},
              {"time-zone", "ZONE", "the zone of times that state none (default UTC)"},
              {"time-format", "LAYOUT",
               "the times' layout, such as '%d/%m/%Y %H:%M:%S'; or seconds, ms, us, ns or days"},
              {"skip-malformed", "", "count and skip the rows that cannot be read"},
              {"catalogs", "A,B", "read only these catalogs (default: those that are a data lake)"},
              {"map-catalogs", "A=B,..", "catalog A is another name for catalog B"},
              {"default-catalog", "NAME", "the catalog of the tables that name none"},
              {"catalog", "FILE",
               "a CSV of tables' partitions, files and sizes, or an S3 Inventory's manifest"},
              {"assume-writes", "ACTION=RATE",
               "each table is also written at random, as in overwrite_in_place=1/d", true}});
  return own;
}

bool uses_log_flags(const Arguments& arguments) {
  return std::ranges::any_of(with_log_flags({}),
                             [&](const Flag& flag) { return arguments.has(flag.name); });
}

ScenarioSource scenario_of_logs(const Arguments& arguments) {
  ScenarioSource source{name_of_log(arguments.operands.front())};
  Setting& logs = source.setting.put("replay", Setting::list());
  for (const std::string& file : arguments.operands) {
    Setting& log = logs.children.emplace_back();
    log.put("file", Setting::of(file));
    for (const auto& [flag, key] :
         {std::pair("log-format", "format"), std::pair("table", "table"),
          std::pair("time-zone", "time_zone"), std::pair("time-format", "time_format"),
          std::pair("default-catalog", "default_catalog")}) {
      if (const auto value = arguments.get<std::string>(flag)) {
        log.put(key, flag_value(flag, *value));
      }
    }
    for (const auto& [flag, key] :
         {std::pair("catalogs", "catalogs"), std::pair("map-catalogs", "map_catalogs")}) {
      if (const auto value = arguments.get<std::string>(flag)) {
        log.put(key, flag_list(flag, *value));
      }
    }
    if (arguments.has("skip-malformed")) {
      log.put("skip_malformed", Setting::of("true"));
    }
  }
  if (const auto columns = arguments.get<std::string>("columns")) {
    map_columns(logs.children, *columns);
  }
  if (const auto catalog = arguments.get<std::string>("catalog")) {
    source.setting.put("catalog", flag_value("catalog", *catalog));
  }
  for (const std::string& assumption : arguments.all("assume-writes")) {
    assume_writes(source.setting, assumption);
  }
  anchor_paths(source.setting, {});
  return source;
}

}  // namespace lakesim
