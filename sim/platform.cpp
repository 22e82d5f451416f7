#include "sim/platform.h"

namespace lakesim {

void ClusterSettings::declare(Options& options) {
  options.add("nodes", nodes, "Planning nodes. Each has its own caches.", Limits::between(1, 1000));
  options.add("routing", routing, "Which node plans a query. `by_table` goes by its first table.");
  options.add("restarts", restarts,
              "When a node restarts with empty caches. Each node follows the schedule on its own.");
}

void Weights::declare(Options& options) {
  const Limits sane = Limits::between(1, 1 << 30);
  const Limits of_many = Limits::between(1, 1 << 20);
  options.add("schema", schema, "One table's schema.", sane);
  options.add("name", name, "One partition name in a list.", of_many);
  options.add("partition", partition, "One partition.", sane);
  options.add("file", file, "One file in a listing.", of_many);
}

void Platform::declare(Options& options) {
  options.add("metastore", metastore, "Serves schemas, partition names and partitions.");
  options.add("object_store", object_store, "Serves listings and files.");
  options.add("reader", reader, "How queries read the files that they listed.");
  options.add("cluster", cluster, "The engine's nodes.");
  options.add("weights", weights, "Memory for each cached item.");
}

}  // namespace lakesim
