#include "sim/reading/reader_settings.h"

#include <algorithm>

namespace lakesim {
namespace {

// Measured on Trino 434, through its Hadoop S3 client or its native one.
ReaderBehaviour behaviour_of_trino(bool is_native) {
  return {.change_detection = ChangeDetection::none,
          .read_limit = ReadLimit::end_of_file,
          .attempts = 1,
          .read_gzip_whole = true,
          .fail_past_end = is_native,
          .footer_at_listed_length = !is_native,
          .small_parquet_size = {3 << 20},
          .small_orc_size = {8 << 20},
          .row_group_by = RowGroupBy::first_byte,
          .fixed_split_size = {32 << 20}};
}

ReaderBehaviour behaviour_of_preset(ReaderPreset preset) {
  switch (preset) {
    case ReaderPreset::listed_length:
      return {.change_detection = ChangeDetection::none,
              .read_limit = ReadLimit::listed_length,
              .attempts = 1};
    case ReaderPreset::etag_checked:
      return {.pinned_at = PinnedAt::listing, .attempts = 1};
    case ReaderPreset::trino:
    case ReaderPreset::trino_native:
      return behaviour_of_trino(preset == ReaderPreset::trino_native);
    case ReaderPreset::spark:
      break;
  }
  return {};
}

}  // namespace

std::optional<Bytes> ReaderBehaviour::footer_window(FileFormat format, Bytes listed) const {
  if (format != FileFormat::parquet && format != FileFormat::orc) {
    return std::nullopt;
  }
  const bool is_parquet = format == FileFormat::parquet;
  if (listed <= (is_parquet ? small_parquet_size : small_orc_size)) {
    return listed;
  }
  const Bytes tail{is_parquet ? 48 << 10 : 16 << 10};  // As in Trino's error messages.
  return footer_at_listed_length ? std::optional(std::min(listed, tail)) : std::nullopt;
}

void ReaderSettings::apply(ReaderPreset chosen) {
  preset = chosen;
  static_cast<ReaderBehaviour&>(*this) = behaviour_of_preset(chosen);
}

void ReaderSettings::declare(Options& options) {
  options
      .add(
          "preset", preset,
          "Sets the options from here to `fixed_split_size`, each of which may then be overridden. "
          "`spark` is Apache Spark over S3A. `trino` and `trino_native` are Trino with its Hadoop "
          "and its native S3 client. `listed_length` trusts the listed length to the byte. "
          "`etag_checked` "
          "checks the listing's ETag on every request, as DuckDB and ClickHouse do.")
      .then([this] { apply(preset); });
  options.add(
      "change_detection", change_detection,
      "What a request carries. With `etag` a changed file is an error; with `version_id` the "
      "pinned version is read on; with `none` the new bytes are.");
  options.add(
      "pinned_at", pinned_at,
      "Where the ETag or version id comes from. One taken at `open` guards only that stream, "
      "so it cannot see an overwrite since the `listing`.");
  options.add(
      "read_limit", read_limit,
      "Where a stream ends, even mid-row: at the `end_of_file`, at the length that the file "
      "had when it was opened, or at the listed length.");
  options.add("attempts", attempts,
              "Tries for each task, as `spark.task.maxFailures`. A retry opens the current version "
              "with the old byte range.",
              Limits::between(1, 100));
  options.add(
      "parser_mode", parser_mode,
      "Whether a row that was cut off, or spliced from two versions, is returned, is dropped "
      "or fails its task.");
  options.add("ignore_missing_files", ignore_missing_files,
              "Skips a deleted file, where the query would otherwise fail.");
  options.add(
      "ignore_corrupt_files", ignore_corrupt_files,
      "Ends a task quietly, with the rows that it has, at a detected change or at bytes that "
      "cannot be decoded.");
  options.add("read_gzip_whole", read_gzip_whole,
              "Reads a gzip file to its end, even if it is longer than listed.");
  options.add("fail_past_end", fail_past_end,
              "A task fails if its split of a text file starts past the end of the file.");
  options.add("footer_at_listed_length", footer_at_listed_length,
              "Fetches a Parquet or ORC footer from just before the listed length. A longer file "
              "then fails. A much shorter one fails if it is Parquet, and gives no rows if it is "
              "ORC.");
  options.add("small_parquet_size", small_parquet_size,
              "A Parquet file listed at up to this size is fetched in one request of the listed "
              "length, and fails if it has grown.");
  options.add("small_orc_size", small_orc_size, "The same for an ORC file.");
  options.add("row_group_by", row_group_by,
              "A Parquet row group is read by the split that holds this byte of it.");
  options.add("fixed_split_size", fixed_split_size,
              "If it is above zero, files are cut into splits of this size however large the scan "
              "is, and a file's last two splits share their bytes evenly.");
  options.add(
      "get_interruptions", get_interruptions,
      "How often one open GET breaks, such as `1/m`. It is sent again from the same offset, "
      "which matters only if the file has changed.");

  options.add("parallelism", parallelism,
              "The number of splits that planning aims for, as `spark.default.parallelism`.",
              Limits::between(1, kMostTaskSlots));
  options.add("task_slots", task_slots, "How many tasks run at once; by default `parallelism`.",
              Limits::between(1, kMostTaskSlots));
  options.add("max_split_size", max_split_size,
              "The largest split, as `spark.sql.files.maxPartitionBytes`.", Limits::positive());
  options.add("open_cost", open_cost,
              "What opening a file counts for in planning, and so the smallest split, as "
              "`spark.sql.files.openCostInBytes`.");

  options.add("actions", actions,
              "How many times a query reads its one listing, as `count()` and then `write()` on a "
              "DataFrame do. The worst read is its outcome.",
              Limits::between(1, 1000));
  options.add("action_gap", action_gap, "From the end of one action to the start of the next.");

  options.add(
      "wait_for_marker", wait_for_marker,
      "A listing waits until no write is under way in its location, as a job that waits for "
      "`_SUCCESS` does.");
  options.add(
      "staging_copy", staging_copy,
      "After `read_delay`, copies each listed file as it then is. Every action reads the copy.");
  options.add("recheck_length", recheck_length,
              "Just before each action, asks for each listed file's length and ETag again.");
}

}  // namespace lakesim
