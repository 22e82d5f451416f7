// One overwrite of one file, between its listing and the tasks that read it. The result is computed
// directly, with the function that the simulation uses.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/reading/read_file.h"

namespace lakesim {

// What one task opens and returns.
struct RaceTask {
  Split split;
  bool opens_new = false;  // Whether it meets the overwrite.
  bool finds_file = true;
  bool fails = false;
  RowRange whole_rows;
  bool returns_torn_row = false;
};

struct RaceResult {
  FileRead read;
  std::int64_t rows_old = 0;  // Whole rows from each version. Both are zero if the read fails.
  std::int64_t rows_new = 0;
};

struct Race {
  static constexpr std::uint64_t kOldId = 1;
  static constexpr std::uint64_t kNewId = 2;

  FileLayout layout;
  ReaderSettings reader;  // It has one task slot, so the overwrite can fall between any two tasks.
  FileVersion listed;
  std::optional<FileVersion> current;  // Nothing if the file was deleted.
  std::int64_t before_task = 0;        // The first task that runs after the overwrite.

  Splits splits() const;
  bool reads_listed_version() const { return reader.pins_listed(ChangeDetection::version_id); }

  RaceResult result() const;
  RaceTask task(std::int64_t index) const;
};

// A version of exactly `size` bytes. `rows`, if given, replaces the count that `row_size` implies.
// Throws InputError if they do not fit together.
FileVersion raced_version(const FileLayout& layout, Bytes size, Bytes row_size,
                          std::optional<std::int64_t> rows, std::uint64_t id);

// Throws InputError if the reader has options whose effect depends on timing.
void require_untimed(const ReaderSettings& reader);

}  // namespace lakesim
