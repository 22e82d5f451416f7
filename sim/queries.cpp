#include "sim/queries.h"

#include <algorithm>

#include "sim/measuring/remedy_costs.h"
#include "sim/measuring/verdict.h"

namespace lakesim {

Queries::Queries(World& world, Planner& planner, Scans& scans, const RunSettings& run)
    : world_(&world), planner_(&planner), scans_(&scans), run_(&run) {
  world.caches.for_each_rule([&](const CachePlan::PlacedRule& each) {
    tracks_last_read_ = tracks_last_read_ || each.rule->refresh_idle != kNever;
  });
}

void Queries::arrive(const Event& event) {
  Query& query = pool_.take();
  const bool ignores_settings = event.settings != nullptr && event.settings->logged &&
                                !world_->caches.policy->follow_logged_settings;
  query.seed = event.key;
  query.node = &world_->route(event.reads.front().table, event.key, turn_);
  query.settings = ignores_settings ? nullptr : event.settings;
  query.stream = world_->workload.streams().position_of(event.stream);
  query.bin = world_->recorder.bin_now();
  query.stream_tally =
      query.bin ? &world_->recorder.stream_tally(query.stream, *query.bin) : nullptr;
  query.arrived_at = event.at;
  query.read_delay = event.read_delay;
  query.lookups.fill({});
  query.part_count = event.reads.size();
  query.storage.resize(std::max(query.storage.size(), query.part_count));
  for (std::size_t i = 0; i < query.part_count; ++i) {
    const TableRead& read = event.reads[i];
    QueryPart& part = query.storage[i];
    part.table = &world_->lake.table(read.table);
    part.select = read.select;
    part.named.assign(read.named.begin(), read.named.end());
    part.filter = read.filter;
    part.names_at_arrival = part.table->names;
    part.size = {};
    part.finding = {};
    part.damage = {};
    part.rows_unlisted = 0;
    part.went_backwards.reset();
    if (tracks_last_read_) {
      query.node->last_read.resize(world_->lake.key_count(Tier::schema));
      query.node->last_read[part.table->key] = event.at;
    }
  }
  open_ += query.bin ? 1 : 0;
  follow(query, planner_->start(query));
}

void Queries::follow(Query& query, Planner::Progress progress) {
  if (progress == Planner::Progress::waiting) {
    return;
  }
  query.planned_at = world_->kernel.now();
  // Reading changes nothing in the lake or the caches, so only a measured query needs to do it.
  if (progress == Planner::Progress::failed || !query.bin) {
    finish(query);
    return;
  }
  ++reading_;
  if (world_->reader.asks_for_each_file()) {
    count_file_remedies(*world_, query);
  }
  if (const Time end = scans_->begin(query); end > query.planned_at) {
    world_->kernel.schedule<&Queries::end_scan>(end, Phase::completion, this, query.number);
  } else {
    end_scan(query.number);
  }
}

void Queries::end_scan(std::uint64_t number) {
  Query& query = pool_[number];
  if (const std::optional<Time> next_end = scans_->end(query)) {
    world_->kernel.schedule<&Queries::end_scan>(*next_end, Phase::completion, this, number);
  } else {
    --reading_;
    finish(query);
  }
}

void Queries::finish(Query& query) {
  if (query.bin) {
    --open_;
    record_query(*world_, query);
    if (run_->on_query) {
      run_->on_query(report_of(*world_, query));
    }
    if (run_->observer != nullptr) {
      report_reads(*world_, query, *run_->observer);
    }
  }
  for (QueryPart& part : query.parts()) {
    part.names_at_arrival.reset();
    part.schema = part.names = {};
    if (part.snapshot) {
      part.snapshot.reset();
      part.pointer = {};
      part.ordinals.clear();
    }
    part.partitions.clear();
    part.directories.clear();
    part.listings.clear();
  }
  query.resources.clear();
  query.values.clear();
  pool_.give_back(query);
}

}  // namespace lakesim
