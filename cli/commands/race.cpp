// lakesim race: one overwrite of one file, computed.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "io/json_output.h"
#include "io/yaml.h"
#include "sim/reading/read_file.h"
#include "sim/reading/split_stream.h"

namespace lakesim {
namespace {

constexpr std::int64_t kMostSplitsShown = 16;

struct Race {
  FileLayout layout;
  ReaderSettings reader;
  FileVersion listed;
  std::optional<FileVersion> current;
  std::int64_t before_task = 0;

  // One task at a time, so that the overwrite can fall between any two.
  ScanPlan plan() const {
    return {reader, layout.format, {1, static_cast<double>(listed.size.count), listed.size}, {1e9}};
  }
  Splits splits() const { return {layout.format, listed.size, plan().split_size()}; }
  bool is_pinned() const { return reader.pins_listed(ChangeDetection::version_id); }
};

// Keeps the size to the byte, as the listing does.
FileVersion raced_version(const FileLayout& layout, std::string_view flag, Bytes size,
                          Bytes row_size, std::optional<std::int64_t> rows, std::uint64_t id) {
  const std::int64_t body = size.count - layout.header_size.count;
  if (body < 0 && size > Bytes{}) {
    throw InputError(fmt::format("--{} is smaller than --header-size", flag));
  }
  FileVersion version = version_of_size(layout, size, row_size, id);
  version.size = size;
  if (rows && is_plain_text(layout.format)) {
    throw InputError("plain text takes --row-size and --new-row-size, not a number of rows");
  }
  if (rows.value_or(0) > 0 && body <= 0) {
    throw InputError(fmt::format("--{} leaves no room for rows", flag));
  }
  version.rows = rows.value_or(version.rows);
  return version;
}

ReaderSettings raced_reader(const Arguments& arguments) {
  ReaderSettings reader;
  reader.parallelism = 1;
  const std::string typed = arguments.get<std::string>("reader").value_or("spark");
  if (typed.find(':') == std::string::npos) {
    reader.apply(arguments.get<ReaderPreset>("reader").value_or(ReaderPreset::spark));
  } else {
    reader = read_setting(parse_yaml(typed, "--reader", false), reader);
  }
  if (reader.asks_for_each_file() || reader.wait_for_marker || reader.task_slots ||
      reader.actions > 1 || reader.get_interruptions > Rate{}) {
    throw InputError(
        "--reader: remedies, actions, task slots and interruptions depend on timing; "
        "use them in a scenario");
  }
  reader.parallelism =
      arguments.get<std::int64_t>("parallelism", Limits::between(1, kMostTaskSlots))
          .value_or(reader.parallelism);
  reader.max_split_size =
      arguments.get<Bytes>("max-split-size", Limits::positive()).value_or(reader.max_split_size);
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
  race.listed = raced_version(race.layout, "listed", arguments.require<Bytes>("listed"), row_size,
                              arguments.get<std::int64_t>("rows", row_counts), 1);
  if (arguments.require<std::string>("current") != "deleted") {
    race.current =
        raced_version(race.layout, "current", arguments.require<Bytes>("current"),
                      arguments.get<Bytes>("new-row-size", Limits::positive()).value_or(row_size),
                      arguments.get<std::int64_t>("new-rows", row_counts), 2);
  }
  race.before_task = arguments.get<std::int64_t>("before-task", {.least = 0}).value_or(0);
  return race;
}

FileRead read_race(const Race& race, RowTally& tally) {
  const ScanPlan plan = race.plan();
  const Splits splits = race.splits();
  Time overwritten = race.before_task == 0 ? Time{} : kNever;
  if (race.before_task > 0 && race.before_task < splits.count()) {
    overwritten = plan.time_to(static_cast<double>(splits[race.before_task].begin.count));
  }
  const std::vector<ObjectState> history{{Time(-1), race.listed}, {overwritten, race.current}};
  return read_file(race.reader, race.layout, plan, {race.listed, history, Time(-1)}, tally);
}

std::string race_headline(const Race& race, const FileRead& read, const RowTally& tally) {
  if (read.outcome == Outcome::failed) {
    return "the job ends with an error.";
  }
  const std::string returned =
      fmt::format("the reader returns {} of {}", with_commas(read.rows_returned),
                  counted(read.rows_expected, "row"));
  if (read.outcome == Outcome::correct) {
    return fmt::format("{}, the whole {} version.", returned,
                       read.opened.value_or(race.listed).id == race.listed.id ? "old" : "new");
  }
  return fmt::format("{}, with no error.\n{} old, {} new, {} torn; {} lost, {} duplicated.",
                     returned, with_commas(tally.whole_from(1)), with_commas(tally.whole_from(2)),
                     with_commas(read.rows_torn), with_commas(read.rows_lost),
                     with_commas(read.rows_duplicated));
}

std::string_view split_rule(const Race& race) {
  const FileFormat format = race.layout.format;
  if (race.is_pinned()) {
    return "Every request names the listed version, so the change is not seen.";
  }
  if (!race.current) {
    return "A task that opens a deleted file fails, unless ignore_missing_files hides that.";
  }
  if (race.reader.pins_listed(ChangeDetection::etag)) {
    return "Every request carries the listed ETag, and the new version's differs.";
  }
  if (race.listed.size == Bytes{}) {
    return "A file listed as empty gets no task, whatever replaces it.";
  }
  if (race.reader.read_limit == ReadLimit::listed_length) {
    return is_columnar(format) ? "The footer is looked for at the listed length."
                               : "Nothing past the listed length is fetched, even to end a row.";
  }
  switch (format) {
    case FileFormat::csv_gzip:
      return "Gzip is one split. If the file is longer than listed, reading ends one line after\n"
             "the last whole 64 KiB buffer within the listed length.";
    case FileFormat::csv_multiline:
      return "Multi-line CSV is one split, read to the end of the file whatever was listed.";
    case FileFormat::parquet:
      return "Splits come from the listed length. Each task reads the footer of the version that\n"
             "it opens, and keeps the row groups whose middle byte lies in its split.";
    case FileFormat::orc:
      return "Splits come from the listed length. Each task reads the footer of the version that\n"
             "it opens, and keeps the stripes whose first byte lies in its split.";
    case FileFormat::csv:
    case FileFormat::json:
      break;
  }
  return "Splits come from the listed length. Each task returns the lines that begin in its\n"
         "split or exactly at its end, in the version that it opens, and finishes the last one.";
}

void print_race_task(const Race& race, std::int64_t task) {
  const Split split = race.splits()[task];
  const bool is_new = task >= race.before_task && !race.is_pinned();
  const std::optional<FileVersion> opened = is_new ? race.current : race.listed;
  SplitStream stream(race.reader, race.layout, race.listed, split, opened);
  stream.read_to_end();

  std::string gives = counted(stream.rows().whole(), "row");
  if (stream.fails()) {
    gives = "an error";
  } else if (stream.rows().whole() > 0) {
    const std::int64_t first = RowGeometry(race.layout, *opened).rows_of(split).first;
    gives += fmt::format(" ({} to {})", with_commas(first + 1),
                         with_commas(first + stream.rows().whole()));
  }
  fmt::print("{:>6}  {:>15}  {:>15}  {:<7}  {}{}\n", task, with_commas(split.begin.count),
             with_commas(split.end.count), opened ? (is_new ? "new" : "old") : "nothing", gives,
             stream.rows().torn() > 0 ? " and a torn one" : "");
}

// Of many tasks: those at either end, and those beside the overwrite.
void print_race_tasks(const Race& race) {
  const std::int64_t count = race.splits().count();
  const std::int64_t near = count <= kMostSplitsShown ? count : 2;
  fmt::print("\n{:>6}  {:>15}  {:>15}  {:<7}  {}\n", "task", "from byte", "to byte", "opens",
             "returns");
  std::int64_t next = 0;
  for (const std::int64_t centre : {std::int64_t{0}, std::min(race.before_task, count), count}) {
    if (centre - near > next) {
      fmt::print("{:>6}  {}\n", "...", counted(centre - near - next, "more task"));
      next = centre - near;
    }
    for (; next < std::min(count, centre + near); ++next) {
      print_race_task(race, next);
    }
  }
}

Status run_race(const Arguments& arguments, const Registries& /*registries*/) {
  const Race race = race_of(arguments);
  RowTally tally;
  const FileRead read = read_race(race, tally);
  if (arguments.has("json")) {
    const bool failed = read.outcome == Outcome::failed;
    fmt::print("{}", json_text({{"outcome", name_of(read.outcome)},
                                {"cause", name_of(read.cause)},
                                {"rows_returned", read.rows_returned},
                                {"rows_old", failed ? 0 : tally.whole_from(1)},
                                {"rows_new", failed ? 0 : tally.whole_from(2)},
                                {"rows_expected", read.rows_expected},
                                {"rows_lost", read.rows_lost},
                                {"rows_duplicated", read.rows_duplicated},
                                {"rows_torn", read.rows_torn},
                                {"splits", race.splits().count()}}));
    return Status::success;
  }
  const auto described = [](const FileVersion& version) {
    return counted(version.size.count, "byte") + ", " + counted(version.rows, "row");
  };
  fmt::print("{}: {}\n\nold (listed)   {}\nnew (current)  {}\n", name_of(read.outcome),
             race_headline(race, read, tally), described(race.listed),
             race.current ? described(*race.current) : "deleted");
  if (race.splits().count() > 0) {
    print_race_tasks(race);
  }
  fmt::print("\n{}\n", split_rule(race));
  return Status::success;
}

}  // namespace

Command race_command() {
  return {
      .name = "race",
      .summary = "Compute what a reader returns from a file overwritten after it was listed",
      .flags =
          {{"file-format", "FORMAT", "csv, json, csv_gzip, csv_multiline, parquet or orc"},
           {"listed", "SIZE", "the file's length when it was listed"},
           {"current", "SIZE", "its length after the overwrite, or `deleted`"},
           {"row-size", "SIZE", "bytes a row as stored, so after compression (default 100B)"},
           {"new-row-size", "SIZE", "the same after the overwrite, if it differs"},
           {"rows", "N", "gzip, Parquet and ORC: the listed file's rows, in place of --row-size"},
           {"new-rows", "N", "the same after the overwrite"},
           {"header-size", "SIZE", "bytes before the first row (default 0B)"},
           {"block-size", "SIZE", "of a row group or stripe (default 128MiB)"},
           {"max-split-size", "SIZE", "spark.sql.files.maxPartitionBytes (default 128MiB)"},
           {"open-cost", "SIZE", "spark.sql.files.openCostInBytes (default 4MiB)"},
           {"parallelism", "N", "the cores that planning counts on (default 1)"},
           {"reader", "READER",
            "spark (default), listed_length, etag_checked, or a scenario's reader keys in braces"},
           {"before-task", "K", "tasks from K on, counted from 0, see the new version (default 0)"},
           {"json", "", "print the result as JSON"}},
      .examples = {"lakesim race --file-format csv --listed 4100027B --current 5800042B "
                   "--row-size 103B --header-size 9B",
                   "lakesim race --file-format parquet --listed 40MB --current 60MB "
                   "--block-size 8MB --parallelism 4 --before-task 2"},
      .run = run_race};
}

}  // namespace lakesim
