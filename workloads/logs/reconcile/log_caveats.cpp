#include "workloads/logs/reconcile/log_caveats.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/text.h"

namespace lakesim {

void add_repeats_note(std::int64_t queries, std::int64_t writes, TraceFacts& facts) {
  std::string repeats = queries > 0 ? counted(queries, "query", "queries") : "";
  if (writes > 0) {
    repeats += (repeats.empty() ? "" : " and ") + counted(writes, "write");
  }
  if (!repeats.empty()) {
    facts.notes.push_back(
        fmt::format("The logs repeat each other in {}. Each counts once.", repeats));
  }
}

void add_unmatched_writes(std::span<const LoggedTable> tables, std::span<const LoggedUse> use,
                          TraceFacts& facts) {
  std::int64_t unread_tables = 0;
  std::optional<std::size_t> most_written;
  for (std::size_t table = 0; table < use.size(); ++table) {
    if (!use[table].is_read && use[table].writes > 0) {
      ++unread_tables;
      facts.unmatched_writes += use[table].writes;
      if (!most_written || use[table].writes > use[*most_written].writes) {
        most_written = table;
      }
    }
  }
  if (!most_written || facts.queries == 0) {
    return;
  }
  const auto read = std::ranges::find(use, true, &LoggedUse::is_read);
  const bool is_all = facts.unmatched_writes == facts.all_writes();
  (is_all ? facts.caveats : facts.notes)
      .push_back(fmt::format(
          "{} of {} went to {} that no logged query reads, such as {}. Check that the logs "
          "name tables alike: the queries have names such as {}.",
          with_commas(facts.unmatched_writes), counted(facts.all_writes(), "write"),
          counted(unread_tables, "table"), quote(tables[*most_written].name),
          quote(tables[read - use.begin()].name)));
}

void add_time_zone_caveat(std::span<const LogSummary> logs, TraceFacts& facts) {
  const auto unzoned = std::ranges::find(logs, true, &LogSummary::assumed_utc);
  const auto is_zoned = [](const LogSummary& log) { return log.has_events() && !log.assumed_utc; };
  if (unzoned != logs.end() && std::ranges::any_of(logs, is_zoned)) {
    facts.caveats.push_back(
        fmt::format("The times in {} state no zone and were taken as UTC. If they are local, its "
                    "events are shifted against the other logs': give its time_zone.",
                    unzoned->file));
  }
}

void add_partition_caveats(std::span<const ResolvedTargets::Target> targets,
                           std::span<const TargetUse> use, TraceFacts& facts) {
  std::string_view read;  // An example of a partition that is read, and of one that is written.
  std::string_view written;
  bool any_read_and_written = false;
  std::int64_t partly_named = 0;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (targets[i].partition.empty()) {
      const bool has_partitions =
          i + 1 < targets.size() && targets[i + 1].table == targets[i].table;
      partly_named += has_partitions && use[i].read ? 1 : 0;
      continue;
    }
    read = use[i].read ? targets[i].partition : read;
    written = use[i].written ? targets[i].partition : written;
    any_read_and_written |= use[i].read && use[i].written;
  }

  constexpr std::string_view kEffect =
      "A read that names none takes all of its table's partitions, or those that `select` picks. "
      "If real queries read fewer, the look-ups and memory for partitions and files are "
      "overstated.";
  if (facts.queries > 0 && read.empty()) {
    facts.caveats.push_back(
        fmt::format("The log does not name the partitions that queries read. A table counts as "
                    "unpartitioned unless a catalog or its group gives it some; if it has some, "
                    "load and memory are understated. {}",
                    kEffect));
  } else if (partly_named > 0) {
    facts.caveats.push_back(fmt::format("Some reads of {} name no partition. {}",
                                        counted(partly_named, "partitioned table"), kEffect));
  }
  if (facts.accounts.size() > 1 && !read.empty() && !written.empty() && !any_read_and_written) {
    facts.caveats.push_back(fmt::format(
        "No partition is both read and written by name, so staleness is understated if the logs "
        "spell them differently: queries read {}, and writes change {}.",
        quote(read), quote(written)));
  }
}

}  // namespace lakesim
