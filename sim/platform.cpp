#include "sim/platform.h"

namespace lakesim {

void ClusterSettings::declare(Options& options) {
  options.add("nodes", nodes, "Planning nodes. Each has its own caches.", Limits::between(1, 1000));
  options.add("routing", routing, "Which node plans a query. `by_table` goes by its first table.");
  options.add("restarts", restarts,
              "When a node restarts with empty caches. Each node follows the schedule on its own.");
}

Weights::Weights() : PerTier<Bytes>{} {
  for (const Tier tier : all_of<Tier>()) {
    (*this)[tier] = definition_of(tier).weight.usual;
  }
}

void Weights::declare(Options& options) {
  for (const Tier tier : all_of<Tier>()) {
    const TierDefinition::Weight& weight = definition_of(tier).weight;
    options.add(weight.option, (*this)[tier], weight.help,
                Limits::between(1, static_cast<double>(weight.most.count)));
  }
}

CallSize Platform::size_of(Call call, std::int64_t items) const {
  switch (call) {
    case Call::get_partition_names:
      return metastore.call_for_names(items);
    case Call::get_partitions:
      return metastore.call_for_partitions(items);
    case Call::list_objects:
      return object_store.call_for_files(items);
    case Call::get_object:
      return object_store.call_for_object({items});
    case Call::get_table:
      break;
  }
  return {};
}

void Platform::declare(Options& options) {
  options.add("metastore", metastore,
              "Serves schemas, partition names, partitions and statistics.");
  options.add("object_store", object_store, "Serves listings and files.");
  options.add("reader", reader, "How queries read the files that they listed.");
  options.add("cluster", cluster, "The engine's nodes.");
  options.add("weights", weights, "Memory for each cached item.");
}

}  // namespace lakesim
