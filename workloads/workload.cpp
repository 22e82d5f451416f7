#include "workloads/workload.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "workloads/synthetic/generators.h"

namespace lakesim {

TableSet::TableSet(const Catalog& catalog, std::span<const Reference> groups) {
  for (const Reference& name : groups) {
    const std::uint32_t group = catalog.group_named(name);
    const TableRange range = catalog.groups()[group].tables;
    if (range.count == 0 || contains(range.first)) {
      throw InputError(name.location,
                       fmt::format("the table group {} {}", quote(name.name),
                                   range.count == 0 ? "matches no table of a log or catalog"
                                                    : "is named twice"));
    }
    groups_.push_back(group);
    ranges_.push_back(range);
    size_ += range.count;
  }
  if (groups.empty()) {
    throw InputError("tables names no table group");
  }
}

TableId TableSet::operator[](std::uint32_t index) const {
  const TableRange* range = ranges_.data();
  for (; index >= range->count; ++range) {
    index -= range->count;
  }
  return range->first + index;
}

bool TableSet::contains(TableId id) const {
  return std::ranges::any_of(ranges_,
                             [&](TableRange each) { return id - each.first < each.count; });
}

bool TableSet::any_partitioned(const Catalog& catalog) const {
  for (std::uint32_t i = 0; i < size_; ++i) {
    if (catalog.table((*this)[i]).is_partitioned()) {
      return true;
    }
  }
  return false;
}

void WriteReach::include(const WriteStyle& style) {
  if (style.action == Action::refresh_table) {  // It changes nothing in the lake.
    return;
  }
  any = true;
  disturbs_readers = disturbs_readers || style.disturbs_readers();
  // A table that is made again has new files under its old paths.
  overwrites_files |= style.action == Action::overwrite_in_place || style.intermediate ||
                      style.action == Action::create_table;
  const bool only_uploads =
      style.retention == kNever &&
      (style.action == Action::overwrite_in_place || style.action == Action::add_partition);
  deletes_files |= style.disturbs_readers() && !only_uploads;
  shows_partial_output |= style.commit != Commit::atomic || style.intermediate;
  constexpr double kNearlyAll = 0.999;
  longest_under_way = std::max(
      longest_under_way,
      (style.commit == Commit::atomic ? Duration() : style.takes.quantile(kNearlyAll)) +
          (style.intermediate ? style.intermediate->lasts.quantile(kNearlyAll) : Duration()));
  commits_snapshots = commits_snapshots || needs_snapshots(style.action);
}

Workload::Workload(const Catalog& catalog, std::span<const QueryStream> queries,
                   std::span<const WriteStream> writes, const Trace* trace,
                   std::span<const LogFile> logs, bool has_duration,
                   std::span<const StreamSettings> streams)
    : catalog_(&catalog),
      queries_(queries),
      writes_(writes),
      trace_(trace),
      logs_(logs),
      streams_(trace != nullptr ? trace->facts().streams : std::span<const LoggedStream>(), queries,
               streams),
      stream_reach_(catalog.groups().size()),
      streams_by_group_(catalog.groups().size()) {
  for (const WriteStream& stream : writes) {
    at_location(stream.location, stream.name, [&] { check(stream); });
    const TableSet tables(catalog, stream.tables);
    for (const std::uint32_t group : tables.groups()) {
      stream_reach_[group].include(stream.style);
      streams_by_group_[group].push_back(&stream);
    }
  }
  for (const QueryStream& stream : queries) {
    at_location(stream.location, stream.name, [&] { check(stream); });
  }
  if (trace != nullptr) {
    const LoggedPeriod& period = trace->facts().period;
    log_span_ = has_duration ? TimeSpan{period.queries.first, kNever}
                             : period.covered.value_or(period.queries);
  }
  for (const Action action : all_of<Action>()) {
    if (trace != nullptr && trace->facts().writes[action] > 0) {
      log_reach_.include({.action = action});
    }
  }
  find_formats();
}

TableFormat Workload::format_of(const Catalog::Table& table) const {
  const std::optional<TableFormat> logged =
      table.logged != nullptr ? table.logged->table_format : std::nullopt;
  const TableFormat stated = table.shape->table_format.value_or(logged.value_or(TableFormat::hive));
  const bool gets_snapshots = stream_reach_[table.group].commits_snapshots ||
                              (table.logged != nullptr && table.logged->has_snapshots);
  return stated == TableFormat::hive && gets_snapshots ? TableFormat::iceberg : stated;
}

bool Workload::has_format(TableFormat format) const {
  return std::ranges::any_of(formats_, [&](const auto& of_group) { return of_group[format]; });
}

void Workload::find_formats() {
  formats_.resize(catalog_->groups().size());
  std::vector<std::uint32_t> named(formats_.size());
  for (const TableId id : catalog_->named_ids()) {
    const Catalog::Table table = catalog_->table(id);
    formats_[table.group][format_of(table)] = true;
    ++named[table.group];
  }
  for (std::uint32_t group = 0; group < formats_.size(); ++group) {
    const Catalog::Group& alike = catalog_->groups()[group];
    if (named[group] < alike.tables.count || alike.tables.count == 0) {
      formats_[group][format_of({group, &alike.settings.shape, nullptr})] = true;
    }
  }
}

void Workload::check(const WriteStream& stream) const {
  const TableSet tables(*catalog_, stream.tables);
  const Action action = stream.style.action;
  if ((action == Action::add_partition || action == Action::drop_partition) &&
      !tables.any_partitioned(*catalog_)) {
    throw InputError(fmt::format("{} needs partitioned tables; give the group {} `partitions`",
                                 name_of(action), quote(stream.tables.front().name)));
  }
}

void Workload::check(const QueryStream& stream) const {
  const TableSet tables(*catalog_, stream.first.tables);
  for (const TableChoice& join : stream.joins) {
    [[maybe_unused]] const TableSet joined(*catalog_, join.tables);
  }
  if (!stream.arrival.trigger()) {
    return;
  }
  const TableSet written(*catalog_, stream_named(*stream.arrival.trigger()).tables);
  if (std::ranges::find_first_of(tables.groups(), written.groups()) == tables.groups().end()) {
    throw InputError(fmt::format("{} writes none of the tables that these queries read",
                                 quote(stream.arrival.trigger()->name)));
  }
  if (stream.first.popularity.word() != "uniform") {
    throw InputError("popularity has no effect: a query that follows a write reads its table");
  }
}

const WriteStream& Workload::stream_named(const Reference& name) const {
  std::vector<std::string> names;
  for (const WriteStream& stream : writes_) {
    names.push_back(stream.name);
  }
  return writes_[name.index_in(names, "write stream")];
}

std::unique_ptr<EventSource> Workload::events(RandomKey key) const {
  const auto writes_of = [&](const WriteStream& stream) {
    return generate_writes(*catalog_, stream, key.with("writes").with(stream.name));
  };
  std::vector<std::unique_ptr<EventSource>> sources;
  if (trace_ != nullptr) {
    sources.push_back(trace_->replay(catalog_->logged_ids(), logs_, key.with("logs"), log_span_));
  }
  for (const WriteStream& stream : writes_) {
    sources.push_back(writes_of(stream));
  }
  auto number = static_cast<std::uint32_t>(trace_ != nullptr ? trace_->facts().streams.size() : 0);
  for (const QueryStream& stream : queries_) {
    const auto& trigger = stream.arrival.trigger();
    sources.push_back(generate_queries(*catalog_, stream, number++,
                                       trigger ? writes_of(stream_named(*trigger)) : nullptr,
                                       key.with("queries").with(stream.name)));
  }
  return merge_sources(std::move(sources));
}

bool Workload::knows_writes() const {
  if (trace_ == nullptr || !writes_.empty()) {
    return true;
  }
  const TraceFacts& facts = trace_->facts();
  return log_reach_.any && (!queries_.empty() || facts.unmatched_writes < facts.all_writes());
}

bool Workload::has_query_settings() const {
  return (trace_ != nullptr && trace_->facts().has_query_settings) ||
         std::ranges::any_of(queries_, [](const QueryStream& stream) {
           return stream.settings || stream.without_settings.fraction > 0;
         });
}

Rate Workload::rate_of(const WriteStream& stream) const {
  return {stream.schedule.mean_rate().per_second * TableSet(*catalog_, stream.tables).size()};
}

Rate Workload::rate_of(const QueryStream& stream) const {
  double starts = stream.arrival.schedule.mean_rate().per_second;
  if (stream.arrival.trigger()) {
    const WriteStream& trigger = stream_named(*stream.arrival.trigger());
    const TableSet read(*catalog_, stream.first.tables);
    const TableSet written(*catalog_, trigger.tables);
    for (const std::uint32_t group : written.groups()) {
      const TableRange range = catalog_->groups()[group].tables;
      starts +=
          read.contains(range.first) ? trigger.schedule.mean_rate().per_second * range.count : 0;
    }
  }
  return {starts * stream.arrival.per_write.value_or(1) / (1 - stream.repeat_chance())};
}

}  // namespace lakesim
