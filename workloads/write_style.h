// What a write does to a table, and how.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/config/options.h"
#include "base/drawn.h"
#include "workloads/selection.h"
#include "workloads/table_group.h"
#include "workloads/tier.h"

namespace lakesim {

enum class Action : std::uint8_t {
  alter_schema,
  add_partition,
  drop_partition,
  append_file,
  overwrite_in_place,
  replace_files,
  move_partition,
  commit_snapshot,
  create_table,
  drop_table,
  refresh_table,  // Changes nothing in the lake. The engine forgets what it has cached of the
                  // table.
  compact,
  expire_snapshots,
};
constexpr std::array<std::string_view, 13> names_of(Action /*any*/) {
  return {"alter_schema",       "add_partition", "drop_partition", "append_file",
          "overwrite_in_place", "replace_files", "move_partition", "commit_snapshot",
          "create_table",       "drop_table",    "refresh_table",  "compact",
          "expire_snapshots"};
}

// Whether it has no partitions to choose.
bool is_about_whole_table(Action action);

// Whether only a table format with snapshots has such writes.
constexpr bool needs_snapshots(Action action) {
  return action == Action::commit_snapshot || action == Action::expire_snapshots;
}

// For a Hive table: whether a write can change the value of a key in a tier.
bool supersedes(Action action, Tier tier, bool is_partitioned);

enum class Commit : std::uint8_t { atomic, file_by_file };
constexpr std::array<std::string_view, 2> names_of(Commit /*any*/) {
  return {"atomic", "file_by_file"};
}

// The size of each file written: a draw, or the size of the file that it follows, grown by a share.
// `same` grows it by nothing.
struct WrittenSize {
  std::optional<Drawn<Bytes>> drawn;
  Share grow;  // When nothing is drawn.
};

template <>
struct Codec<WrittenSize> {
  static void read(const Setting& from, WrittenSize& value, const Limits& limits);
  static Setting write(const WrittenSize& value);
  static Shape shape();
};

// A first, partial output that the full one later replaces under the same keys.
struct Intermediate {
  Share rows{0.5};
  Drawn<Duration> lasts;

  void declare(Options& options);
};

struct WriteStyle {
  Action action = Action::overwrite_in_place;
  std::optional<Selection> select;
  std::optional<WrittenSize> file_size;
  std::optional<Drawn<Bytes>> row_size;
  Duration retention = kNever;
  std::optional<Duration> older_than;
  Drawn<Duration> takes;
  Commit commit = Commit::atomic;
  std::optional<Intermediate> intermediate;
  bool own = false;
  bool outdates_every_query = false;

  void declare(Options& options);
  void check() const;

  // `select`, or the action's default.
  const Selection& selection() const;

  // `older_than`, or the format's default.
  Duration kept_for(TableFormat format) const {
    return older_than.value_or(std::chrono::days(format == TableFormat::delta ? 7 : 5));
  }

  // The distribution that a file's size is drawn from, unless it grows from the file before it.
  // `usual` is that of the table's files.
  Drawn<Bytes> drawn_size(const Drawn<Bytes>& usual) const {
    return own_sizes(usual).value_or(usual);
  }

  // The same without a copy of `usual`: nothing if the sizes are the usual ones.
  std::optional<Drawn<Bytes>> own_sizes(const Drawn<Bytes>& usual) const;

  bool writes_files() const;

  // Whether it can delete or change an object that a query has listed, or be caught half done.
  bool disturbs_readers() const;
};

}  // namespace lakesim
