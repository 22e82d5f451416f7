// How an engine reads the files that it has listed.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/config/options.h"
#include "workloads/table_group.h"

namespace lakesim {

enum class ReaderPreset : std::uint8_t { spark, listed_length, etag_checked, trino, trino_native };
constexpr std::array<std::string_view, 5> names_of(ReaderPreset /*any*/) {
  return {"spark", "listed_length", "etag_checked", "trino", "trino_native"};
}

enum class ChangeDetection : std::uint8_t { none, etag, version_id };
constexpr std::array<std::string_view, 3> names_of(ChangeDetection /*any*/) {
  return {"none", "etag", "version_id"};
}

enum class PinnedAt : std::uint8_t { open, listing };
constexpr std::array<std::string_view, 2> names_of(PinnedAt /*any*/) { return {"open", "listing"}; }

enum class ReadLimit : std::uint8_t { end_of_file, opened_length, listed_length };
constexpr std::array<std::string_view, 3> names_of(ReadLimit /*any*/) {
  return {"end_of_file", "opened_length", "listed_length"};
}

enum class ParserMode : std::uint8_t { permissive, dropmalformed, failfast };
constexpr std::array<std::string_view, 3> names_of(ParserMode /*any*/) {
  return {"permissive", "dropmalformed", "failfast"};
}

// The byte of a Parquet row group that decides which split it belongs to.
enum class RowGroupBy : std::uint8_t { middle_byte, first_byte };
constexpr std::array<std::string_view, 2> names_of(RowGroupBy /*any*/) {
  return {"middle_byte", "first_byte"};
}

inline constexpr std::int64_t kMostTaskSlots = 1'000'000;

// The options that a preset sets. The defaults are Spark's over S3A.
struct ReaderBehaviour {
  ChangeDetection change_detection = ChangeDetection::etag;
  PinnedAt pinned_at = PinnedAt::open;
  ReadLimit read_limit = ReadLimit::opened_length;
  std::int64_t attempts = 4;
  ParserMode parser_mode = ParserMode::permissive;
  bool ignore_missing_files = false;
  bool ignore_corrupt_files = false;
  bool read_gzip_whole = false;
  bool fail_past_end = false;
  bool footer_at_listed_length = false;
  Bytes small_parquet_size;
  Bytes small_orc_size;
  RowGroupBy row_group_by = RowGroupBy::middle_byte;
  Bytes fixed_split_size;  // Zero if the size of a split follows from that of the scan.

  // If the reader relies on the listed length to fetch a file's footer, the number of bytes before
  // that length that it fetches.
  std::optional<Bytes> footer_window(FileFormat format, Bytes listed) const;

  // Whether every request carries the ETag or version id that the listing gave.
  bool pins_listed(ChangeDetection what) const {
    return pinned_at == PinnedAt::listing && change_detection == what;
  }
};

struct ReaderSettings : ReaderBehaviour {
  ReaderPreset preset = ReaderPreset::spark;
  Rate get_interruptions;  // How often one open GET breaks.

  // Split planning.
  std::int64_t parallelism = 8;
  std::optional<std::int64_t> task_slots;
  Bytes max_split_size{128 << 20};
  Bytes open_cost{4 << 20};

  // Each action reads the whole plan again, `action_gap` after the last one ended.
  std::int64_t actions = 1;
  Duration action_gap{};

  // Remedies.
  bool wait_for_marker = false;  // A listing waits until no write is under way in its location.
  bool staging_copy = false;
  bool recheck_length = false;

  void declare(Options& options);

  // Sets the options of ReaderBehaviour, and keeps the others.
  void apply(ReaderPreset chosen);

  // Whether `staging_copy` or `recheck_length` costs a request for each file.
  bool asks_for_each_file() const { return staging_copy || recheck_length; }
};

}  // namespace lakesim
