#include "workloads/logs/log_caveats.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace lakesim {
namespace {

std::optional<LogSink::Span> span_of_files(std::span<const FileTimes> files, bool with_queries) {
  std::optional<LogSink::Span> all;
  for (const FileTimes& file : files) {
    if (file.has_queries == with_queries) {
      const LogSink::Span so_far = all.value_or(file.span);
      all = {std::min(so_far.first, file.span.first), std::max(so_far.last, file.span.last)};
    }
  }
  return all;
}

// How the names that queries read meet the names that writes change.
struct NameOverlap {
  std::string_view read;  // One example of each.
  std::string_view written;
  bool meet = false;

  void add(std::string_view name, TargetUse use) {
    read = use.read ? name : read;
    written = use.written ? name : written;
    meet = meet || (use.read && use.written);
  }
  bool apart() const { return !read.empty() && !written.empty() && !meet; }
};

}  // namespace

void add_time_caveats(std::span<const FileTimes> files, TraceFacts& facts) {
  const auto unzoned = std::ranges::find(files, true, &FileTimes::assumed_utc);
  if (unzoned != files.end() && !std::ranges::all_of(files, &FileTimes::assumed_utc)) {
    facts.caveats.push_back(
        fmt::format("The times in {} state no zone and were taken as UTC. If they are local, its "
                    "events are shifted against the other logs': give its time_zone.",
                    unzoned->file));
  }
  const auto queries = span_of_files(files, true);
  const auto writes = span_of_files(files, false);
  if (!queries || !writes) {
    return;
  }
  const Duration shared =
      std::min(queries->last, writes->last) - std::max(queries->first, writes->first);
  const Duration whole =
      std::max(queries->last, writes->last) - std::min(queries->first, writes->first);
  if (shared < whole / 2) {
    const auto when = [](Timestamp time) { return format_timestamp(time, "%Y-%m-%d %H:%M:%S"); };
    facts.caveats.push_back(fmt::format(
        "The queries run from {} to {}, but the write log from {} to {} (UTC). Queries outside the "
        "write log cannot be stale, and time without queries lowers every rate per second.",
        when(queries->first), when(queries->last), when(writes->first), when(writes->last)));
  }
}

void add_name_caveats(std::span<const LogNames::Entry> entries, std::span<const TargetUse> use,
                      TraceFacts& facts) {
  NameOverlap tables;
  NameOverlap partitions;
  std::int64_t partly_named = 0;
  for (std::size_t first = 0, at = 0; first < entries.size(); first = at) {
    TargetUse table_use;
    for (; at < entries.size() && entries[at].table == entries[first].table; ++at) {
      table_use = {table_use.read || use[at].read, table_use.written || use[at].written};
      if (!entries[at].partition.empty()) {
        partitions.add(entries[at].partition, use[at]);
      }
    }
    tables.add(entries[first].table, table_use);
    partly_named += at > first + 1 && entries[first].partition.empty() && use[first].read ? 1 : 0;
  }

  constexpr std::string_view kEffect =
      "A read that names none takes all of its table's partitions, or those that `select` picks; "
      "if real "
      "queries read fewer, the look-ups and memory for partitions and files are overstated.";
  if (facts.queries > 0 && partitions.read.empty()) {
    facts.caveats.push_back(
        fmt::format("The log does not name the partitions that queries read. A table counts as "
                    "unpartitioned unless a catalog or its group gives it some; if it has some, "
                    "load and memory are understated. {}",
                    kEffect));
  } else if (partly_named > 0) {
    facts.caveats.push_back(fmt::format("Some reads of {} name no partition. {}",
                                        counted(partly_named, "partitioned table"), kEffect));
  }
  absl::flat_hash_map<std::string, std::string_view> spellings;
  for (const LoggedTable& table : facts.tables) {
    if (const auto [other, is_new] =
            spellings.try_emplace(absl::AsciiStrToLower(table.name), table.name);
        !is_new) {
      facts.caveats.push_back(
          fmt::format("{} and {} differ only in case, and count as two tables. If they are one, "
                      "hit rates and staleness are understated.",
                      quote(other->second), quote(table.name)));
      break;
    }
  }
  const NameOverlap& names = tables.apart() ? tables : partitions;
  if (facts.accounts.size() > 1 && names.apart()) {
    facts.caveats.push_back(fmt::format(
        "No {} is both read and written by name, so staleness is understated if the logs spell "
        "them differently: queries read {}, and writes change {}.",
        tables.apart() ? "table" : "partition", quote(names.read), quote(names.written)));
  }
}

}  // namespace lakesim
