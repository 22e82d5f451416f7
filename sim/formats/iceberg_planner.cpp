#include "sim/formats/iceberg_planner.h"

#include <algorithm>

namespace lakesim {

Plan IcebergPlanner::plan(Query& query, QueryPart& part) {
  Table& table = *part.table;
  co_await lookups_->look_up(query, Tier::schema, {&table.key, 1}, {&part.schema, 1});
  if (!table_is_found(*lookups_, query, part)) {
    co_return;
  }
  auto& snapshot = part.schema.value->as<Schema>().snapshot->as<IcebergSnapshot>();
  read_snapshot(query, part, snapshot, Tier::schema, part.schema);

  if (!pointer_has_metadata(query, part)) {
    const bool through_cache = !world_->planning().metadata_with_pointer;
    if (!world_->platform.metastore.returns_metadata) {
      query.keys.assign(1, snapshot.metadata_json->key);
      co_await open_files(query, through_cache);
      if (!found_all_files(query, part)) {
        co_return;
      }
    }
    if (snapshot.manifest_list) {
      query.keys.assign(1, snapshot.manifest_list->key);
      co_await open_files(query, through_cache);
      if (!found_all_files(query, part)) {
        co_return;
      }
    }
  }

  choose_manifests(query, part, snapshot);
  if (world_->planning().wants_statistics(query.part_count)) {  // They are in the manifests.
    co_await open_files(query);
  }
  co_await open_files(query);
  found_all_files(query, part);
}

// Some engines cache a table object, which holds `metadata.json` and the manifest list as well as
// the pointer. They open those only for a pointer that was just loaded, or that a refresh changed.
bool IcebergPlanner::pointer_has_metadata(const Query& query, const QueryPart& part) {
  if (!world_->planning().metadata_with_pointer) {
    return false;
  }
  const Time made = part.snapshot->born;
  const auto [held, is_new] =
      metadata_held_.try_emplace({query.node->number(), part.table->key}, made);
  const bool is_same = std::exchange(held->second, made) == made && !is_new;
  return is_same && !query.started_loads;
}

void IcebergPlanner::find_wanted_ranks(const QueryPart& part) {
  const auto& history = part.table->history->as<IcebergHistory>();
  wanted_.clear();
  if (part.table->names ? part.named.empty() && part.select->is_all() : !part.ordinals.empty()) {
    wanted_.push_back({0, ~PartitionRank{0}});
  } else if (!part.named.empty()) {  // The filter holds, whether or not the partitions exist.
    for (const PartitionLabel label : part.named) {
      wanted_.push_back({history.rank_of_label(label), history.rank_of_label(label) + 1});
    }
  } else if (part.table->logged == nullptr) {
    wanted_ = part.ordinals;
  } else {
    for (const auto [begin, end] : part.ordinals) {
      for (std::uint32_t ordinal = begin; ordinal < end; ++ordinal) {
        wanted_.push_back({history.rank_of(ordinal), history.rank_of(ordinal) + 1});
      }
    }
  }
  std::ranges::sort(wanted_, {}, &Stretch::begin);
}

// A manifest is opened if a wanted partition lies within its range, even if it has no file of it.
void IcebergPlanner::choose_manifests(Query& query, const QueryPart& part,
                                      const IcebergSnapshot& snapshot) {
  find_wanted_ranks(part);
  query.keys.clear();
  if (wanted_.empty()) {
    return;
  }
  const Stretch whole{wanted_.front().begin, wanted_.back().end};
  const bool has_gaps = wanted_.size() > 1;
  const auto meets_wanted = [&](const IcebergSnapshot::Listed& listed) {
    const auto next = std::ranges::partition_point(
        wanted_, [&](Stretch each) { return each.end <= listed.lowest; });
    return next->begin <= listed.highest;
  };
  for (const IcebergSnapshot::Listed& listed : snapshot.manifests()) {
    if (listed.highest >= whole.begin && listed.lowest < whole.end &&
        (!has_gaps || meets_wanted(listed))) {
      query.keys.push_back(listed.manifest->key);
    }
  }
}

}  // namespace lakesim
