#include "cli/log_flags.h"

#include <filesystem>

#include "base/text.h"

namespace lakesim {
namespace {

Setting flag_value(const std::string& flag, const std::string& text) {
  Setting value = Setting::of(text);
  value.place.file = "--" + flag;
  return value;
}

void assume_writes(Setting& scenario, const std::string& assumption) {
  const std::string flag = "assume-writes";
  const auto equals = assumption.find('=');
  if (equals == std::string::npos) {
    throw InputError(Place{"--" + flag},
                     quote(assumption) + " is not ACTION=RATE, as in overwrite_in_place=1/d");
  }
  const std::string action = assumption.substr(0, equals);
  Setting stream{.place = {"--" + flag}};
  stream.put("tables", flag_value(flag, "other"));
  stream.put("action", flag_value(flag, action));
  stream.put_path("schedule.poisson", flag_value(flag, assumption.substr(equals + 1)));
  scenario.put_path("writes.assumed_" + action, stream);
}

}  // namespace

std::vector<Flag> with_log_flags(std::vector<Flag> own) {
  own.insert(own.end(),
             {{"log-format", "FORMAT", "the logs' format (default: from each name and header)"},
              {"catalog", "FILE", "a CSV file of tables' partitions, files, formats and sizes"},
              {"assume-writes", "ACTION=RATE",
               "each table is also written at random, as in overwrite_in_place=1/d", true}});
  return own;
}

ScenarioSource scenario_of_logs(const Arguments& arguments) {
  const std::string first = std::filesystem::path(arguments.operands.front()).filename().string();
  ScenarioSource source{first == "-" ? "stdin" : first.substr(0, first.find('.', 1))};
  Setting& logs = source.setting.put("replay", Setting::list());
  for (const std::string& file : arguments.operands) {
    Setting& log = logs.children.emplace_back();
    log.put("file", Setting::of(file));
    if (const auto format = arguments.get<std::string>("log-format")) {
      log.put("format", flag_value("log-format", *format));
    }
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
