#include "analysis/fit/cohorts.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "analysis/fit/schedules.h"

namespace lakesim::fitting {
namespace {

// What tables are compared by, from the strictest test to the loosest.
enum class Likeness : std::uint8_t { same_table, close, same_writes, rough, loose };

struct WriteTraits {
  WriteKind kind;
  double occasions;
  bool is_periodic;
  std::int64_t part_of_day;  // -1 unless the writes keep to one part of the day.
};

struct TableTraits {
  TableId id = 0;
  double reads = 0;
  double width = 0;   // Partitions in each read.
  double period = 0;  // Of its periodic reads, if they are a fair share.
  bool is_short_lived = false;
  std::uint16_t main_stream = 0;
  std::vector<WriteTraits> writes;
  double occasions = 0;  // Of all its writes.

  // The table's part in the reads, the look-ups, and the stale look-ups at a short and a long TTL.
  std::array<double, 4> shares{};
};

TableTraits traits_of(TableId id, const TableActivity& table, Duration span) {
  const auto reads = static_cast<double>(table.reads.size());
  TableTraits traits{
      .id = id,
      .reads = reads,
      .width = table.partition_reads / reads,
      .is_short_lived = reads > 1 && table.reads.back().at - table.reads.front().at < span / 8};
  std::map<float, double> by_period;
  std::map<std::uint16_t, double> by_stream;
  for (const Read& read : table.reads) {
    by_period[read.period] += read.period > 0 ? 4 : 1;
    ++by_stream[read.stream];
  }
  const auto count_of = [](const auto& entry) { return entry.second; };
  traits.period = std::ranges::max_element(by_period, {}, count_of)->first;
  traits.main_stream = std::ranges::max_element(by_stream, {}, count_of)->first;

  for (const auto& [kind, series] : table.writes) {
    Occasions occasions(span);
    occasions.add_table(series.times);
    const Phase phase(occasions.starts, std::chrono::days(1));
    traits.writes.push_back({kind, occasions.count(), period_of(occasions).has_value(),
                             phase.concentration > 0.5 ? std::llround(6 * phase.turn) % 6 : -1});
    traits.occasions += occasions.count();
  }
  // Roughly, as if reads and writes came at random. These only rank the tables.
  const auto stale_reads = [&](double ttl) {
    const double windows = to_seconds(span) / ttl;
    return reads * reads / (reads + windows) * std::min(1.0, traits.occasions / windows / 2);
  };
  traits.shares = {reads, reads + table.partition_reads, stale_reads(60), stale_reads(3600)};
  return traits;
}

// Values within about this factor of one another get the same number.
std::int64_t scale_of(double value, double factor) {
  return value > 0 ? std::llround(std::log(value) / std::log(factor)) : -1000;
}

using Description = std::vector<std::int64_t>;

void describe_writes(const TableTraits& table, Likeness likeness, Description& description) {
  if (likeness >= Likeness::rough) {
    description.push_back(scale_of(table.occasions, likeness == Likeness::rough ? 3 : 8));
  }
  for (const WriteTraits& writes : table.writes) {
    const bool is_main = 2 * writes.occasions > table.occasions;
    if (likeness == Likeness::rough && is_main) {
      description.push_back(static_cast<std::int64_t>(writes.kind.action));
    } else if (likeness < Likeness::rough && (is_main || writes.occasions > 2)) {
      description.insert(description.end(),
                         {static_cast<std::int64_t>(writes.kind.action), writes.kind.own ? 1 : 0,
                          scale_of(writes.occasions, 2), writes.is_periodic ? 1 : 0,
                          likeness == Likeness::close ? writes.part_of_day : 0});
    }
  }
}

// Tables with equal descriptions are alike.
Description describe(const Workload& workload, const TableTraits& table, Likeness likeness) {
  if (likeness == Likeness::same_table) {
    return {table.id};
  }
  // A handful of reads says little about a table's rate.
  constexpr double kFewReads = 6;
  const Catalog::Table entry = workload.catalog().table(table.id);
  const bool is_fine = likeness < Likeness::rough;
  Description description{
      entry.group, static_cast<std::int64_t>(workload.format_of(entry)),
      entry.is_partitioned() ? 1 : 0, table.is_short_lived ? 1 : 0,
      table.reads < kFewReads ? 0 : scale_of(table.reads, likeness == Likeness::loose ? 4 : 2)};
  if (likeness != Likeness::loose) {
    description.insert(description.end(),
                       {scale_of(table.period, 1.25), scale_of(table.width, is_fine ? 3 : 10),
                        static_cast<std::int64_t>(entry.shape->layout.format)});
  }
  if (is_fine) {
    description.insert(description.end(),
                       {scale_of(static_cast<double>(entry.shape->partitions), 4),
                        scale_of(static_cast<double>(entry.shape->files_per_partition), 10),
                        likeness == Likeness::close ? table.main_stream : 0});
  }
  describe_writes(table, likeness, description);
  return description;
}

std::vector<TableTraits> traits_of_read_tables(const Activity& activity) {
  std::vector<TableTraits> tables;
  decltype(TableTraits::shares) sums{};
  for (TableId id = 0; id < activity.tables.size(); ++id) {
    if (!activity.tables[id].reads.empty()) {
      tables.push_back(traits_of(id, activity.tables[id], activity.span));
      std::ranges::transform(sums, tables.back().shares, sums.begin(), std::plus());
    }
  }
  for (TableTraits& table : tables) {
    std::ranges::transform(table.shares, sums, table.shares.begin(),
                           [](double part, double sum) { return sum > 0 ? part / sum : 0; });
  }
  return tables;
}

// The largest part that the tables have in any of the figures that a fit must keep.
double importance_of(const std::vector<const TableTraits*>& tables) {
  decltype(TableTraits::shares) sums{};
  for (const TableTraits* table : tables) {
    std::ranges::transform(sums, table->shares, sums.begin(), std::plus());
  }
  return std::ranges::max(sums);
}

Cohort cohort_of(const std::vector<const TableTraits*>& tables, Activity& activity) {
  Cohort cohort;
  for (const TableTraits* table : tables) {
    cohort.tables.push_back(table->id);
  }
  std::ranges::sort(cohort.tables);
  for (const TableId table : cohort.tables) {
    for (Read& read : activity.tables[table].reads) {
      cohort.reads.push_back(&read);
    }
  }
  return cohort;
}

}  // namespace

std::vector<Cohort> find_cohorts(const Workload& workload, Activity& activity) {
  const std::vector<TableTraits> tables = traits_of_read_tables(activity);
  std::vector<const TableTraits*> left;
  for (const TableTraits& table : tables) {
    left.push_back(&table);
  }
  // The least importance of a cohort at each likeness. It bounds the number of cohorts.
  using enum Likeness;
  std::vector<Cohort> cohorts;
  for (const auto& [likeness, least] :
       {std::pair(same_table, 0.03), std::pair(close, 0.02), std::pair(same_writes, 0.01),
        std::pair(rough, 0.005), std::pair(loose, 0.0)}) {
    std::map<Description, std::vector<const TableTraits*>> alike;
    for (const TableTraits* table : std::exchange(left, {})) {
      alike[describe(workload, *table, likeness)].push_back(table);
    }
    for (const auto& [description, members] : alike) {
      if (importance_of(members) >= least) {
        cohorts.push_back(cohort_of(members, activity));
      } else {
        left.insert(left.end(), members.begin(), members.end());
      }
    }
  }
  std::ranges::stable_sort(cohorts, std::greater(), [](const Cohort& cohort) {
    return static_cast<double>(cohort.reads.size()) / static_cast<double>(cohort.tables.size());
  });
  return cohorts;
}

}  // namespace lakesim::fitting
