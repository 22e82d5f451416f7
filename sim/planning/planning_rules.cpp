#include "sim/planning/planning_rules.h"

namespace lakesim {

void PlanningRules::declare(Options& options) {
  options.add("names_by", names_by,
              "Whether one list of partition names is cached for each table, or one for each "
              "partition filter that queries write for it.");
  options.add("partitions_with_names", partitions_with_names,
              "The call for partition names returns the partitions too, so the tier `partitions` "
              "is never looked up.");
  options.add("first_batch", first_batch,
              "If set, a query takes its partitions in batches that start at this size and double. "
              "Each batch is looked up and loaded before the next.");
  options.add("largest_batch", largest_batch, "Those batches stop doubling at this size.");
  options.add("newest_first", newest_first, "Whether a query takes its newest partitions first.");
  options.add("statistics_for", statistics_for,
              "Which queries look up the tier `statistics`. For a partitioned table, they first "
              "look up the partitions whose statistics they want, in one batch.");
  options.add("statistics_sample", statistics_sample,
              "The most partitions of one table whose statistics a query looks up.");
  options.add("statistics_load_alone", statistics_load_alone,
              "Each load of statistics fetches the table, and its partitions if it has any, with "
              "calls of its own. It neither uses nor fills the other tiers.");
  options.add("statistics_repeat_names", statistics_repeat_names,
              "A query that wants statistics, and has selected several partitions, looks up the "
              "names again with that set as its filter.");
  options.add("missing_partition", missing_partition,
              "What a query does when a partition in its list of names turns out to be dropped.");
  options.add("missing_folder", missing_folder,
              "What a query does when a location that it lists has been deleted. To skip it is to "
              "take it as empty.");
  options.add("recheck_empty_folders", recheck_empty_folders,
              "Each query makes one more LIST for each empty listing, cached or not, to see "
              "whether the folder exists.");
  options.add("writes_look_up_schema", writes_look_up_schema,
              "The engine's own writes look up their table through the cache, and so load its "
              "schema. These calls are not counted.");
  options.add("metadata_with_pointer", metadata_with_pointer,
              "An Iceberg table's `metadata.json` and manifest list are loaded with its pointer, "
              "and kept with it in the tier `schema`. Only manifests go in `metadata_files`.");
  options.add("delta_log", delta_log,
              "How a Delta table's newest version is found: by a LIST of its log, or on every "
              "query by GETs of one commit after another. Then `files` holds the version last "
              "seen and `metadata_files` the list of data files, and no answer is stale.");
}

}  // namespace lakesim
