// lakesim race: one overwrite of one file, computed.
#include "analysis/race/race.h"

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "io/yaml.h"
#include "report/race/race_report.h"

namespace lakesim {
namespace {

ReaderSettings raced_reader(const Arguments& arguments) {
  ReaderSettings reader;
  reader.parallelism = 1;
  const std::string typed = arguments.get<std::string>("reader").value_or("spark");
  if (typed.find(':') == std::string::npos) {
    reader.apply(arguments.get<ReaderPreset>("reader").value_or(ReaderPreset::spark));
  } else {
    reader = read_setting(parse_yaml(typed, "--reader", false), reader);
  }
  require_untimed(reader);
  reader.parallelism =
      arguments.get<std::int64_t>("parallelism", Limits::between(1, kMostTaskSlots))
          .value_or(reader.parallelism);
  reader.max_split_size =
      arguments.get<Bytes>("max-split-size", Limits::positive()).value_or(reader.max_split_size);
  if (reader.fixed_split_size > Bytes{} && arguments.has("max-split-size")) {
    reader.fixed_split_size = reader.max_split_size;
  }
  reader.open_cost = arguments.get<Bytes>("open-cost").value_or(reader.open_cost);
  reader.task_slots = 1;
  return reader;
}

Race race_of(const Arguments& arguments) {
  const Limits row_counts = Limits::between(0, static_cast<double>(kLargest.count));
  Race race{.reader = raced_reader(arguments)};
  race.layout.format = arguments.require<FileFormat>("file-format");
  race.layout.header_size = arguments.get<Bytes>("header-size").value_or(Bytes{});
  race.layout.block_size =
      arguments.get<Bytes>("block-size", Limits::positive()).value_or(race.layout.block_size);
  const Bytes row_size =
      arguments.get<Bytes>("row-size", Limits::positive()).value_or(TableShape{}.row_size);
  race.listed = raced_version(race.layout, arguments.require<Bytes>("listed"), row_size,
                              arguments.get<std::int64_t>("rows", row_counts), Race::kOldId);
  if (arguments.require<std::string>("current") != "deleted") {
    race.current =
        raced_version(race.layout, arguments.require<Bytes>("current"),
                      arguments.get<Bytes>("new-row-size", Limits::positive()).value_or(row_size),
                      arguments.get<std::int64_t>("new-rows", row_counts), Race::kNewId);
  }
  race.before_task = arguments.get<std::int64_t>("before-task", {.least = 0}).value_or(0);
  return race;
}

Status run_race(const Arguments& arguments, const Registries& /*registries*/) {
  Console& console = *arguments.console;
  const Race race = race_of(arguments);
  if (console.wants_json()) {
    console.add(race_json(race));
  } else {
    console.print("{}", race_text(race));
  }
  return Status::success;
}

}  // namespace

Command race_command() {
  return {
      .name = "race",
      .summary = "Compute what a reader returns from a file overwritten after it was listed",
      .flags = {{"file-format", "FORMAT", "csv, json, csv_gzip, csv_multiline, parquet or orc"},
                {"listed", "SIZE", "the file's length when it was listed"},
                {"current", "SIZE", "its length after the overwrite, or `deleted`"},
                {"row-size", "SIZE", "bytes a row as stored, so after compression (default 100B)"},
                {"new-row-size", "SIZE", "the same after the overwrite, if it differs"},
                {"rows", "N",
                 "gzip, Parquet and ORC: the listed file's rows, in place of --row-size"},
                {"new-rows", "N", "the same after the overwrite"},
                {"header-size", "SIZE", "bytes before the first row (default 0B)"},
                {"block-size", "SIZE", "of a row group or stripe (default 128MiB)"},
                {"max-split-size", "SIZE",
                 "the largest split (default 128MiB, or 32MiB for Trino)"},
                {"open-cost", "SIZE", "spark.sql.files.openCostInBytes (default 4MiB)"},
                {"parallelism", "N", "the cores that planning counts on (default 1)"},
                {"reader", "READER",
                 "spark (default), trino, trino_native, listed_length, etag_checked, or {options}"},
                {"before-task", "K",
                 "tasks from K on, counted from 0, see the new version (default 0)"}},
      .examples = {"lakesim race --file-format csv --listed 4100027B --current 5800042B "
                   "--row-size 103B --header-size 9B",
                   "lakesim race --file-format parquet --listed 40MB --current 60MB "
                   "--block-size 8MB --parallelism 4 --before-task 2"},
      .run = run_race};
}

}  // namespace lakesim
