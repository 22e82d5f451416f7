#include "sim/lake/initial_age.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "sim/formats/history.h"

namespace lakesim {
namespace {

// A stream that has not chosen a partition in this many writes is taken never to choose it.
constexpr int kMostWritesTried = 256;

// Where a partition stands in its table's history.
struct PartitionAge {
  std::uint32_t ordinal;
  double seconds;  // Since it was added.
};

double partitions_added_per_second(const Workload& workload, const Table& table) {
  double rate = 0;
  for (const WriteStream* stream : workload.streams_writing(table.group)) {
    if (stream->style.action == Action::add_partition) {
      rate += stream->schedule.mean_rate().per_second;
    }
  }
  return rate;
}

// Goes back through a stream's writes before time 0, to the last that changed the partition, or the
// table if none is given. Returns the seconds from that write to time 0.
double since_last_write(const WriteStream& stream, const Table& table,
                        const std::optional<PartitionAge>& partition, double added_per_second,
                        Random& random) {
  const double never = to_seconds(kLongest);
  const double rate = stream.schedule.mean_rate().per_second;
  if (rate == 0) {
    return never;
  }
  const bool is_periodic = !stream.schedule.poisson;
  double back = (is_periodic ? random.uniform() : random.exponential()) / rate;
  if (!partition) {
    return back;
  }
  std::vector<Stretch> chosen;
  for (int tried = 0; tried < kMostWritesTried && back < partition->seconds; ++tried) {
    const double count = static_cast<double>(table.shape->partitions) - back * added_per_second;
    stream.style.selection().choose(static_cast<std::uint32_t>(std::max(0.0, std::ceil(count))),
                                    random.branch(), chosen);
    if (std::ranges::any_of(chosen, [&](Stretch each) {
          return each.begin <= partition->ordinal && partition->ordinal < each.end;
        })) {
      return back;
    }
    back += (is_periodic ? 1 : random.exponential()) / rate;
  }
  return never;
}

}  // namespace

Duration age_at_start(const Workload& workload, Lake& lake, Tier tier, LakeKey key) {
  const Table& table = lake.table_of(tier, key);
  double age = to_seconds(kLongest);
  if (table.logged != nullptr) {
    // A log does not show what came before it, so its own mean time between writes stands in.
    age = to_seconds(workload.trace()->facts().last_event) /
          static_cast<double>(1 + table.logged->writes);
  }

  const double added_per_second = partitions_added_per_second(workload, table);
  std::optional<PartitionAge> partition;
  if (table.names && !table.history && (tier == Tier::partitions || tier == Tier::files)) {
    const std::uint32_t ordinal = tier == Tier::partitions
                                      ? lake.partition(key).ordinal
                                      : lake.resource(tier, key)->as<Directory>().ordinal;
    if (added_per_second > 0) {
      const auto newer = static_cast<double>(table.shape->partitions - 1 - ordinal);
      age = std::min(age, std::max(0.0, newer + 0.5) / added_per_second);
    }
    partition = {ordinal, age};
  }

  Random random(RandomKey{table.id}.with(name_of(tier)).with(partition ? partition->ordinal : 0));
  for (const WriteStream* stream : workload.streams_writing(table.group)) {
    const Action action = stream->style.action;
    // A partition that is there at time 0 has not been dropped.
    const bool changes_it = table.history ? tier == table.history->pointer().first
                                          : supersedes(action, tier, table.names != nullptr);
    if (changes_it && (!partition || action != Action::drop_partition)) {
      age = std::min(age, since_last_write(*stream, table, partition, added_per_second, random));
    }
  }
  return from_seconds(age);
}

}  // namespace lakesim
