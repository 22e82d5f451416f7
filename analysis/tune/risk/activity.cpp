#include "analysis/tune/risk/activity.h"

#include <utility>

namespace lakesim {

LogActivity LogActivity::renumbered_for(const Catalog& catalog) const {
  const std::span<const TableId> ids = catalog.logged_ids();
  LogActivity activity{{}, length, queries, lacks_filters, {ids.begin(), ids.end()}};
  for (std::size_t i = 0; i < logged_ids.size(); ++i) {
    if (const auto traffic = tables.find(logged_ids[i]); traffic != tables.end()) {
      activity.tables[ids[i]] = traffic->second;
    }
  }
  return activity;
}

LogActivity survey_logs(const Model& model) {
  const Workload& workload = model.workload;
  const std::span<const TableId> ids = workload.catalog().logged_ids();
  LogActivity activity{.length = model.period.end(), .logged_ids = {ids.begin(), ids.end()}};
  if (workload.trace() == nullptr) {
    return activity;
  }
  absl::flat_hash_map<std::pair<TableId, Action>, Time> last_counted;
  std::int64_t with_filter = 0;
  std::int64_t without_filter = 0;
  const auto source =
      workload.trace()->replay(ids, model.scenario->replay, {}, workload.log_span());
  while (const Event* event = source->next()) {
    const bool is_outside = event->is_outside_period || model.period.is_over(event->at);
    if (event->is_query()) {
      activity.queries += is_outside ? 0 : 1;
      for (const TableRead& read : event->reads) {
        activity.tables[read.table].reads += is_outside ? 0 : 1;
        (read.filter != 0 ? with_filter : without_filter) += read.named.empty() ? 0 : 1;
      }
    } else if (const Action action = event->style->action;
               !is_outside || action == Action::overwrite_in_place) {
      const auto [last, is_first] = last_counted.try_emplace({event->table, action}, event->at);
      if (is_first || (!is_outside && event->at - last->second >= std::chrono::minutes(1))) {
        last->second = event->at;
        ++activity.tables[event->table].writes[action];
      }
    }
  }
  activity.lacks_filters = without_filter > with_filter;
  return activity;
}

}  // namespace lakesim
