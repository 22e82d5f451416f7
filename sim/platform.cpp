#include "sim/platform.h"

namespace lakesim {

void ClusterSettings::declare(Keys& keys) {
  keys.add("nodes", nodes, "Planning nodes. Each has its own caches.", Limits::between(1, 1000));
  keys.add("routing", routing, "Which node plans a query. `by_table` goes by its first table.");
  keys.add("restarts", restarts,
           "When a node restarts with empty caches. Each node follows the schedule on its own.");
}

void Weights::declare(Keys& keys) {
  const Limits sane = Limits::between(1, 1 << 30);
  const Limits of_many = Limits::between(1, 1 << 20);
  keys.add("schema", schema, "One table's schema.", sane);
  keys.add("name", name, "One partition name in a list.", of_many);
  keys.add("partition", partition, "One partition.", sane);
  keys.add("file", file, "One file in a listing.", of_many);
}

void Platform::declare(Keys& keys) {
  keys.add("metastore", metastore, "Serves schemas, partition names and partitions.");
  keys.add("object_store", object_store, "Serves listings and files.");
  keys.add("reader", reader, "How queries read the files that they listed.");
  keys.add("cluster", cluster, "The engine's nodes.");
  keys.add("weights", weights, "Memory for each cached item.");
}

}  // namespace lakesim
