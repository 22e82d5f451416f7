// spark_race.csv holds what Apache Spark 3.3.2, 4.0.1 and 4.1.2 returned when a local file was
// replaced at a chosen moment. docs/races.md gives the method.
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "io/csv.h"
#include "sim/reading/read_file.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

struct SparkCase {
  std::map<std::string, std::string> cells;

  const std::string& text(const std::string& column) const { return cells.at(column); }
  bool is(const std::string& column, std::string_view value) const { return text(column) == value; }
  std::int64_t number(const std::string& column) const {
    return text(column).empty() ? 0 : std::stoll(text(column));
  }
  template <class T>
  T word(const std::string& column) const {
    return read_setting<T>(Setting::of(text(column)));
  }
  FileLayout layout() const { return {word<FileFormat>("format"), {number("header_bytes")}}; }
  std::int64_t damaged_rows() const { return number("rows_torn") + number("rows_malformed"); }
};

std::vector<SparkCase> spark_cases() {
  Input input(source_path("tests/sim/reading/spark_race.csv"));
  CsvReader csv(input);
  REQUIRE(csv.next());
  const std::vector<std::string> columns(csv.fields().begin(), csv.fields().end());
  std::vector<SparkCase> cases;
  while (csv.next()) {
    SparkCase& measured = cases.emplace_back();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      measured.cells[columns[i]] = csv.fields()[i];
    }
  }
  return cases;
}

// Hadoop's local file system refuses to seek past the end. S3A does not.
bool ended_in_local_seek_error(const SparkCase& measured) {
  return measured.is("fs", "file") && measured.is("error_cause", "EOFException");
}

// A damaged row that a strict parser accepted, or a splice that happened to spell a true row.
bool depends_on_bytes_in_row(const SparkCase& measured) {
  if (!measured.is("mode", "PERMISSIVE")) {
    return measured.number("rows_torn") > 0;
  }
  return measured.is("scenario", "mid_stream") && measured.text("on_swap").starts_with("resume") &&
         measured.damaged_rows() == 0;
}

MeasuredFile measured_file(const SparkCase& measured, const std::string& age) {
  MeasuredFile file;
  const std::vector<std::string> blocks =
      absl::StrSplit(measured.text(age + "_blocks"), ';', absl::SkipEmpty());
  for (const std::string& block : blocks) {
    const std::vector<std::string> parts = absl::StrSplit(block, ':');
    file.blocks.push_back({{std::stoll(parts[0])}, {std::stoll(parts[1])}, std::stoll(parts[2])});
  }
  if (age == "new") {
    file.gzip_lines = measured.number("gzip_lines_before_cutoff");
    file.ends_mid_row = measured.number("new_tail_bytes") > 0;
  }
  return file;
}

FileVersion measured_version(const SparkCase& measured, const std::string& age,
                             const MeasuredFile* file) {
  return {.id = age == "old" ? 1U : 2U,
          .size = {measured.number(age + "_bytes")},
          .rows = measured.number(age + "_rows"),
          .row_size = {measured.number(age + "_row_bytes")},
          .measured = file};
}

ReaderSettings measured_reader(const SparkCase& measured) {
  ReaderSettings reader;
  reader.attempts = measured.number("max_attempts");
  reader.parser_mode = measured.word<ParserMode>("mode");
  reader.ignore_missing_files = measured.is("ignore_missing", "1");
  reader.ignore_corrupt_files = measured.is("ignore_corrupt", "1");
  reader.parallelism = measured.number("parallelism");
  reader.task_slots = 1;
  reader.max_split_size = {measured.number("max_partition_bytes")};
  reader.open_cost = {measured.number("open_cost_bytes")};
  reader.staging_copy = measured.is("action", "cached_before");
  if (measured.is("when", "mid_stream")) {
    reader.get_interruptions = {1e18};  // At the very moment of the overwrite.
    reader.change_detection = measured.is("on_swap", "keep")   ? ChangeDetection::version_id
                              : measured.is("on_swap", "fail") ? ChangeDetection::etag
                                                               : ChangeDetection::none;
    if (measured.is("on_swap", "resume")) {
      reader.read_limit = ReadLimit::end_of_file;
    }
  }
  return reader;
}

bool was_listed_again(const SparkCase& measured) {
  return measured.is("table", "partitioned_cold") || measured.is("action", "new_dataframe") ||
         measured.is("action", "view_refreshed") || measured.is("action", "query_after_refresh") ||
         measured.is("action", "query_after_ttl");
}

struct SparkReplay {
  FileRead read;
  RowTally rows;
  std::string tasks;
};

// One task at a time, at a byte a nanosecond, so that a time is an offset.
SparkReplay replay_spark_case(const SparkCase& measured, bool with_measured_files) {
  const MeasuredFile old_file = measured_file(measured, "old");
  const MeasuredFile new_file = measured_file(measured, "new");
  const FileVersion old =
      measured_version(measured, "old", with_measured_files ? &old_file : nullptr);
  const FileVersion next =
      measured_version(measured, "new", with_measured_files ? &new_file : nullptr);
  FileLayout layout = measured.layout();
  if (!new_file.blocks.empty()) {
    layout.block_size = new_file.blocks.size() > 1 ? new_file.blocks[0].length : next.size;
  }
  const ReaderSettings reader = measured_reader(measured);

  SparkReplay replay;
  const auto read_listed = [&](const FileVersion& listed, const std::optional<FileVersion>& after) {
    const ScanPlan plan(reader, layout.format,
                        {1, static_cast<double>(listed.size.count), listed.size}, {1e9});
    const Splits splits(layout.format, listed.size, plan.split_size());
    for (std::int64_t i = 0; i < splits.count(); ++i) {
      replay.tasks += fmt::format("{}{}+{}", i > 0 ? "|" : "", splits[i].begin.count,
                                  splits[i].end.count - splits[i].begin.count);
    }
    const Time changed(measured.is("when", "mid_stream")
                           ? std::max<std::int64_t>(1, measured.number("swap_offset"))
                           : measured.number("swap_task") * plan.split_size().count);
    const std::vector<ObjectState> history{{Time(-1), listed}, {changed, after}};
    RowTally rows;
    replay.read = read_file(reader, layout, plan, {listed, history, Time(-1)}, rows);
    replay.rows.add(rows);
  };

  const bool is_gone = measured.is("change", "deleted") || measured.is("change", "new_name");
  if (measured.is("change", "file_added")) {
    read_listed(old, old);
  }
  if (was_listed_again(measured)) {
    read_listed(next, next);
  } else if (!measured.is("change", "file_added")) {
    read_listed(old, is_gone ? std::nullopt : std::optional(next));
  }
  return replay;
}

TEST_CASE("The spark reader gives the rows, or the failure, of each measured case") {
  int covered = 0;
  int seek_errors = 0;
  int byte_dependent = 0;
  for (const SparkCase& measured : spark_cases()) {
    if (ended_in_local_seek_error(measured) || depends_on_bytes_in_row(measured)) {
      ++(ended_in_local_seek_error(measured) ? seek_errors : byte_dependent);
      continue;
    }
    ++covered;
    INFO(measured.text("id") << " on " << measured.text("spark"));
    const auto [read, rows, tasks] = replay_spark_case(measured, true);
    if (!measured.is("planned_tasks", "")) {
      CHECK(tasks == measured.text("planned_tasks"));
    }
    CHECK((read.outcome == Outcome::failed) == !measured.is("error_cause", ""));
    if (read.outcome == Outcome::failed) {
      continue;
    }
    CHECK(rows.whole_from(1) == measured.number("rows_old"));
    CHECK(rows.whole_from(2) == measured.number("rows_new"));
    CHECK(read.rows_torn == measured.damaged_rows());
    CHECK(read.rows_duplicated == measured.number("duplicate_ids"));
    if (!measured.is("change", "file_added")) {
      CHECK(read.rows_returned == measured.number("rows_returned"));
    }
    // Losses were counted against the new version, and not for catalog tables.
    if (read.opened && read.opened->id == 2 && measured.is("table", "")) {
      CHECK(read.rows_lost == measured.number("missing_ids"));
    }
    CHECK((read.outcome == Outcome::mixed) ==
          (measured.number("rows_old") > 0 && measured.number("rows_new") > 0 &&
           !measured.is("change", "file_added")));
  }
  CHECK(covered == 470);
  CHECK(seek_errors == 13);
  CHECK(byte_dependent == 6);
}

TEST_CASE("Sizes alone come close to the measured blocks and gzip buffers") {
  int compared = 0;
  double worst = 0;
  for (const SparkCase& measured : spark_cases()) {
    if (is_plain_text(measured.layout().format) || !measured.is("when", "before_action") ||
        measured.number("new_rows") == 0 || !measured.is("error_cause", "")) {
      continue;
    }
    ++compared;
    INFO(measured.text("id") << " on " << measured.text("spark"));
    const FileRead estimated = replay_spark_case(measured, false).read;
    const FileRead exact = replay_spark_case(measured, true).read;
    CHECK(estimated.outcome == exact.outcome);
    worst = std::max(worst, std::abs(static_cast<double>(estimated.rows_lost - exact.rows_lost)) /
                                static_cast<double>(measured.number("new_rows")));
  }
  CHECK(compared == 98);
  CHECK(worst < 0.05);
}

}  // namespace
}  // namespace lakesim
