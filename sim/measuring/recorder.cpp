#include "sim/measuring/recorder.h"

#include <algorithm>

namespace lakesim {
namespace {

template <class Enum>
Count count_from(Count first, Enum offset) {
  return static_cast<Count>(static_cast<int>(first) + static_cast<int>(offset));
}

std::optional<Count> count_of_race(Cause cause) {
  switch (cause) {
    case Cause::stale_length:
      return Count::by_stale_length;
    case Cause::mixed_versions:
      return Count::by_mixed_versions;
    case Cause::resumed_get:
      return Count::by_resumed_get;
    case Cause::unfinished_write:
      return Count::by_unfinished_write;
    default:
      return std::nullopt;
  }
}

void raise_to(double& peak, double level) { peak = std::max(peak, level); }

}  // namespace

Recorder::Recorder(const Period& period, const Workload& workload, const Kernel& kernel)
    : kernel_(&kernel),
      result_{.period = period, .timeline = std::vector<TimelineBin>(Period::kBins)},
      tier_cells_(workload.catalog().groups().size()),
      group_cells_(workload.catalog().groups().size()),
      group_queries_(workload.catalog().groups().size()),
      is_joined_(workload.catalog().groups().size()),
      stream_cells_(workload.streams().all().size()),
      stream_reads_(stream_cells_.size(), std::vector<double>(group_cells_.size())),
      clusters_(scope_of_group(group_cells_.size()) + stream_cells_.size()) {
  for (const Tier tier : all_of<Tier>()) {
    result_.tiers.push_back({.name = std::string(name_of(tier))});
  }
  for (const Catalog::Group& group : workload.catalog().groups()) {
    result_.groups.push_back({.name = group.settings.name});
  }
  for (const StreamSet::Stream& stream : workload.streams().all()) {
    result_.streams.push_back({.name = stream.name});
  }
}

Scope& Recorder::scope(std::size_t index) {
  if (index == kEverything) {
    return result_.total;
  }
  if (index >= scope_of_stream(0)) {
    return result_.streams[index - scope_of_stream(0)];
  }
  return index < scope_of_group(0) ? result_.tiers[index - 1]
                                   : result_.groups[index - scope_of_group(0)];
}

void Recorder::stale_lookup(std::uint32_t stream, std::uint32_t group, Tier tier, int bin,
                            Duration staleness, std::uint64_t incident) {
  for (Cell* counted : {&cell(group, tier), &stream_cells_[stream]}) {
    Tally& counts = counted->at(bin);
    ++counts[Count::stale_lookups];
    counts[Count::staleness_seconds] += to_seconds(staleness);
    counted->staleness.add(staleness);
  }
  for (const std::size_t index :
       {kEverything, scope_of(tier), scope_of_group(group), scope_of_stream(stream)}) {
    clusters_[index][Risk::stale_lookup].add(incident);
  }
}

void Recorder::query(std::uint32_t stream, int bin, const QueryMeasure& measure) {
  count_query(kEverything, overall_.at(bin), measure);
  count_query(scope_of_stream(stream), stream_tally(stream, bin), measure);
}

void Recorder::query_of_group(std::uint32_t stream, std::uint32_t group, int bin,
                              const QueryMeasure& measure) {
  ++stream_reads_[stream][group];
  count_query(scope_of_group(group), group_queries_[group].at(bin), measure);
}

void Recorder::count_query(std::size_t index, Tally& counts, const QueryMeasure& measure) {
  ++counts[count_from(Count::correct, measure.outcome)];
  counts[Count::acceptable] += measure.acceptable ? 1 : 0;
  if (measure.went_backwards) {
    ++counts[Count::went_backwards];
    clusters_[index][Risk::backwards].add(*measure.went_backwards);
  }
  counts[Count::planning_seconds] += to_seconds(measure.planning);
  scope(index).planning.add(measure.planning);
  if (measure.outcome == Outcome::correct) {
    return;
  }
  static_assert(static_cast<int>(Risk::failed) == static_cast<int>(Outcome::failed));
  clusters_[index][static_cast<Risk>(measure.outcome)].add(measure.incident);
  clusters_[index][Risk::wrong].add(measure.incident);
  if (!measure.acceptable) {
    clusters_[index][Risk::unacceptable].add(measure.incident);
  }
  if (measure.outcome == Outcome::stale) {
    scope(index).data_age.add(measure.data_age);
  } else if (measure.cause == Cause::call_failed) {
    ++counts[Count::failed_by_call];
    clusters_[index][Risk::call_failed].add(measure.incident);
  } else if (measure.outcome != Outcome::failed) {
    counts[Count::rows_lost] += measure.rows_lost;
    counts[Count::rows_duplicated] += measure.rows_duplicated;
    counts[Count::rows_torn] += measure.rows_torn;
    if (const auto race = count_of_race(measure.cause)) {
      ++counts[*race];
    }
  }
}

void Recorder::table_read(Table& table, Time arrived_at, Duration reach) {
  MeasuredUse& use = table.use;
  if (arrived_at - use.crowd_since > reach) {
    use.crowd_since = arrived_at;
    use.crowd = 0;
  }
  ++use.queries;
  use.crowd_squares += 2 * use.crowd + 1;
  ++use.crowd;
}

void Recorder::table_written(Table& table, const Event& write) {
  const auto count_in = [&](MeasuredUse::Writes& writes) {
    ++writes.all;
    writes.scheduled += write.scheduled ? 1 : 0;
  };
  count_in(table.use.any);
  if (write.style->disturbs_readers()) {
    count_in(table.use.disturbing);
  }
}

void Recorder::memory(std::size_t index, MemoryLevel level) {
  if (bin_now()) {
    raise_to(scope(index).peak_entries, static_cast<double>(level.entries));
    raise_to(scope(index).peak_bytes, static_cast<double>(level.bytes));
  }
}

void Recorder::metastore_call(std::int64_t requests, std::size_t queue_length) {
  const Bin bin = bin_now();
  if (!bin) {
    return;
  }
  if (const std::int64_t second = kernel_->now() / std::chrono::seconds(1); second != second_) {
    second_ = second;
    calls_in_second_ = 0;
  }
  calls_in_second_ += static_cast<double>(requests);
  raise_to(result_.timeline[*bin].peak_calls_per_second, calls_in_second_);
  raise_to(result_.timeline[*bin].peak_queue, static_cast<double>(queue_length));
}

bool Recorder::wants_incident(Outcome outcome, Cause cause) const {
  return outcome != Outcome::correct && !result_.has_incident(outcome, cause);
}

void Recorder::report_totals(RunObserver& observer) const {
  for (std::uint32_t group = 0; group < tier_cells_.size(); ++group) {
    for (const Tier tier : all_of<Tier>()) {
      observer.on_total(group, tier, Scope{.blocks = tier_cells_[group][tier].bins}.total());
    }
  }
}

void Recorder::fold_tallies() {
  std::vector<Tally> lengths(Period::kBins);
  for (int bin = 0; bin < Period::kBins; ++bin) {
    lengths[bin][Count::seconds] =
        to_seconds(result_.period.edge(bin + 1) - result_.period.edge(bin));
    result_.timeline[bin].tally = lengths[bin];
    raise_to(result_.total.peak_calls_per_second, result_.timeline[bin].peak_calls_per_second);
    raise_to(result_.total.peak_queue, result_.timeline[bin].peak_queue);
  }
  const auto add = [&](const Cell& from, std::initializer_list<std::size_t> scopes) {
    const Scope part{.blocks = blocks_of(from.bins), .staleness = from.staleness};
    for (const std::size_t index : scopes) {
      scope(index).merge(part);
      for (std::size_t bin = 0; index == kEverything && bin < from.bins.size(); ++bin) {
        result_.timeline[bin].tally += from.bins[bin];
      }
    }
  };
  for (std::size_t index = 0; index < clusters_.size(); ++index) {
    scope(index).blocks = blocks_of(lengths);
  }
  add(overall_, {kEverything});
  for (std::uint32_t stream = 0; stream < stream_cells_.size(); ++stream) {
    add(stream_cells_[stream], {scope_of_stream(stream)});
  }
  for (std::uint32_t group = 0; group < result_.groups.size(); ++group) {
    add(group_queries_[group], {scope_of_group(group)});
    add(group_cells_[group], {kEverything, scope_of_group(group)});
    for (const Tier tier : all_of<Tier>()) {
      add(cell(group, tier), {kEverything, scope_of(tier), scope_of_group(group)});
    }
  }
}

void Recorder::assess_risks(const Lake& lake, const std::vector<Hazards>& hazards) {
  // By group: what any write can cause, and what only one that disturbs readers can.
  struct Exposure {
    Clusters any;
    Clusters disturbing;
  };
  std::vector<Exposure> exposures(hazards.size());
  const auto expose = [](Clusters& clusters, const MeasuredUse& use, MeasuredUse::Writes writes,
                         bool by_streams) {
    const auto all = static_cast<double>(writes.all);
    clusters.writes += all;
    clusters.scheduled_writes += static_cast<double>(writes.scheduled);
    if (by_streams || all > 0) {
      clusters.exposure +=
          std::min(use.crowd_squares, use.queries * use.queries / std::max(1.0, all));
    }
  };
  for (const auto& table : lake.tables()) {
    const MeasuredUse& use = table->use;
    const WriteReach& streams = hazards[table->group].streams;
    if (use.queries > 0) {
      expose(exposures[table->group].any, use, use.any, streams.any);
      expose(exposures[table->group].disturbing, use, use.disturbing, streams.disturbs_readers);
    }
  }

  const auto add = [&](std::size_t index, Risk risk, bool possible, Clusters part, double scale) {
    Clusters& clusters = scope(index).risks[risk];
    if (possible) {
      clusters.possible = true;
      clusters.logged = hazards.front().logs.any;
      clusters.writes += part.writes;
      clusters.scheduled_writes += part.scheduled_writes;
      clusters.exposure += part.exposure * scale * scale;
    }
  };
  Clusters joined_failures;
  for (std::uint32_t group = 0; group < hazards.size(); ++group) {
    const auto& possible = hazards[group].possible;
    const auto& [any, disturbing] = exposures[group];
    const std::size_t own = scope_of_group(group);
    const double queries = std::max(1.0, scope(own).total().queries());
    const Clusters& worse =
        possible[Risk::stale] && any.exposure > disturbing.exposure ? any : disturbing;
    for (const std::size_t index : {kEverything, own}) {
      add(index, Risk::stale_lookup, possible[Risk::stale_lookup], any,
          scope(own).total().lookups() / queries);
      add(index, Risk::call_failed, possible[Risk::call_failed], {}, 1);
      for (const Risk risk : {Risk::stale, Risk::backwards}) {
        add(index, risk, possible[risk], any, 1);
      }
      for (const Risk risk : {Risk::short_read, Risk::mixed, Risk::failed}) {
        add(index, risk, possible[risk], disturbing, 1);
      }
      for (const Risk risk : {Risk::wrong, Risk::unacceptable}) {
        add(index, risk, possible[risk], worse, 1);
      }
    }
    for (const Tier tier : all_of<Tier>()) {
      const double lookups = Scope{.blocks = cell(group, tier).bins}.total().lookups();
      add(scope_of(tier), Risk::stale_lookup, hazards[group].stale_in_tier[tier], any,
          lookups / queries);
    }
    if (is_joined_[group]) {
      joined_failures += scope(own).risks[Risk::failed];
    }
  }
  // A group that cannot fail by itself still fails with the groups that it is joined to.
  for (std::uint32_t group = 0; group < hazards.size(); ++group) {
    if (is_joined_[group] && !hazards[group].possible[Risk::failed]) {
      for (const Risk risk : {Risk::failed, Risk::wrong, Risk::unacceptable}) {
        add(scope_of_group(group), risk, joined_failures.possible, joined_failures, 1);
      }
    }
  }
}

// A stream runs the risks of the groups that it reads, in proportion to its share of their queries.
void Recorder::assess_stream_risks() {
  for (std::uint32_t group = 0; group < result_.groups.size(); ++group) {
    const double all = result_.groups[group].total().queries();
    for (std::uint32_t stream = 0; stream < stream_reads_.size(); ++stream) {
      const double own = stream_reads_[stream][group];
      for (std::size_t risk = 0; risk < kRisks && own > 0; ++risk) {
        Clusters part = result_.groups[group].risks.at(risk);
        part.exposure *= (own / all) * (own / all);
        result_.streams[stream].risks.at(risk) += part;
      }
    }
  }
}

RunResult Recorder::finish(const Lake& lake, const std::vector<Hazards>& hazards) {
  fold_tallies();
  assess_risks(lake, hazards);
  assess_stream_risks();
  for (std::size_t index = 0; index < clusters_.size(); ++index) {
    for (std::size_t risk = 0; risk < kRisks; ++risk) {
      clusters_[index].at(risk).summarise(scope(index).risks.at(risk));
      scope(index).by_incident.at(risk) = clusters_[index].at(risk).by_incident();
    }
  }
  return std::move(result_);
}

}  // namespace lakesim
