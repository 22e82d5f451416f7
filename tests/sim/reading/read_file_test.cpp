#include "sim/reading/read_file.h"

#include <vector>

#include "io/yaml.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

using namespace std::chrono_literals;

ReaderSettings reader_typed(const std::string& yaml, const ReaderSettings& base = {}) {
  return read_setting(parse_yaml(yaml, "reader"), base);
}

// A file of 1,000 rows of 100 bytes, read at 1,000 bytes a second from time 0.
struct OneOverwrite {
  FileLayout layout{.format = FileFormat::csv, .block_size = {10'000}};
  FileVersion listed = version_of_size(layout, {100'000}, {100}, 1);
  std::optional<FileVersion> next = version_of_size(layout, {150'000}, {100}, 2);
  Time at = -2s;  // The job starts at -1 s.

  FileRead read_by(const std::string& yaml, RandomKey key = {}) const {
    const ReaderSettings reader = reader_typed(yaml);
    const ScanPlan plan(reader, layout.format,
                        {1, static_cast<double>(listed.size.count), listed.size}, {1000});
    std::vector<ObjectState> history{{-1h, listed}, {at, next}};
    if (at <= -1s) {
      history.erase(history.begin());
    }
    return read_file(reader, layout, plan, {listed, history, -1s, 0s, 0, key});
  }
};

TEST_CASE("A preset resets the behaviour and keeps planning, actions and remedies") {
  const ReaderSettings base = reader_typed(
      "{attempts: 9, ignore_missing_files: true, parallelism: 3, actions: 2, staging_copy: true}");
  const ReaderSettings reader = reader_typed("{parser_mode: FAILFAST, preset: etag_checked}", base);
  CHECK(reader.pins_listed(ChangeDetection::etag));
  CHECK(reader.attempts == 1);
  CHECK_FALSE(reader.ignore_missing_files);
  CHECK(reader.parser_mode == ParserMode::failfast);
  CHECK(reader.parallelism == 3);
  CHECK(reader.actions == 2);
  CHECK(reader.staging_copy);
  CHECK(write_setting(read_setting<ReaderSettings>(write_setting(reader)))
            .same_as(write_setting(reader)));
}

TEST_CASE("Each preset meets a grown file in its own way") {
  OneOverwrite race;
  const FileRead spark = race.read_by("{}");
  CHECK(spark.outcome == Outcome::short_read);
  CHECK(spark.cause == Cause::stale_length);
  CHECK(spark.rows_returned == 1001);
  CHECK(spark.rows_lost == 499);
  CHECK(race.read_by("preset: listed_length").rows_returned == 1000);
  CHECK(race.read_by("preset: etag_checked").cause == Cause::change_detected);
  CHECK(race.read_by("preset: etag_checked").outcome == Outcome::failed);
  CHECK(race.read_by("{preset: etag_checked, ignore_corrupt_files: true}").rows_lost == 1500);

  for (const FileFormat format : {FileFormat::parquet, FileFormat::orc, FileFormat::csv_gzip}) {
    race.layout.format = format;
    CHECK(race.read_by("{}").outcome == Outcome::short_read);
    CHECK(race.read_by("preset: listed_length").outcome == Outcome::failed);
  }
}

TEST_CASE("The parser mode decides the fate of a row cut at the listed length") {
  OneOverwrite race;
  race.next = version_of_size(race.layout, {150'000}, {150}, 2);
  const FileRead permissive = race.read_by("preset: listed_length");
  CHECK(permissive.rows_returned == 667);
  CHECK(permissive.rows_torn == 1);
  CHECK(permissive.rows_lost == 334);
  CHECK(race.read_by("{preset: listed_length, parser_mode: dropmalformed}").rows_returned == 666);
  CHECK(race.read_by("{preset: listed_length, parser_mode: failfast}").outcome == Outcome::failed);
}

TEST_CASE("A staging copy holds for the whole job, and a length check only for its start") {
  OneOverwrite race;
  CHECK(race.read_by("staging_copy: true").rows_returned == 1500);
  CHECK(race.read_by("recheck_length: true").rows_returned == 1500);
  race.at = -500ms;
  CHECK(race.read_by("staging_copy: true").outcome == Outcome::correct);
  CHECK(race.read_by("staging_copy: true").rows_returned == 1000);
  CHECK(race.read_by("recheck_length: true").outcome == Outcome::short_read);
}

TEST_CASE("A deleted file fails, is skipped, or is read through its pinned version") {
  const OneOverwrite race{.next = std::nullopt};
  for (const std::string remedy : {"actions: 1", "staging_copy: true", "recheck_length: true"}) {
    CHECK(race.read_by(remedy).outcome == Outcome::failed);
    const FileRead skipped = race.read_by("{ignore_missing_files: true, " + remedy + "}");
    CHECK(skipped.outcome == Outcome::short_read);
    CHECK(skipped.cause == Cause::deleted_file);
    CHECK(skipped.rows_lost == 1000);
  }
  CHECK(race.read_by("{change_detection: version_id, pinned_at: listing}").rows_returned == 1000);
}

TEST_CASE("Tasks mix versions only when they run in more than one wave") {
  const OneOverwrite race{.at = 5s};
  CHECK(race.read_by("{max_split_size: 10kB, task_slots: 10}").outcome == Outcome::correct);
  CHECK(race.read_by("{open_cost: 0B, parallelism: 10}").outcome == Outcome::correct);
  const FileRead waves = race.read_by("{max_split_size: 10kB, task_slots: 5}");
  CHECK(waves.outcome == Outcome::mixed);
  CHECK(waves.cause == Cause::mixed_versions);
  CHECK(waves.opened_at == 10s);
}

TEST_CASE("A GET breaks after an overwrite as often as its rate says") {
  const OneOverwrite race{.at = 40s};
  int spliced = 0;
  for (std::uint64_t i = 0; i < 1000; ++i) {
    const FileRead read =
        race.read_by("{change_detection: none, get_interruptions: 1/m}", RandomKey{}.with(i));
    spliced += read.outcome == Outcome::mixed && read.cause == Cause::resumed_get ? 1 : 0;
  }
  CHECK(spliced == Approx(632).margin(50));  // A minute is left: 1 - 1/e.
}

TEST_CASE("A retry turns a detected change into a silent loss") {
  const OneOverwrite race{.at = 40s};
  CHECK(race.read_by("{get_interruptions: 10/s, attempts: 1}").outcome == Outcome::failed);
  CHECK(race.read_by("{get_interruptions: 10/s}").rows_lost == 499);
}

TEST_CASE("A terabyte in one-byte splits is read without visiting each") {
  OneOverwrite race{.at = 1000s};
  race.listed = version_of_size(race.layout, {1'000'000'000'000}, {100}, 1);
  race.next = version_of_size(race.layout, {2'000'000'000'000}, {100}, 2);
  const FileRead read = race.read_by("{max_split_size: 1B, get_interruptions: 1/s}");
  CHECK(read.outcome == Outcome::mixed);
  CHECK(read.rows_returned == 10'000'000'001);
}

}  // namespace
}  // namespace lakesim
