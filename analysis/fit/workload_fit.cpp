#include "analysis/fit/workload_fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <string>
#include <utility>

#include "analysis/fit/joins.h"
#include "analysis/fit/repeats.h"
#include "analysis/fit/samples.h"
#include "analysis/fit/selections.h"
#include "analysis/fit/write_links.h"

namespace lakesim::fitting {
namespace {

// A group of one-off tables is made large enough for a run this many times as long as the log.
constexpr double kSpareTables = 16;

// Up to eight equally likely sizes: the median of each eighth of the logged ones.
std::optional<WrittenSize> written_size_of(std::span<const WriteSeries* const> series) {
  std::vector<double> sizes;
  for (const WriteSeries* each : series) {
    for (const Bytes size : each->sizes) {
      sizes.push_back(static_cast<double>(size.count));
    }
  }
  const WriteStyle& style = series.front()->style;
  if (sizes.empty() || !style.writes_files()) {
    return style.file_size;
  }
  std::vector<Bytes> choices;
  for (int sixteenths = 1; sixteenths < 16; sixteenths += 2) {
    choices.push_back({std::llround(three_digits(quantile_of(sizes, sixteenths / 16.0)))});
  }
  return WrittenSize{.drawn = choice_among(choices)};
}

class WorkloadFitter {
 public:
  WorkloadFitter(const Workload& workload, Duration span)
      : workload_(workload), span_(span), activity_(record_activity(workload, span)) {
    for (TableActivity& table : activity_.tables) {
      mark_periodic_reads(table, span);
    }
    cohorts_ = find_cohorts(workload, activity_);
    fit_usual_profiles();
    for (const Cohort& cohort : cohorts_) {
      link_reads_to_writes(cohort, activity_, stream_profiles_, links_);
    }
    sources_ = find_query_sources(cohorts_, workload.streams(), activity_);
  }

  FittedWorkload fit() {
    for (std::size_t cohort = 0; cohort < cohorts_.size(); ++cohort) {
      add_group(cohort);
      add_writes(cohort);
    }
    const std::vector<std::vector<Join>> joins = fit_joins(cohorts_, sources_, activity_);
    for (std::size_t source = 0; source < sources_.size(); ++source) {
      add_queries(sources_[source], joins[source]);
    }
    return std::move(fitted_);
  }

 private:
  // The write streams of one cohort and kind.
  struct FittedWrites {
    std::vector<std::string> names;
    double count = 0;  // That they are expected to make within the span.
  };

  // A cohort with few events takes the hours and days of its stream, or of all writes of its kind.
  void fit_usual_profiles() {
    std::vector<std::vector<Time>> reads(workload_.streams().all().size());
    std::map<WriteKind, std::vector<Time>> writes;
    for (const TableActivity& table : activity_.tables) {
      for (const Read& read : table.reads) {
        if (read.period == 0) {
          reads[read.stream].push_back(read.at);
        }
      }
      for (const auto& [kind, series] : table.writes) {
        Occasions occasions(span_);
        occasions.add_table(series.times);
        if (!table.reads.empty() && !period_of(occasions)) {
          std::ranges::copy(occasions.starts, std::back_inserter(writes[kind]));
        }
      }
    }
    for (const std::vector<Time>& times : reads) {
      stream_profiles_.emplace_back(times, span_, RateProfile());
    }
    for (const auto& [kind, times] : writes) {
      write_profiles_[kind] = {times, span_, {}};
    }
  }

  // Rarely read tables are a sample of more, most of which the log happens not to show.
  double tables_behind(std::size_t position) const {
    const Cohort& cohort = cohorts_[position];
    const auto seen = static_cast<double>(cohort.tables.size());
    if (seen == 1 || std::ranges::any_of(sources_, [&](const QuerySource& source) {
          return source.cohort == position && source.periodic;
        })) {
      return seen;
    }
    const RateProfile profile(times_of(cohort.reads), span_,
                              stream_profiles_[cohort.reads.front()->stream]);
    return std::max(seen, fit_repeats(cohort.reads, profile, span_).tables);
  }

  // The mean of a figure over the cohort's tables, each weighted by its reads.
  template <class Figure>
  std::int64_t typical(const Cohort& cohort, Figure figure) const {
    double sum = 0;
    for (const TableId table : cohort.tables) {
      sum += static_cast<double>(figure(table)) *
             static_cast<double>(activity_.tables[table].reads.size());
    }
    return std::llround(sum / static_cast<double>(cohort.reads.size()));
  }

  TableShape shape_of(const Cohort& cohort) const {
    const Catalog& catalog = workload_.catalog();
    const Catalog::Table hottest = catalog.table(std::ranges::max(
        cohort.tables, {}, [&](TableId table) { return activity_.tables[table].reads.size(); }));
    TableShape shape = *hottest.shape;
    shape.partitions =
        typical(cohort, [&](TableId table) { return activity_.tables[table].initial_partitions; });
    shape.partitioned = shape.partitions == 0 && hottest.is_partitioned();
    shape.files_per_partition = typical(
        cohort, [&](TableId table) { return catalog.table(table).shape->files_per_partition; });
    shape.table_format.reset();
    if (const TableFormat format = workload_.format_of(hottest); format != TableFormat::hive) {
      shape.table_format = format;
      const std::int64_t commits = typical(cohort, [&](TableId table) {
        const TableShape& own = *catalog.table(table).shape;
        return own.history.commits.value_or(own.partitions) + activity_.tables[table].early_commits;
      });
      if (commits > 0 && commits != shape.partitions) {
        shape.history.commits = commits;
      }
    }
    return shape;
  }

  // The groups have no names of the log's tables, so that a fitted scenario can be shared.
  void add_group(std::size_t position) {
    const Cohort& cohort = cohorts_[position];
    const Catalog& catalog = workload_.catalog();
    const TableGroup& logged = catalog.groups()[catalog.table(cohort.tables[0]).group].settings;
    const auto seen = static_cast<double>(cohort.tables.size());
    const double tables = tables_behind(position);
    const bool is_one_off = tables > kSpareTables * seen;
    const double room = std::max(1.0, 0.9 * kMostTables / catalog.size());
    const std::string stem = logged.name == "other" ? "t" : logged.name + "_";
    fitted_.tables.push_back(
        {.name = fmt::format("{}{:02}", stem, position + 1),
         .count = std::llround(std::min(tables, seen * std::min(kSpareTables, room))),
         .shape = shape_of(cohort),
         .fresh_within = logged.fresh_within});
    fitted_.is_one_off.push_back(is_one_off);

    Reads joined = cohort.reads;
    std::erase_if(joined, [](const Read* read) { return !read->is_joined; });
    as_joined_.push_back(choice_of(position, joined.empty() ? cohort.reads : joined));
  }

  TableChoice choice_of(std::size_t cohort, const Reads& reads) const {
    TableChoice choice = fit_read_selections(reads);
    choice.tables = {{fitted_.tables[cohort].name}};
    return choice;
  }

  void add_writes(std::size_t position) {
    const Cohort& cohort = cohorts_[position];
    const TableGroup& group = fitted_.tables[position];
    const bool is_partitioned = group.shape.partitions > 0 || group.shape.partitioned;
    std::map<WriteKind, std::vector<const WriteSeries*>> by_kind;
    for (const TableId table : cohort.tables) {
      for (const auto& [kind, series] : activity_.tables[table].writes) {
        const bool needs_partitions =
            kind.action == Action::add_partition || kind.action == Action::drop_partition;
        if (is_partitioned || !needs_partitions) {
          by_kind[kind].push_back(&series);
        }
      }
    }
    const bool is_read_for_writes =
        2 * std::ranges::count(cohort.reads, 0U, &Read::link) < std::ssize(cohort.reads);
    for (const auto& [kind, series] : by_kind) {
      Occasions occasions(span_);
      for (const WriteSeries* each : series) {
        occasions.add_table(each->times);
      }
      // Tables that the log does not show are written like those that it does. But if writes bring
      // the reads, as with temporary tables, then the log has shown every write.
      const auto tables = static_cast<double>(*group.count);
      occasions.tables = is_read_for_writes ? tables : static_cast<double>(cohort.tables.size());
      WriteStyle style = series.front()->style;
      style.select = is_partitioned ? fit_write_selection(series) : std::nullopt;
      style.file_size = written_size_of(series);
      FittedWrites& made = writes_[{position, kind}];
      for (const Schedule& schedule : event_schedules(occasions, write_profiles_[kind])) {
        made.names.push_back(new_name(
            fmt::format("{}_{}{}", group.name, kind.own ? "own_" : "", name_of(kind.action))));
        made.count += schedule.mean_rate().per_second * to_seconds(span_) * tables;
        fitted_.writes.push_back({.name = made.names.back(),
                                  .tables = {{group.name}},
                                  .schedule = schedule,
                                  .style = style});
      }
    }
  }

  void add_queries(const QuerySource& source, const std::vector<Join>& joins) {
    const StreamSet::Stream& stream = workload_.streams().all()[source.stream];
    QueryStream queries{.first = choice_of(source.cohort, source.leads), .stream = stream.name};
    if (stream.fresh_within != kNever) {
      queries.fresh_within = stream.fresh_within;
    }
    for (const Join& join : joins) {
      TableChoice& choice = queries.joins.emplace_back(as_joined_[join.cohort]);
      choice.chance = readable_share(join.chance);
    }
    if (source.link != 0 && writes_.contains({source.cohort, links_[source.link - 1].kind})) {
      add_linked_queries(source, queries);
    } else if (source.periodic) {
      add_periodic_queries(source, queries);
    } else {
      add_random_queries(source, queries);
    }
  }

  void add_linked_queries(const QuerySource& source, QueryStream& queries) {
    const WriteLink& link = links_[source.link - 1];
    const FittedWrites& writes = writes_.at({source.cohort, link.kind});
    queries.arrival.delay = link.delay;
    queries.arrival.per_write = three_digits(std::max(1e-6, source.queries() / writes.count));
    for (const std::string& name : writes.names) {
      (link.is_before ? queries.arrival.before : queries.arrival.after) = Reference{name};
      add_named(source, link.is_before ? "before_writes" : "after_writes", queries);
    }
  }

  // One clock takes the tables in turn, so it runs as many times faster as there are tables.
  void add_periodic_queries(const QuerySource& source, QueryStream& queries) {
    const Cohort& cohort = cohorts_[source.cohort];
    Schedule& schedule = queries.arrival.schedule;
    schedule = *source.periodic;
    if (const std::int64_t tables = std::ssize(cohort.tables); tables > 1) {
      // Rounded up: a period just short of an equal TTL would turn misses into hits.
      schedule.every = std::chrono::ceil<std::chrono::microseconds>(*schedule.every / tables);
      schedule.jitter = schedule.jitter ? std::min(schedule.jitter, schedule.every) : std::nullopt;
      schedule.at.reset();
      queries.first.popularity.once = true;
    }
    const Occasions occasions = occasions_of(source.leads, cohort, span_);
    if (const double repeats = occasions.events - occasions.count(); repeats > 0) {
      const double gap = std::max(0.001, occasions.seconds_in_all / repeats);
      queries.repeats = {{readable_share(std::min(0.9995, repeats / occasions.events)),
                          {Drawn<Duration>::Kind::exponential, {readable_duration(gap)}}}};
    }
    add_named(source, "periodic", queries);
  }

  void add_random_queries(const QuerySource& source, QueryStream& queries) {
    const RateProfile profile(times_of(source.leads), span_, stream_profiles_[source.stream]);
    RepeatFit fit = fit_repeats(source.leads, profile, span_);
    queries.arrival.schedule = profile.poisson_schedule(fit.chains, span_);
    queries.repeats = std::move(fit.repeats);
    // Two streams that each took the tables in turn would both take the same ones.
    queries.first.popularity.once =
        fitted_.is_one_off[source.cohort] &&
        std::ranges::count(sources_, source.cohort, &QuerySource::cohort) == 1;
    add_named(source, "reads", queries);
  }

  void add_named(const QuerySource& source, std::string_view kind, const QueryStream& queries) {
    fitted_.queries.push_back(queries);
    fitted_.queries.back().name =
        new_name(fmt::format("{}_{}", fitted_.tables[source.cohort].name, kind));
  }

  std::string new_name(const std::string& stem) {
    const int uses = ++name_uses_[stem];
    return uses == 1 ? stem : fmt::format("{}_{}", stem, uses);
  }

  const Workload& workload_;
  Duration span_;
  Activity activity_;
  std::vector<Cohort> cohorts_;
  std::vector<RateProfile> stream_profiles_;
  std::map<WriteKind, RateProfile> write_profiles_;
  std::vector<WriteLink> links_;
  std::vector<QuerySource> sources_;

  FittedWorkload fitted_;
  std::vector<TableChoice> as_joined_;  // By cohort.
  std::map<std::pair<std::size_t, WriteKind>, FittedWrites> writes_;
  std::map<std::string, int> name_uses_;
};

}  // namespace

FittedWorkload fit_workload(const Workload& workload, Duration span) {
  return WorkloadFitter(workload, span).fit();
}

}  // namespace lakesim::fitting
