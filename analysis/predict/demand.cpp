#include "analysis/predict/demand.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/predict/selection_profile.h"
#include "base/text.h"
#include "sim/formats/table_formats.h"

namespace lakesim {
namespace {

using RateRows = std::vector<std::vector<double>>;

// Replaces each run of nearly equal columns with its mean, and gives the runs' lengths. The error
// is of second order in their spread.
std::vector<double> merge_alike_columns(RateRows& rows, std::size_t columns) {
  constexpr double kSpread = 0.1;
  std::vector<double> lengths;
  for (std::size_t first = 0, end = 1; first < columns; ++end) {
    const auto goes_on = [&](const std::vector<double>& row) {
      return std::abs(row[end] - row[first]) <= kSpread * row[first];
    };
    if (end < columns && std::ranges::all_of(rows, goes_on)) {
      continue;
    }
    const auto length = static_cast<double>(end - first);
    for (std::vector<double>& row : rows) {
      row[lengths.size()] = std::accumulate(&row[first], row.data() + end, 0.0) / length;
    }
    lengths.push_back(length);
    first = end;
  }
  for (std::vector<double>& row : rows) {
    row.resize(lengths.size());
  }
  return lengths;
}

std::vector<const TableChoice*> table_choices_of(const QueryStream& stream) {
  std::vector<const TableChoice*> choices{&stream.first};
  for (const TableChoice& join : stream.joins) {
    choices.push_back(&join);
  }
  return choices;
}

std::string unmet_assumption_in_stream(const QueryStream& stream) {
  const auto moves = [](const TableChoice* choice) {
    return choice->popularity.once || choice->popularity.drift;
  };
  if (!stream.arrival.schedule.poisson || stream.arrival.schedule.bursts ||
      stream.repeat_chance() > 0) {
    return fmt::format("the queries of {} are not Poisson: they are scheduled, bursty or repeated",
                       quote(stream.name));
  }
  const auto varies = [](const TableChoice* choice) {
    return !choice->sometimes.empty() || choice->chance != Share{1};
  };
  if (stream.arrival.schedule.has_factors() ||
      std::ranges::any_of(table_choices_of(stream), varies)) {
    return fmt::format("{} uses by_hour, by_day, sometimes or a join's chance", quote(stream.name));
  }
  if (std::ranges::any_of(table_choices_of(stream), moves)) {
    return fmt::format("the popularity of tables in {} changes over time", quote(stream.name));
  }
  return {};
}

std::string unmet_assumption_in_model(const Model& model) {
  const Platform& platform = model.scenario->platform;
  if (model.workload.trace() != nullptr) {
    return "a log's queries are not Poisson, and theory can be several times off for them";
  }
  if (model.scenario->catalog) {
    return "a catalog file gives the tables of one group different shapes";
  }
  if (std::ranges::any_of(model.scenario->tables, [](const TableGroup& group) {
        return group.shape.partitioned && group.shape.partitions == 0;
      })) {
    return "some tables start empty, so the caches have no steady state";
  }
  if (model.workload.has_query_settings()) {
    return "queries carry their own cache settings";
  }
  for (const CachePlan& plan : model.caches) {
    if (!std::ranges::all_of(plan.left_out, [](const auto& tables) { return tables.empty(); })) {
      return "a policy caches only some of a group's tables";
    }
  }
  if (platform.cluster.restarts) {
    return "nodes restart, so the caches have no steady state";
  }
  for (const auto* service : {&platform.metastore.service, &platform.object_store.service}) {
    if (service->can_refuse() || !service->slow_periods.empty()) {
      return "calls can be refused, time out or slow down";
    }
  }
  for (const QueryStream& stream : model.scenario->queries) {
    if (platform.cluster.nodes > 1 && platform.cluster.routing == Routing::by_table &&
        !stream.joins.empty()) {
      return "queries are routed by their first table, so the tables that they join reach the "
             "nodes unevenly";
    }
    if (std::string unmet_assumption = unmet_assumption_in_stream(stream);
        !unmet_assumption.empty()) {
      return unmet_assumption;
    }
  }
  return {};
}

void add_reads(std::vector<GroupDemand>& groups, const Catalog& catalog, const QueryStream& stream,
               const TableChoice& choice) {
  const TableSet tables(catalog, choice.tables);
  std::vector<double> rates = choice.popularity.weights(tables.size());
  const double scale =
      stream.arrival.schedule.poisson->per_second / std::reduce(rates.begin(), rates.end());
  std::ranges::for_each(rates, [&](double& rate) { rate *= scale; });
  auto first = rates.begin();
  for (const std::uint32_t group : tables.groups()) {
    const auto end = first + catalog.groups()[group].tables.count;
    groups[group].reads.push_back({&stream, &choice, std::reduce(first, end), {first, end}});
    first = end;
  }
}

// The second look-up of a table in one query is a sure hit, which no Poisson stream gives.
void check_self_joins(GroupDemand& group) {
  constexpr double kMostRepeats = 0.004;
  double repeats = 0;
  double all = 0;
  for (auto read = group.reads.begin(); read != group.reads.end(); ++read) {
    all += read->rate;
    for (auto other = group.reads.begin(); other != read; ++other) {
      if (other->stream == read->stream) {
        repeats +=
            std::inner_product(read->rates.begin(), read->rates.end(), other->rates.begin(), 0.0) /
            read->stream->arrival.schedule.poisson->per_second;
      }
    }
  }
  if (repeats > kMostRepeats * all) {
    group.unmet_assumptions.fill("queries often join a table to itself, so look-ups come in pairs");
  }
}

void check_writes(GroupDemand& group) {
  for (const WriteStream* stream : group.writes) {
    const Action action = stream->style.action;
    const std::string changes_keys =
        fmt::format("the writes of {} change which keys exist", quote(stream->name));
    if (action == Action::create_table || action == Action::drop_table) {
      group.unmet_assumptions.fill(changes_keys);
    } else if (action == Action::refresh_table) {
      group.unmet_assumptions.fill(fmt::format("{} empties the cache", quote(stream->name)));
    } else if (group.format != TableFormat::hive) {
      if (action == Action::add_partition && stream->style.retention != kNever) {
        group.unmet_assumptions.fill(
            fmt::format("the retention of {} makes commits of its own", quote(stream->name)));
      }
    } else if (action == Action::drop_partition ||
               (action == Action::add_partition && stream->style.retention != kNever)) {
      group.unmet_assumptions[Tier::partition_names] = changes_keys;
      group.unmet_assumptions[Tier::partitions] = group.unmet_assumptions[Tier::files] =
          changes_keys;
    } else if (action == Action::move_partition || action == Action::compact) {
      group.unmet_assumptions[Tier::files] = changes_keys;
    } else if (action == Action::add_partition) {
      group.partitions_added += stream->schedule.mean_rate().per_second;
    }
  }
}

// Whether a selection spreads over the same number of keys, as thinly, in lists of both sizes.
bool selects_alike(const Selection& select, std::int64_t size, std::int64_t later_size) {
  const std::vector<double> first = SelectionProfile(select, size).chances;
  const std::vector<double> last = SelectionProfile(select, later_size).chances;
  const auto near = [](double a, double b) { return std::abs(a - b) <= 0.05 * a; };
  return near(std::reduce(first.begin(), first.end()), std::reduce(last.begin(), last.end())) &&
         near(std::inner_product(first.begin(), first.end(), first.begin(), 0.0),
              std::inner_product(last.begin(), last.end(), last.begin(), 0.0));
}

// Counts the files appended to each band, including those that a partition got while it was newer.
void count_appended_files(GroupDemand& group, double seconds) {
  const KeyBands& bands = group.per_partition;
  const double seconds_as_newest = group.partitions_added > 0 ? 1 / group.partitions_added : 0;
  group.appended.assign(bands.widths.size(), 0);
  for (std::size_t write = 0; write < group.writes.size(); ++write) {
    if (group.writes[write]->style.action != Action::append_file) {
      continue;
    }
    for (std::size_t band = 0; band < bands.widths.size(); ++band) {
      double left = seconds;
      for (std::size_t was = band + 1; was-- > 0 && left > 0;) {
        const double places = bands.widths[was] / (was == band ? 2 : 1);
        const double spent =
            seconds_as_newest > 0 ? std::min(left, places * seconds_as_newest) : left;
        group.appended[band] += spent * bands.written[write][was] *
                                group.writes[write]->schedule.mean_rate().per_second;
        left -= spent;
      }
    }
  }
}

void band_partitions(GroupDemand& group, const Model& model) {
  const auto size_at = [&](Time time) {
    const double added =
        std::min<double>(kMostPartitions, group.partitions_added * to_seconds(time));
    return group.settings->shape.partitions + static_cast<std::int64_t>(std::llround(added));
  };
  const Period& period = model.period;
  const std::int64_t size = size_at(period.start + period.length / 2);
  const auto batch = static_cast<double>(model.scenario->platform.metastore.batch_size.count);
  group.partitions = static_cast<double>(size);
  RateRows rows;
  for (ReadDemand& read : group.reads) {
    SelectionProfile profile(read.choice->select, size);
    read.partitions = read.batches = 0;
    for (std::size_t count = 1; count < profile.counts.size(); ++count) {
      read.partitions += profile.counts[count] * static_cast<double>(count);
      read.batches += profile.counts[count] * std::ceil(static_cast<double>(count) / batch);
      read.selects_several = read.selects_several || (count > 1 && profile.counts[count] > 0);
    }
    rows.push_back(std::move(profile.chances));
    if (group.partitions_added > 0 &&
        !selects_alike(read.choice->select, size_at({}), size_at(period.end()))) {
      group.unmet_assumptions[Tier::partitions] = group.unmet_assumptions[Tier::files] =
          fmt::format("what {} selects grows with its tables during the run",
                      quote(read.stream->name));
    }
  }
  for (const WriteStream* stream : group.writes) {
    rows.push_back(SelectionProfile(stream->style.selection(), size).chances);
  }
  group.per_partition.widths = merge_alike_columns(rows, size);
  const auto first_write = rows.begin() + std::ssize(group.reads);
  group.per_partition.read.assign(rows.begin(), first_write);
  group.per_partition.written.assign(first_write, rows.end());
}

void describe_group(GroupDemand& group, std::uint32_t tables, const Model& model) {
  check_writes(group);
  check_self_joins(group);
  RateRows rows;
  for (ReadDemand& read : group.reads) {
    rows.push_back(std::move(read.rates));
  }
  group.tables = merge_alike_columns(rows, tables);
  for (std::size_t read = 0; read < rows.size(); ++read) {
    group.reads[read].rates = std::move(rows[read]);
  }
  group.per_partition = group.per_table = {
      {1}, RateRows(group.reads.size(), {1}), RateRows(group.writes.size(), {1})};
  if (group.format == TableFormat::hive && group.settings->shape.partitions > 0) {
    band_partitions(group, model);
  }
  // A Delta table's listing is of its log, which appends of data do not make longer.
  count_appended_files(group, group.format == TableFormat::hive
                                  ? to_seconds(model.period.start + model.period.length / 2)
                                  : 0);
}

// A query that lists a deleted location fails there, and never looks up its other tables.
bool can_cut_joins_short(const GroupDemand& group) {
  const auto deletes = [](const WriteStream* stream) {
    return stream->style.action == Action::drop_partition ||
           stream->style.action == Action::expire_snapshots || stream->style.retention != kNever;
  };
  const auto has_later_table = [](const ReadDemand& read) {
    return !read.stream->joins.empty() && read.choice != &read.stream->joins.back();
  };
  return std::ranges::any_of(group.writes, deletes) &&
         std::ranges::any_of(group.reads, has_later_table);
}

}  // namespace

bool GroupDemand::is_superseded_by(Action action, Tier tier) const {
  if (format == TableFormat::hive) {
    return supersedes(action, tier, partitions > 0);
  }
  const Tier pointer = format == TableFormat::iceberg ? Tier::schema : Tier::files;
  const bool vacuums_without_commit =
      format == TableFormat::delta && action == Action::expire_snapshots &&
      settings->shape.history.written_by == HistorySettings::Writer::trino;
  return action == Action::create_table || action == Action::drop_table ||
         (tier == pointer && action != Action::refresh_table && !vacuums_without_commit);
}

double GroupDemand::commits_per_second() const {
  double commits = 0;
  for (const WriteStream* stream : writes) {
    if (is_superseded_by(stream->style.action, Tier::schema) ||
        is_superseded_by(stream->style.action, Tier::files)) {
      commits += stream->schedule.mean_rate().per_second;
    }
  }
  return commits;
}

bool GroupDemand::uses(Tier tier) const {
  return !reads.empty() && std::ranges::count(kHiveTiers, tier) > 0 &&
         std::ranges::count(definition_of(format).tiers, tier) > 0 &&
         (partitions > 0 || tier == Tier::schema || tier == Tier::files);
}

bool GroupDemand::is_written_by(Action action) const {
  return std::ranges::any_of(
      writes, [&](const WriteStream* stream) { return stream->style.action == action; });
}

bool GroupDemand::follows_the_day() const {
  return std::ranges::any_of(reads, [](const ReadDemand& read) {
    return read.stream->arrival.schedule.day_night.has_value();
  });
}

Demand::Demand(const Model& model) : unmet_assumption(unmet_assumption_in_model(model)) {
  if (!unmet_assumption.empty()) {
    return;
  }
  const Catalog& catalog = model.workload.catalog();
  groups.resize(catalog.groups().size());
  for (const QueryStream& stream : model.scenario->queries) {
    const double rate = stream.arrival.schedule.poisson->per_second;
    queries_per_second += rate;
    for (const TableChoice* choice : table_choices_of(stream)) {
      if (rate > 0) {
        add_reads(groups, catalog, stream, *choice);
      }
    }
  }
  for (const WriteStream& stream : model.scenario->writes) {
    const TableSet tables(catalog, stream.tables);
    for (const std::uint32_t group : tables.groups()) {
      groups[group].writes.push_back(&stream);
    }
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    groups[i].settings = &catalog.groups()[i].settings;
    for (const TableFormat format : all_of<TableFormat>()) {
      groups[i].format = model.workload.formats_of_groups()[i][format] ? format : groups[i].format;
    }
    describe_group(groups[i], catalog.groups()[i].tables.count, model);
  }
  if (std::ranges::any_of(groups, can_cut_joins_short)) {
    unmet_assumption = "a query that meets a deleted location skips the tables that it joins";
    groups.clear();
  }
}

}  // namespace lakesim
