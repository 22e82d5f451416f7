#include "analysis/fit/sources.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace lakesim::fitting {
namespace {

// A read that is tied to a write must lead its query, to keep that timing. Otherwise the least read
// table leads: its reads depend most on when such queries come.
void choose_leading_reads(Activity& activity) {
  activity.for_each_query([&](const std::vector<Read*>& reads) {
    const Read* lead = std::ranges::min(reads, {}, [&](const Read* read) {
      return std::pair(read->link == 0, activity.tables[read->table].reads.size());
    });
    for (Read* read : reads) {
      read->is_joined = read != lead;
    }
  });
}

void merge_into(Reads& reads, const Reads& more) {
  const auto middle = reads.insert(reads.end(), more.begin(), more.end());
  std::inplace_merge(reads.begin(), middle, reads.end(), [](const Read* first, const Read* second) {
    return std::pair(first->table, first->at) < std::pair(second->table, second->at);
  });
}

std::vector<QuerySource> sources_of_cohort(const Cohort& cohort, std::size_t position,
                                           Duration span) {
  // By stream, link and scale of period.
  constexpr std::int64_t kNoPeriod = -1000;
  std::map<std::tuple<std::uint16_t, std::uint32_t, std::int64_t>, Reads> alike;
  for (Read* read : cohort.reads) {
    if (!read->is_joined) {
      const bool is_periodic = read->period > 0 && read->link == 0;
      const std::int64_t scale = is_periodic ? std::llround(4 * std::log(read->period)) : kNoPeriod;
      alike[{read->stream, read->link, scale}].push_back(read);
    }
  }
  std::vector<QuerySource> sources;
  std::map<std::uint16_t, Reads> at_random;
  for (auto& [key, leads] : alike) {
    const auto [stream, link, scale] = key;
    std::optional<Schedule> periodic;
    // A periodic stream of a scenario visits all the tables of its group.
    if (scale != kNoPeriod && 10 * times_by_table(leads).size() >= 7 * cohort.tables.size()) {
      periodic = periodic_schedule(occasions_of(leads, cohort, span));
    }
    if (periodic || link != 0) {
      sources.push_back({position, stream, link, periodic, std::move(leads)});
    } else {
      merge_into(at_random[stream], leads);
    }
  }
  for (auto& [stream, leads] : at_random) {
    sources.push_back({.cohort = position, .stream = stream, .leads = std::move(leads)});
  }
  return sources;
}

// With many streams and many cohorts, most sources are tiny. Each cohort's tiny random ones become
// one, under the stream that has lost the most queries in this way. So each cohort keeps its
// queries, and each stream nearly does.
void pool_small_sources(std::vector<QuerySource>& sources, const StreamSet& streams,
                        double queries) {
  std::vector<double> of_stream(streams.all().size());
  std::vector<double> largest(of_stream.size());
  for (const QuerySource& source : sources) {
    of_stream[source.stream] += source.queries();
    largest[source.stream] = std::max(largest[source.stream], source.queries());
  }
  const auto is_small = [&](const QuerySource& source) {
    const bool has_own_limit = streams.all()[source.stream].fresh_within != kNever;
    return source.link == 0 && !source.periodic && source.queries() < queries / 200 &&
           source.queries() < largest[source.stream] &&
           source.queries() < (has_own_limit ? 0.005 : 0.2) * of_stream[source.stream];
  };
  std::vector<double> owed(of_stream.size());
  std::map<std::size_t, Reads> pools;
  for (const QuerySource& source : sources) {
    if (is_small(source)) {
      owed[source.stream] += source.queries();
      merge_into(pools[source.cohort], source.leads);
    }
  }
  std::erase_if(sources, is_small);
  for (auto& [cohort, leads] : pools) {
    const auto stream = static_cast<std::uint16_t>(std::ranges::max_element(owed) - owed.begin());
    owed[stream] -= static_cast<double>(leads.size());
    sources.push_back({.cohort = cohort, .stream = stream, .leads = std::move(leads)});
  }
  std::ranges::stable_sort(sources, {}, &QuerySource::cohort);
}

}  // namespace

Occasions occasions_of(const Reads& leads, const Cohort& cohort, Duration span) {
  Occasions occasions(span);
  for (const std::vector<Time>& times : times_by_table(leads)) {
    occasions.add_table(times);
  }
  occasions.tables = static_cast<double>(cohort.tables.size());
  return occasions;
}

std::vector<QuerySource> find_query_sources(const std::vector<Cohort>& cohorts,
                                            const StreamSet& streams, Activity& activity) {
  choose_leading_reads(activity);
  std::vector<QuerySource> sources;
  for (std::size_t i = 0; i < cohorts.size(); ++i) {
    for (QuerySource& source : sources_of_cohort(cohorts[i], i, activity.span)) {
      sources.push_back(std::move(source));
    }
  }
  pool_small_sources(sources, streams, static_cast<double>(activity.queries));
  for (std::uint32_t i = 0; i < sources.size(); ++i) {
    for (Read* read : sources[i].leads) {
      read->source = i;
    }
  }
  return sources;
}

}  // namespace lakesim::fitting
