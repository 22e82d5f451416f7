#include "workloads/write_style.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>

namespace lakesim {
namespace {

struct WrittenSizeKeys {
  DrawnKeys<Bytes> drawn;
  std::optional<Share> grow;

  void declare(Options& options) {
    drawn.declare(options);
    options.add("grow", grow, "Each file is larger by this share than the one that it follows.",
                Limits::between(0, 100));
  }
};

// Every write asks such questions, and this form compiles to a test of one bit.
template <class... Actions>
bool is_among(Action action, Actions... actions) {
  return ((action == actions) || ...);
}

}  // namespace

bool is_about_whole_table(Action action) {
  using enum Action;
  return is_among(action, alter_schema, create_table, drop_table, refresh_table, expire_snapshots);
}

bool supersedes(Action action, Tier tier, bool is_partitioned) {
  if (!definition_of(tier).can_change) {
    return false;
  }
  switch (action) {
    case Action::alter_schema:
    case Action::commit_snapshot:
    case Action::expire_snapshots:
      return tier == Tier::schema;
    case Action::add_partition:
      return tier == Tier::partition_names;
    case Action::drop_partition:
      return tier != Tier::schema;
    case Action::move_partition:
      return tier == (is_partitioned ? Tier::partitions : Tier::schema);
    case Action::create_table:
    case Action::drop_table:
      return true;
    case Action::refresh_table:
      return false;
    case Action::append_file:
    case Action::overwrite_in_place:
    case Action::replace_files:
    case Action::compact:
      break;
  }
  return tier == Tier::files;
}

void Codec<WrittenSize>::read(const Setting& from, WrittenSize& value, const Limits& limits) {
  value = {};
  if (from.kind == Setting::Kind::text && absl::EqualsIgnoreCase(from.text, "same")) {
    return;
  }
  if (from.kind == Setting::Kind::map) {
    WrittenSizeKeys keys;
    Codec<WrittenSizeKeys>::read(from, keys, limits);
    if (keys.grow && from.children.size() == 1) {
      value.grow = *keys.grow;
      return;
    }
    if (keys.grow) {
      throw InputError("give grow or a distribution, not both");
    }
  }
  Codec<Drawn<Bytes>>::read(from, value.drawn.emplace(), limits);
}

Setting Codec<WrittenSize>::write(const WrittenSize& value) {
  if (!value.drawn && value.grow == Share()) {
    return Setting::of("same");
  }
  return value.drawn ? write_setting(*value.drawn)
                     : write_setting(WrittenSizeKeys{.grow = value.grow});
}

Shape Codec<WrittenSize>::shape() {
  Shape shape = Codec<WrittenSizeKeys>::shape();
  shape.type = "drawn size, same, or {grow: share}";
  shape.takes_text = true;
  return shape;
}

void Intermediate::declare(Options& options) {
  options.add("rows", rows, "The share of each file's rows that the first output holds.",
              Limits::fraction());
  options.add("lasts", lasts, "How long after the first output the full one appears.").required();
}

void WriteStyle::declare(Options& options) {
  options.add("action", action, "What the write does.").required();
  options.add("select", select,
              "Which partitions. The default is the newest; the oldest for `drop_partition`; and "
              "all for `compact` on Iceberg or Delta.");
  options.add(
      "file_size", file_size,
      "The size of each file written. The default is a new draw from the group's. If that is "
      "one constant, an overwrite in place draws within 10% of it; `same` keeps the length.");
  options.add("row_size", row_size, "The row width of the files written; by default the group's.",
              Limits::between(1, 1 << 30));
  options.add(
      "retention", retention,
      "Deletes what the write displaced this much later: the previous newest partition, the "
      "old location or the old snapshot.",
      Limits::or_never());
  options.add("older_than", older_than,
              "For `expire_snapshots`: what only versions older than this need is deleted. The "
              "default is 5 days for Iceberg and 7 for Delta.");
  options.add("takes", takes,
              "How long the write runs. An upload, multipart or not, is invisible until it ends.");
  options.add("commit", commit,
              "Whether the files appear together at the end, or one by one while the write runs.");
  options.add("intermediate", intermediate,
              "The write first leaves a partial output, which the full one replaces in place.");
  options.add(
      "own", own,
      "The engine itself makes these writes, so one node knows of each. See `invalidate_on`.");
  options
      .add("outdates_every_query", outdates_every_query,
           "For `commit_snapshot`: a query that misses the commit is stale whichever partitions it "
           "reads, as with a logged commit that names none.")
      .written_if(outdates_every_query);
}

void WriteStyle::check() const {
  using enum Action;
  const auto require = [&](bool given, std::string_view key, bool applies) {
    if (given && !applies) {
      throw InputError(fmt::format("{} has no effect on {}", key, name_of(action)));
    }
  };
  const bool visible_early = is_among(action, add_partition, overwrite_in_place, replace_files);
  require(select.has_value(), "select", !is_about_whole_table(action) && action != add_partition);
  require(file_size.has_value(), "file_size", writes_files());
  require(row_size.has_value(), "row_size", writes_files());
  require(retention != kNever, "retention",
          is_among(action, add_partition, move_partition, commit_snapshot));
  require(outdates_every_query, "outdates_every_query", action == commit_snapshot);
  require(older_than.has_value(), "older_than", action == expire_snapshots);
  require(commit != Commit::atomic, "commit: file_by_file", visible_early);
  require(intermediate.has_value(), "intermediate", visible_early);
  if (commit == Commit::file_by_file && takes == Drawn<Duration>()) {
    throw InputError("commit: file_by_file needs `takes`, the time over which the files appear");
  }
}

const Selection& WriteStyle::selection() const {
  static const Selection kNewest{.latest = Drawn<std::int64_t>(1)};
  static const Selection kOldest{.oldest = Drawn<std::int64_t>(1)};
  if (select) {
    return *select;
  }
  return action == Action::drop_partition ? kOldest : kNewest;
}

std::optional<Drawn<Bytes>> WriteStyle::own_sizes(const Drawn<Bytes>& usual) const {
  if (file_size) {
    return file_size->drawn;
  }
  if (action != Action::overwrite_in_place || !usual.is_constant()) {
    return std::nullopt;
  }
  // New content is hardly ever as long as the old to the byte, and short reads follow from that.
  const std::int64_t typical = usual.values().front().count;
  return Drawn<Bytes>(
      Drawn<Bytes>::Kind::uniform,
      {Bytes{typical - typical / 10}, std::min(kLargest, Bytes{typical + typical / 10})});
}

bool WriteStyle::writes_files() const {
  using enum Action;
  return !is_among(action, alter_schema, drop_partition, drop_table, refresh_table, compact,
                   expire_snapshots);
}

bool WriteStyle::disturbs_readers() const {
  using enum Action;
  return is_among(action, drop_partition, overwrite_in_place, replace_files, create_table,
                  drop_table, compact, expire_snapshots) ||
         retention != kNever || commit != Commit::atomic || intermediate;
}

}  // namespace lakesim
