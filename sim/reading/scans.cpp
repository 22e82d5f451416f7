#include "sim/reading/scans.h"

#include <algorithm>

#include "sim/formats/snapshot_planner.h"

namespace lakesim {

Time Scans::begin(Query& query) {
  const ReaderSettings& reader = world_->reader;
  query.action = 0;
  query.scan_length = {};
  for (QueryPart& part : query.parts()) {
    part.plan = ScanPlan(reader, part.table->file_format, part.size,
                         world_->platform.object_store.throughput);
    query.scan_length = std::max(query.scan_length, part.plan.length());
  }
  // A staging copy is made before the first scan, so the last scan looks back that far.
  const double all_actions =
      to_seconds(query.scan_length + reader.action_gap) * static_cast<double>(reader.actions);
  editor_->keep_history_for(reader.staging_copy ? from_seconds(all_actions) : query.scan_length);
  return end_of_scan(query);
}

Time Scans::end_of_scan(const Query& query) const {
  const double one_action = to_seconds(query.scan_length + world_->reader.action_gap);
  return query.planned_at + query.read_delay +
         from_seconds(one_action * static_cast<double>(query.action)) + query.scan_length;
}

std::optional<Time> Scans::end(Query& query) {
  const ReaderSettings& reader = world_->reader;
  const Time now = world_->kernel.now();
  const Time start = now - query.scan_length;
  const Time job_start = reader.staging_copy ? query.planned_at + query.read_delay : start;
  bool failed = false;
  for (QueryPart& part : query.parts()) {
    if (part.snapshot) {
      check_data_files(part);
    } else {
      scanner_.read(query, part, {job_start, start, now});
    }
    failed = failed || part.has_failed();
  }
  if (failed || ++query.action == reader.actions) {
    return std::nullopt;
  }
  return end_of_scan(query);
}

}  // namespace lakesim
