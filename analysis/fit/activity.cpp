#include "analysis/fit/activity.h"

#include <algorithm>
#include <utility>

#include "analysis/inspect/walk.h"

namespace lakesim::fitting {
namespace {

// So many of a series' extents and sizes are enough to know their distribution.
constexpr std::size_t kMostDetailsKept = 256;

// How many partitions are newer. One that is not there is taken to be the next to come.
std::uint32_t distance_from_newest(const WalkedPartitions& partitions, PartitionLabel label) {
  const std::uint32_t back = partitions.back_of(label);
  return back < partitions.size() ? back : 0;
}

void set_extent(Read& read, const WalkedRead& walked) {
  const WalkedPartitions& all = *walked.all_partitions;
  const std::span<const PartitionLabel> taken = walked.partitions;
  read.partitions = static_cast<std::uint32_t>(taken.size());
  if (taken.size() >= all.size() || taken.empty()) {
    read.extent = taken.size() >= all.size() ? Read::Extent::all : Read::Extent::none;
    return;
  }
  // Of the partitions that a log names, the newer nearly always have the higher labels.
  const PartitionLabel oldest = walked.is_oldest_first ? taken.front() : std::ranges::min(taken);
  const PartitionLabel newest = walked.is_oldest_first ? taken.back() : std::ranges::max(taken);
  const std::uint32_t one_end = distance_from_newest(all, newest);
  const std::uint32_t other_end = oldest == newest ? one_end : distance_from_newest(all, oldest);
  read.back = std::min(one_end, other_end);
  const std::uint32_t reach = std::max(one_end, other_end) - read.back + 1;
  if (reach > 2 * taken.size() && 4 * reach > all.size()) {
    read.extent = Read::Extent::scattered;
  } else {
    read.extent = read.back == 0 ? Read::Extent::newest : Read::Extent::older;
  }
}

class WriteRecorder {
 public:
  WriteRecorder(const Workload& workload, Activity& activity)
      : workload_(workload), activity_(activity), last_commits_(activity.tables.size()) {}

  void add(const WalkedWrite& write) {
    const Event& event = write.event;
    TableActivity& table = activity_.tables[event.table];
    const bool continues_commit =
        std::exchange(last_commits_[event.table], event.commit) == event.commit &&
        event.commit != 0;
    if (!event.is_outside_period) {
      if (changes_existing_table(event)) {
        add_to_series(write, table, continues_commit);
      }
    } else if (event.at == Time()) {
      const bool drops = event.style->action == Action::drop_partition;
      table.initial_partitions =
          std::max<std::int64_t>(0, std::int64_t{write.all_partitions.size()} - (drops ? 1 : 0));
      table.early_commits += continues_commit ? 0 : 1;
    }
  }

 private:
  // A fitted table lives through the whole run. So its drops are left out, and it is made again
  // wherever the log makes a table that has been used before.
  bool changes_existing_table(const Event& write) const {
    const TableActivity& table = activity_.tables[write.table];
    if (write.style->action == Action::create_table) {
      return !table.reads.empty() || !table.writes.empty();
    }
    return write.style->action != Action::drop_table;
  }

  void add_to_series(const WalkedWrite& write, TableActivity& table, bool continues_commit) const {
    const Event& event = write.event;
    const Action action = event.style->action;
    WriteSeries& series = table.writes[{action, event.style->own}];
    if (series.times.empty()) {
      series.style = *event.style;
      // A replay takes a logged commit that names no partition to change them all.
      series.style.outdates_every_query |= action == Action::commit_snapshot && !event.partition &&
                                           !event.style->select &&
                                           workload_.catalog().table(event.table).logged != nullptr;
    }
    const bool is_detailed = series.extents.size() < kMostDetailsKept;
    const std::uint32_t back = is_detailed && event.partition
                                   ? distance_from_newest(write.all_partitions, *event.partition)
                                   : 0;
    // A scenario's write can change several partitions, but it adds only one.
    if (!series.times.empty() && series.times.back() == event.at && event.partition &&
        action != Action::add_partition && (continues_commit || is_hive(event.table))) {
      if (is_detailed) {
        WriteSeries::Extent& extent = series.extents.back();
        extent = {std::min(extent.back, back), extent.partitions + 1};
      }
      return;
    }
    series.times.push_back(event.at);
    if (is_detailed) {
      series.drops_of_oldest += !event.partition || back + 1 == write.all_partitions.size() ? 1 : 0;
      series.extents.push_back({back, 1});
    }
    if (event.file_size && series.sizes.size() < kMostDetailsKept) {
      series.sizes.push_back(*event.file_size);
    }
  }

  bool is_hive(TableId table) const {
    return workload_.format_of(workload_.catalog().table(table)) == TableFormat::hive;
  }

  const Workload& workload_;
  Activity& activity_;
  std::vector<std::uint32_t> last_commits_;  // By TableId.
};

}  // namespace

Activity record_activity(const Workload& workload, Duration span) {
  Activity activity{.span = span};
  activity.tables.resize(workload.catalog().size());
  for (TableId table = 0; table < activity.tables.size(); ++table) {
    activity.tables[table].initial_partitions = workload.catalog().table(table).shape->partitions;
  }
  const auto on_read = [&](const WalkedRead& read) {
    TableActivity& table = activity.tables[read.table];
    activity.queries += read.starts_query ? 1 : 0;
    activity.query_reads.push_back(
        {read.table, static_cast<std::uint32_t>(table.reads.size()), read.starts_query});
    table.partition_reads += static_cast<double>(read.partitions.size());
    const auto stream = static_cast<std::uint16_t>(workload.streams().position_of(read.stream));
    table.reads.push_back({.at = read.at, .table = read.table, .stream = stream});
    set_extent(table.reads.back(), read);
  };
  WriteRecorder writes(workload, activity);
  walk_workload(workload, {}, span, on_read, [&](const WalkedWrite& write) { writes.add(write); });
  return activity;
}

std::vector<Time> times_of(const Reads& reads) {
  std::vector<Time> times(reads.size());
  std::ranges::transform(reads, times.begin(), &Read::at);
  return times;
}

std::vector<std::vector<Time>> times_by_table(const Reads& reads) {
  std::vector<std::vector<Time>> times;
  for (std::size_t i = 0; i < reads.size(); ++i) {
    if (i == 0 || reads[i]->table != reads[i - 1]->table) {
      times.emplace_back();
    }
    times.back().push_back(reads[i]->at);
  }
  return times;
}

}  // namespace lakesim::fitting
