#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

std::string inventory_manifest(std::string_view schema, std::string_view format = "CSV") {
  return fmt::format(
      R"({{"sourceBucket": "lake", "fileFormat": "{}", "fileSchema": "{}", "files": [)"
      R"({{"key": "inventory/lake/daily/data/a.csv.gz", "size": 1}},)"
      R"({{"key": "inventory/lake/daily/data/b.csv.gz", "size": 1}}]}})",
      format, schema);
}

std::string inventory_row(std::string_view key, std::string_view size,
                          std::string_view flags = R"("true","false")") {
  return fmt::format(R"("lake","{}","v1",{},"{}","2024-03-25T14:03:00.000Z")"
                     "\n",
                     key, flags, size);
}

constexpr std::string_view kVersionedSchema =
    "Bucket, Key, VersionId, IsLatest, IsDeleteMarker, Size, LastModifiedDate";

Lines catalog_lines(const std::filesystem::path& path) {
  Lines lines;
  for (const CatalogRow& row : read_catalog_file(path)) {
    lines.push_back(fmt::format("{} {}x{} {} {} [{}] {}", row.table, *row.partitions,
                                *row.files_per_partition, row.file_size ? row.file_size->count : -1,
                                row.format ? name_of(*row.format) : "?", row.partition_columns,
                                row.table_format ? name_of(*row.table_format) : "?"));
  }
  return lines;
}

}  // namespace

TEST_CASE("an inventory gives each table's shape from its current data files") {
  const Scratch scratch;
  scratch.write(
      "data/a.csv.gz",
      inventory_row("dw.db/t/dt%3D1/Area%3Da+b/0.parquet", "10") +
          inventory_row("dw.db/t/dt%3D1/Area%3Da+b/0.parquet", "999", R"("false","false")") +
          inventory_row("dw.db/t/dt%3D0/Area%3Da/0.parquet", "", R"("true","true")") +
          inventory_row("dw.db/t/dt%3D2/Area%3Da/0.parquet", "20") +
          inventory_row("dw.db/t/dt%3D2/Area%3Da/_SUCCESS", "0") +
          inventory_row("dw.db/copied/f", "1") + inventory_row("old/dw.db/copied/f", "1") +
          inventory_row("warehouse/plain/000000_0", "7"));
  scratch.write("data/b.csv", inventory_row("dw.db/t/dt%3D1/Area%3Da+b/1.parquet", "30") +
                                  inventory_row("dw.db/t/dt%3D2/Area%3Da/1.parquet", "40") +
                                  inventory_row("dw.db/ice/data/ts_day%3D1/0.orc", "5") +
                                  inventory_row("dw.db/ice/metadata/1.metadata.json", "900"));
  const auto manifest = scratch.write("day/manifest.json", inventory_manifest(kVersionedSchema));
  const Lines expected{"default.plain 0x1 7 ? [] ?", "dw.ice 1x1 5 orc [] iceberg",
                       "dw.t 2x2 25 parquet [dt/area] ?"};
  CHECK(catalog_lines(manifest) == expected);
  CHECK(catalog_lines(manifest.parent_path()) == expected);
}

TEST_CASE("an inventory without sizes leaves them unknown") {
  const Scratch scratch;
  scratch.write("a.csv", "\"lake\",\"dw.db/t/0.csv.gz\"\n");
  scratch.write("b.csv", "lake;dw.db/t/1.csv.gz;\n");
  CHECK(catalog_lines(scratch.write("manifest.json", inventory_manifest("Bucket, Key"))) ==
        Lines{"dw.t 0x2 -1 csv_gzip [] ?"});
}

TEST_CASE("an inventory that cannot be read whole is refused, with what to do") {
  const Scratch scratch;
  const auto error_in = [](const std::filesystem::path& path) {
    return error_of([&] { read_catalog_file(path); });
  };
  const auto part = scratch.write("a.csv", inventory_row("dw.db/t/f", "1"));
  const auto manifest = scratch.write("manifest.json", inventory_manifest(kVersionedSchema));
  CHECK_THAT(error_in(manifest), has("'b.csv.gz' is missing"));
  scratch.write("b.csv", "");
  CHECK_THAT(error_in(manifest), has("b.csv: holds no row"));
  scratch.write("b.csv", inventory_row("dw.db/t/g", "1") + "\"lake\",\"dw.db/t/h\"\n");
  CHECK_THAT(error_in(manifest), has("b.csv:2: the row has 2 fields"));
  CHECK_THAT(error_in(part), has("give the inventory's manifest.json"));
  CHECK_THAT(error_in(scratch.write("orc.json", inventory_manifest("struct<key:string>", "ORC"))),
             has("'ORC'") && has("output format to CSV"));
  CHECK_THAT(error_in(scratch.write("a.parquet", "PAR1")), has("output format to CSV"));
  CHECK_THAT(TestLogs().add_file(manifest).error(), has("with --catalog"));
  CHECK_THAT(TestLogs().add_file(part).error(), has("with --catalog"));
}

}  // namespace lakesim
