#include "sim/reading/reader_settings.h"

namespace lakesim {
namespace {

ReaderBehaviour behaviour_of_preset(ReaderPreset preset) {
  switch (preset) {
    case ReaderPreset::listed_length:
      return {.change_detection = ChangeDetection::none,
              .read_limit = ReadLimit::listed_length,
              .attempts = 1};
    case ReaderPreset::etag_checked:
      return {.pinned_at = PinnedAt::listing, .attempts = 1};
    case ReaderPreset::spark:
      break;
  }
  return {};
}

}  // namespace

void ReaderSettings::apply(ReaderPreset chosen) {
  preset = chosen;
  static_cast<ReaderBehaviour&>(*this) = behaviour_of_preset(chosen);
}

void ReaderSettings::declare(Options& options) {
  options
      .add("preset", preset,
           "Sets the next seven keys, each of which may then be overridden. `spark` is Apache "
           "Spark over S3A. `listed_length` trusts the listed length to the byte. `etag_checked` "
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
