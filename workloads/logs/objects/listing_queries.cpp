#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string>

#include "base/text.h"
#include "workloads/logs/objects/object_events.h"
#include "workloads/logs/objects/object_log.h"

namespace lakesim {
namespace {

// One client's listings of one table within this time of the first are one query.
constexpr Duration kUsualListingWindow = std::chrono::seconds(1);

std::ptrdiff_t partition_levels(std::string_view partition) {
  return partition.empty() ? 0 : 1 + std::ranges::count(partition, '/');
}

// Tells the folders that hold a table's files from those that a reader only passes through, such
// as a database's folder, or a day's folder in a table that is partitioned by day and hour.
class TableFolders {
 public:
  explicit TableFolders(const LogNames& names) {
    const std::vector<std::string_view> partitions = names.partitions();
    for (std::size_t target = 0; target < partitions.size(); ++target) {
      std::ptrdiff_t& levels = levels_[names.tables()[names.targets()[target].table].name];
      levels = std::max(levels, partition_levels(partitions[target]));
    }
  }

  std::optional<ObjectPlace> place_of_listing(std::string_view prefix) const {
    ObjectPlace place = place_of_object(fmt::format("{}/part.parquet", prefix));
    const auto known = levels_.find(place.table);
    const std::ptrdiff_t levels = partition_levels(place.partition);
    const bool holds_files = known == levels_.end() ? place.names_database || levels > 0
                                                    : levels == 0 || levels >= known->second;
    return holds_files && place.role != ObjectRole::hidden ? std::optional(std::move(place))
                                                           : std::nullopt;
  }

 private:
  // How many partition columns the paths of each table's objects have.
  absl::flat_hash_map<std::string, std::ptrdiff_t> levels_;
};

}  // namespace

void claim_listings(const EventStore& store, LogSink& sink) {
  if (std::ranges::any_of(store.logs, &LogSummary::has_queries)) {
    if (store.objects->listings() > 0) {
      sink.note(fmt::format(
          "The bucket's log has {}, not replayed here because the queries are logged too.",
          counted(store.objects->listings(), "listing")));
    }
    return;
  }
  sink.use_query_window(kUsualListingWindow);
  std::optional<TableFolders> folders;
  std::string id;
  bool any_query = false;
  store.objects->each([&](const ObjectEvent& event, std::string_view key) {
    ReadClaim read{.target = event.target};
    if (event.operation == ObjectOperation::list) {
      const auto place = (folders ? *folders : folders.emplace(store.names)).place_of_listing(key);
      if (!place) {
        return;
      }
      read.target = sink.target(*place);
    } else if (event.operation != ObjectOperation::get || !event.is_commit) {
      return;
    }
    id = fmt::format("{} {}", event.client, store.names.targets()[read.target].table);
    const std::string_view client = store.objects->client_name(event.client);
    sink.query({.time = event.time,
                .reads = {&read, 1},
                .id = id,
                .is_partial = true,
                .stream = client.substr(client.rfind('/') + 1)});
    any_query = true;
  });
  if (any_query) {
    sink.caveat(
        "The queries are the bucket's listings, which are only the misses of the engines' caches. "
        "They understate demand, and cannot judge a TTL shorter than the one in force. Add an "
        "engine's own log of queries to replay those instead.");
  }
}

}  // namespace lakesim
