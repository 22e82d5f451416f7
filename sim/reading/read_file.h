// What a reader gets from one listed file. It is a pure function, which the simulation, `race` and
// `predict` share.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/random.h"
#include "sim/measuring/outcome.h"
#include "sim/reading/file_version.h"
#include "sim/reading/reader_settings.h"
#include "sim/reading/row_tally.h"
#include "sim/reading/scan_plan.h"

namespace lakesim {

// The version that an object's path holds from a moment on, or nothing once it is deleted.
struct ObjectState {
  Time since{};
  std::optional<FileVersion> version;
};

struct FileToRead {
  FileVersion listed;

  // In time order. The first is the state when the job starts; the last holds for ever. A request
  // at the very moment of a change sees the change.
  std::span<const ObjectState> history;

  Time job_start{};     // When a staging copy is taken or the length is checked again.
  Time scan_start{};    // When the scan's first task starts.
  double position = 0;  // Of the file's first byte in the ScanPlan.
  RandomKey key;        // Seeds the draws of interruptions.
};

struct FileRead {
  // Never `stale`. With a history of one state, none of this depends on times, position or key.
  Outcome outcome = Outcome::correct;
  Cause cause = Cause::none;

  // The newest version that gave rows, or that the reader failed on; nothing if none was opened.
  // It is the listed one if that was pinned.
  std::optional<FileVersion> opened;
  Time opened_at{};

  // All zero for a failed read.
  std::int64_t rows_expected = 0;
  std::int64_t rows_returned = 0;
  std::int64_t rows_lost = 0;
  std::int64_t rows_duplicated = 0;
  std::int64_t rows_torn = 0;
};

FileRead read_file(const ReaderSettings& reader, const FileLayout& layout, const ScanPlan& plan,
                   const FileToRead& file);

// The same, leaving in `tally`, which must be empty, the rows that came from each version.
FileRead read_file(const ReaderSettings& reader, const FileLayout& layout, const ScanPlan& plan,
                   const FileToRead& file, RowTally& tally);

}  // namespace lakesim
