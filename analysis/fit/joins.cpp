#include "analysis/fit/joins.h"

#include <algorithm>
#include <functional>

namespace lakesim::fitting {
namespace {

struct JoinedPair {
  std::size_t source;
  std::size_t cohort;
  double logged = 0;
  double fitted = 0;
};

// Every pair of a source and a cohort, with the joins that the log has of it.
std::vector<JoinedPair> count_joins(const std::vector<Cohort>& cohorts, std::size_t sources,
                                    Activity& activity) {
  std::vector<std::size_t> cohort_of_table(activity.tables.size());
  for (std::size_t cohort = 0; cohort < cohorts.size(); ++cohort) {
    for (const TableId table : cohorts[cohort].tables) {
      cohort_of_table[table] = cohort;
    }
  }
  std::vector<JoinedPair> pairs;
  for (std::size_t i = 0; i < sources * cohorts.size(); ++i) {
    pairs.push_back({i / cohorts.size(), i % cohorts.size()});
  }
  activity.for_each_query([&](const std::vector<Read*>& reads) {
    const std::size_t source = (*std::ranges::find(reads, false, &Read::is_joined))->source;
    for (const Read* read : reads) {
      pairs[source * cohorts.size() + cohort_of_table[read->table]].logged +=
          read->is_joined ? 1 : 0;
    }
  });
  return pairs;
}

}  // namespace

std::vector<std::vector<Join>> fit_joins(const std::vector<Cohort>& cohorts,
                                         const std::vector<QuerySource>& sources,
                                         Activity& activity) {
  std::vector<JoinedPair> pairs = count_joins(cohorts, sources.size(), activity);
  std::vector<double> to_make(sources.size());
  std::vector<double> to_get(cohorts.size());
  for (JoinedPair& pair : pairs) {
    if (pair.logged >= 0.25 * sources[pair.source].queries()) {
      pair.fitted = pair.logged;
    } else {
      to_make[pair.source] += pair.logged;
      to_get[pair.cohort] += pair.logged;
    }
  }
  // Each step uses up a source or a cohort, so there are fewer steps than there are of both. The
  // pairs that the log has most often come first.
  std::ranges::stable_sort(pairs, std::greater(), &JoinedPair::logged);
  for (JoinedPair& pair : pairs) {
    const QuerySource& source = sources[pair.source];
    // A query should seldom draw the same table twice, as its second look-up would be a sure hit.
    const auto tables = static_cast<double>(cohorts[pair.cohort].tables.size());
    const double most_per_query =
        source.cohort == pair.cohort ? (tables - 1) / 50 : 1 + tables / 50;
    const double room = std::max(0.0, most_per_query * source.queries() - pair.fitted);
    const double joins = std::min({to_make[pair.source], to_get[pair.cohort], room});
    pair.fitted += joins;
    to_make[pair.source] -= joins;
    to_get[pair.cohort] -= joins;
  }

  std::vector<std::vector<Join>> joins(sources.size());
  for (const JoinedPair& pair : pairs) {
    for (double left = pair.fitted / sources[pair.source].queries(); left > 1e-4; left -= 1) {
      joins[pair.source].push_back({pair.cohort, std::min(left, 1.0)});
    }
  }
  return joins;
}

}  // namespace lakesim::fitting
