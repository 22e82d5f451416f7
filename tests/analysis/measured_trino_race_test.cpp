// trino_race.csv holds what Trino 434 returned when an object in MinIO was overwritten under a
// cached listing. docs/races.md gives the method.
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "analysis/race/race.h"
#include "io/csv.h"
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

using TrinoRaceRow = std::map<std::string, std::string>;

Race race_of_trino_row(const TrinoRaceRow& row) {
  constexpr std::int64_t kRowsInBlock = 20'000;
  const std::map<std::string, FileFormat> formats{
      {"TEXTFILE", FileFormat::csv},  {"CSV", FileFormat::csv},         {"JSON", FileFormat::json},
      {"GZIP", FileFormat::csv_gzip}, {"PARQUET", FileFormat::parquet}, {"ORC", FileFormat::orc}};
  const auto version = [&](const std::string& age, std::uint64_t id) {
    const std::int64_t bytes = std::stoll(row.at(age + "_bytes"));
    const std::int64_t rows = std::stoll(row.at(age + "_rows"));
    return FileVersion{.id = id, .size = {bytes}, .rows = rows, .row_size = {bytes / rows}};
  };
  Race race{.listed = version("listed", Race::kOldId)};
  race.layout = {.format = formats.at(row.at("format")),
                 .block_size = {race.listed.row_size.count * kRowsInBlock}};
  race.reader.apply(row.at("client") == "native" ? ReaderPreset::trino_native
                                                 : ReaderPreset::trino);
  race.reader.task_slots = 1;
  if (row.at("current_bytes") != "deleted") {
    race.current = version("current", Race::kNewId);
  }
  return race;
}

TEST_CASE("Trino's readers give the outcome of each measured race") {
  Input input(source_path("tests/analysis/trino_race.csv"));
  CsvReader csv(input);
  REQUIRE(csv.next());
  const std::vector<std::string> columns(csv.fields().begin(), csv.fields().end());
  int cases = 0;
  int same_rows = 0;
  for (; csv.next(); ++cases) {
    TrinoRaceRow row;
    std::ranges::transform(columns, csv.fields(), std::inserter(row, row.end()),
                           [](const std::string& name, std::string_view cell) {
                             return std::pair(name, std::string(cell));
                           });
    CAPTURE(row["format"], row["client"], row["listed_bytes"], row["current_bytes"]);
    const FileRead read = race_of_trino_row(row).result().read;
    CHECK(std::string(name_of(read.outcome)) == row["outcome"]);
    same_rows += read.rows_returned == std::stoll(row["rows"]) ? 1 : 0;
  }
  CHECK(cases == 124);
  // The other four are short reads of Parquet and ORC, whose block boundaries were not recorded.
  CHECK(same_rows == 120);
}

TEST_CASE("Trino cuts a file where the measured error says that it did") {
  Race race{.layout = {FileFormat::csv}, .listed = {.size = {80'000'000}}};
  race.reader.apply(ReaderPreset::trino_native);
  REQUIRE(race.splits().count() == 3);
  CHECK(race.splits()[1].begin.count == 33'554'432);
  CHECK(race.splits()[1].end.count == 33'554'432 + 23'222'784);
}

TEST_CASE("the trino preset reads a grown gzip file whole, and fails on a grown Parquet file") {
  const auto read_after_growth = [](const std::string& format) {
    return lakesim::replay_of("0,read,t;10,overwrite_in_place,t,,7000B;20,read,t;",
                              "{preset: trino, ttl: 1h}",
                              "tables: {t: {file_size: 5000B, format: " + format + "}}");
  };
  CHECK(value_in(read_after_growth("csv_gzip"), "short_read_rate") == 0);
  CHECK(value_in(read_after_growth("csv_gzip"), "failed_rate") == 0);
  CHECK(value_in(read_after_growth("parquet"), "failed_rate") == 0.5);
  CHECK(value_in(read_after_growth("csv"), "short_read_rate") == 0.5);
}

}  // namespace
}  // namespace lakesim
