#include "report/race/race_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "base/text.h"

namespace lakesim {
namespace {

constexpr std::int64_t kMostSplitsShown = 16;

std::string race_headline(const Race& race, const RaceResult& result) {
  const FileRead& read = result.read;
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
                     returned, with_commas(result.rows_old), with_commas(result.rows_new),
                     with_commas(read.rows_torn), with_commas(read.rows_lost),
                     with_commas(read.rows_duplicated));
}

std::string_view split_rule(const Race& race) {
  const FileFormat format = race.layout.format;
  if (race.reads_listed_version()) {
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
  if (race.reader.footer_window(format, race.listed.size)) {
    return "The end of the file is fetched by its listed length. A longer file fails. A shorter "
           "one\n"
           "is read if its footer lies in the bytes fetched; if not, Parquet fails and ORC is "
           "empty.";
  }
  switch (format) {
    case FileFormat::csv_gzip:
      if (race.reader.read_gzip_whole) {
        return "Gzip is one split, read to the end of the file whatever was listed.";
      }
      return "Gzip is one split. If the file is longer than listed, reading ends one line after\n"
             "the last whole 64 KiB buffer within the listed length.";
    case FileFormat::csv_multiline:
      return "Multi-line CSV is one split, read to the end of the file whatever was listed.";
    case FileFormat::parquet:
      if (race.reader.row_group_by == RowGroupBy::first_byte) {
        return "Splits come from the listed length. Each task reads the footer of the version "
               "that\n"
               "it opens, and keeps the row groups whose first byte lies in its split.";
      }
      return "Splits come from the listed length. Each task reads the footer of the version that\n"
             "it opens, and keeps the row groups whose middle byte lies in its split.";
    case FileFormat::orc:
      return "Splits come from the listed length. Each task reads the footer of the version that\n"
             "it opens, and keeps the stripes whose first byte lies in its split.";
    case FileFormat::csv:
    case FileFormat::json:
      break;
  }
  if (race.reader.fail_past_end && race.current->size < race.listed.size) {
    return "Splits come from the listed length. A task fails if its split starts past the end of\n"
           "the version that it opens.";
  }
  return "Splits come from the listed length. Each task returns the lines that begin in its\n"
         "split or exactly at its end, in the version that it opens, and finishes the last one.";
}

std::string race_task_line(const Race& race, std::int64_t index) {
  const RaceTask task = race.task(index);
  std::string returns = counted(task.whole_rows.count(), "row");
  if (task.fails) {
    returns = "an error";
  } else if (task.whole_rows.count() > 0) {
    returns += fmt::format(" ({} to {})", with_commas(task.whole_rows.first + 1),
                           with_commas(task.whole_rows.end));
  }
  const std::string_view version = task.opens_new ? "new" : "old";
  return fmt::format("{:>6}  {:>15}  {:>15}  {:<7}  {}{}\n", index,
                     with_commas(task.split.begin.count), with_commas(task.split.end.count),
                     task.finds_file ? version : "nothing", returns,
                     task.returns_torn_row ? " and a torn one" : "");
}

// If there are many tasks, it shows only those at either end and those next to the overwrite.
std::string race_task_table(const Race& race) {
  const std::int64_t count = race.splits().count();
  const std::int64_t near = count <= kMostSplitsShown ? count : 2;
  std::string table = fmt::format("\n{:>6}  {:>15}  {:>15}  {:<7}  {}\n", "task", "from byte",
                                  "to byte", "opens", "returns");
  std::int64_t next = 0;
  for (const std::int64_t centre : {std::int64_t{0}, std::min(race.before_task, count), count}) {
    if (centre - near > next) {
      table += fmt::format("{:>6}  {}\n", "...", counted(centre - near - next, "more task"));
      next = centre - near;
    }
    for (; next < std::min(count, centre + near); ++next) {
      table += race_task_line(race, next);
    }
  }
  return table;
}

}  // namespace

std::string race_text(const Race& race) {
  const RaceResult result = race.result();
  const auto described = [](const FileVersion& version) {
    return counted(version.size.count, "byte") + ", " + counted(version.rows, "row");
  };
  return fmt::format("{}: {}\n\nold (listed)   {}\nnew (current)  {}\n{}\n{}\n",
                     name_of(result.read.outcome), race_headline(race, result),
                     described(race.listed), race.current ? described(*race.current) : "deleted",
                     race.splits().count() > 0 ? race_task_table(race) : "", split_rule(race));
}

Json race_json(const Race& race) {
  const auto [read, rows_old, rows_new] = race.result();
  return Json::object({{"outcome", name_of(read.outcome)},
                       {"cause", name_of(read.cause)},
                       {"rows_returned", read.rows_returned},
                       {"rows_old", rows_old},
                       {"rows_new", rows_new},
                       {"rows_expected", read.rows_expected},
                       {"rows_lost", read.rows_lost},
                       {"rows_duplicated", read.rows_duplicated},
                       {"rows_torn", read.rows_torn},
                       {"splits", race.splits().count()}});
}

}  // namespace lakesim
