#include "sim/caching/loader.h"

#include <utility>

#include "sim/caching/invalidator.h"
#include "sim/formats/history.h"
#include "sim/lake/initial_age.h"
#include "sim/measuring/remedy_costs.h"

namespace lakesim {
namespace {

// A location that is written without a break would otherwise hold its readers for ever.
constexpr Duration kLongestWaitForMarker = std::chrono::hours(24);

std::int64_t items_in(const Load::Item& item, const Version& value) {
  return item.resource ? item.resource->items_in(value) : 1;
}

}  // namespace

Loader::Loader(World& world, RandomKey seed, std::function<void(Requester&)> resume)
    : world_(&world), random_(seed), resume_(std::move(resume)) {
  world.caches.for_each_rule([&](const CachePlan::PlacedRule& each) {
    has_dependent_entries_ |= each.rule->dropped_with_schema;
  });
}

Load& Loader::Batcher::add(LakeKey key, KeyId id) {
  World& world = *loader_->world_;
  const Tier tier = terms_->tier;
  if (open_ != nullptr && (!definition_of(tier).batched ||
                           std::ssize(open_->items) == world.platform.metastore.batch_size.count)) {
    flush();
  }
  if (open_ == nullptr) {
    open_ = &loader_->new_load(*terms_);
    ++loads_;
  }
  if (terms_->cached) {
    terms_->node->begin_load(tier, id, *open_, open_->items.size());
  }
  open_->items.emplace_back(key, id, world.lake.resource(tier, key));
  return *open_;
}

void Loader::Batcher::flush() {
  if (open_ != nullptr) {
    loader_->launch(*std::exchange(open_, nullptr));
  }
}

Load& Loader::new_load(const LoadTerms& terms) {
  Load& load = loads_.take();
  load.terms = terms;
  load.attempts = 0;
  load.started = false;
  return load;
}

void Loader::refresh(LoadTerms terms, std::span<const KeyId> ids) {
  terms.in_background = true;
  Batcher batcher(*this, terms);
  for (const KeyId id : ids) {
    batcher.add(terms.node->store_of(terms.tier).slots[id].key, id);
  }
  batcher.flush();
}

void Loader::make_calls(const LoadTerms& terms, std::int64_t calls, Requester& requester) {
  Load& load = new_load(terms);
  load.bare_calls = calls;
  ++requester.awaited;
  load.waiters.push_back({.requester = &requester});
  launch(load);
}

Loader::Probed Loader::look_up_at_once(Node& node, Table& table, Tier tier, LakeKey key,
                                       bool replace_outdated) {
  const LoadTerms terms = terms_of(node, table, tier);
  Probed probed;
  if (!terms.cached) {
    return probed;
  }
  node.probe(tier, table, {&key, 1}, kNever, probes_);
  const KeyId id = probes_.ids.front();
  probed.found = probes_.found.front();
  const Node::Store& store = node.store_of(tier);
  if (probed.found >= Found::hit) {
    probed.cached = store.values[id].value;
  } else {
    probed.found = store.slots[id].miss;
  }
  if (probed.found != Found::hit || (replace_outdated && probed.cached->superseded_at != kNever)) {
    Lake& lake = world_->lake;
    node.settle();
    keep(terms, {.key = key,
                 .id = id,
                 .resource = lake.resource(tier, key),
                 .epoch = store.slots[id].epoch,
                 .served = {&lake.current(tier, key), world_->kernel.now()}});
  }
  return probed;
}

Load* Loader::load_of(std::uint64_t ticket) {
  Load& load = loads_[ticket & 0xffffffff];
  return ticket_of(load) == ticket ? &load : nullptr;
}

Tally* Loader::tally_of(const Load& load) {
  const LoadTerms& terms = load.terms;
  if (!terms.in_background) {
    return terms.tally;
  }
  const Bin bin = world_->recorder.bin_now();
  return bin ? &world_->recorder.tally(terms.table->group, terms.tier, *bin) : nullptr;
}

void Loader::launch(Load& load) {
  Node& node = *load.terms.node;
  if (load.terms.in_background) {
    if (node.refreshes_running == world_->caches.policy->refresh_threads.count) {
      node.refreshes_waiting.push_back(&load);
      return;
    }
    ++node.refreshes_running;
  }
  load.launched_at = world_->kernel.now();
  attempt(load);
}

CallSize Loader::size_of(const Load& load) {
  if (load.items.empty()) {
    return {.requests = load.bare_calls};
  }
  const TierDefinition& tier = definition_of(load.terms.tier);
  Resource* resource = load.items.front().resource.get();
  const bool counts_keys = tier.batched || resource == nullptr;
  CallSize size = world_->platform.size_of(
      tier.call, counts_keys ? std::ssize(load.items) : resource->items_in(resource->fetch()));
  if (load.terms.tier == Tier::statistics && world_->planning().statistics_load_alone) {
    size.requests += load.terms.table->names ? 2 : 1;
  }
  return size;
}

bool Loader::waits_for_marker(Load& load) {
  const auto* directory =
      load.items.empty() ? nullptr : dynamic_cast<Directory*>(load.items.front().resource.get());
  if (directory == nullptr) {
    return false;
  }
  if (Tally* tally = tally_of(load)) {
    count_marker_check(world_->platform.object_store, *tally);
  }
  const auto& writing = directory->writing;
  Kernel& kernel = world_->kernel;
  if (!writing || writing->busy_until <= kernel.now()) {
    return false;
  }
  if (const Time deadline = load.launched_at + kLongestWaitForMarker;
      writing->busy_until > deadline) {
    kernel.schedule<&Loader::on_failure>(std::max(deadline, kernel.now()), Phase::completion, this,
                                         ticket_of(load));
  } else {
    kernel.schedule<&Loader::on_retry>(writing->busy_until, Phase::completion, this,
                                       ticket_of(load));
  }
  return true;
}

void Loader::attempt(Load& load) {
  if (world_->reader.wait_for_marker && waits_for_marker(load)) {
    return;
  }
  ++load.attempts;
  const Call call = definition_of(load.terms.tier).call;
  const Service& service = world_->service_for(call);
  const LoadTerms& terms = load.terms;
  Tally* of_stream = terms.in_background ? nullptr : terms.stream_tally;
  if (world_->call(call, *this, ticket_of(load), size_of(load), tally_of(load), terms.in_background,
                   of_stream)) {
    world_->kernel.schedule<&Loader::on_timeout>(world_->kernel.now() + service.settings().timeout,
                                                 Phase::completion, this, ticket_of(load));
  } else {
    retry(load);
  }
}

void Loader::retry(Load& load) {
  Service& service = world_->service_for(definition_of(load.terms.tier).call);
  Kernel& kernel = world_->kernel;
  ++load.serial;
  load.started = false;
  if (load.attempts < service.settings().attempts) {
    kernel.schedule<&Loader::on_retry>(kernel.now() + service.backoff(load.attempts),
                                       Phase::completion, this, ticket_of(load));
  } else {
    kernel.schedule<&Loader::on_failure>(kernel.now(), Phase::completion, this, ticket_of(load));
  }
}

void Loader::on_retry(std::uint64_t ticket) { attempt(*load_of(ticket)); }

void Loader::on_failure(std::uint64_t ticket) { finish(*load_of(ticket), false); }

void Loader::on_timeout(std::uint64_t ticket) {
  if (Load* load = load_of(ticket)) {
    if (Tally* tally = tally_of(*load)) {
      ++(*tally)[Count::calls_refused];
    }
    retry(*load);
  }
}

void Loader::on_start(std::uint64_t ticket) {
  Load* load = load_of(ticket);
  if (load == nullptr) {
    return;
  }
  const LoadTerms& terms = load->terms;
  load->started = true;
  for (Load::Item& item : load->items) {
    item.served = {&world_->lake.current(terms.tier, item.key), world_->kernel.now()};
    item.epoch = terms.cached ? terms.node->store_of(terms.tier).slots[item.id].epoch : 0;
  }
}

void Loader::on_end(std::uint64_t ticket) {
  if (Load* load = load_of(ticket)) {
    finish(*load, true);
  }
}

void Loader::keep(const LoadTerms& terms, const Load::Item& item) {
  const CachingRule& rule = *terms.rule;
  const Slot& slot = terms.node->store_of(terms.tier).slots[item.id];
  if (item.epoch != slot.epoch && rule.discards_overlapping_loads()) {
    return;
  }
  const Version& value = *item.served.value;
  if (terms.tier == Tier::schema && has_dependent_entries_) {
    drop_dependent_entries(*terms.node, *terms.table);
  }
  if (value.is_absent && !rule.cache_missing) {
    if (terms.in_background) {  // A refresh that finds nothing there drops what it was to renew.
      terms.node->invalidate(terms.tier, item.id);
    }
    return;
  }
  const Weights& weights = world_->platform.weights;
  Bytes weight{weights[terms.tier].count * items_in(item, value)};
  if (terms.tier == Tier::schema && world_->planning().metadata_with_pointer) {
    if (const Ref<Version>& snapshot = value.as<Schema>().snapshot) {
      weight.count +=
          weights[Tier::metadata_files].count * snapshot->as<Snapshot>().metadata_size().count;
    }
  }
  terms.node->keep(terms.tier, item.id, item.served, item.resource, weight,
                   lifetime_of(terms, item));
}

Lifetime Loader::lifetime_of(const LoadTerms& terms, const Load::Item& item) {
  const Freshness& usual = terms.rule->freshness;
  if (!usual.adaptive_ttl && usual.ttl_jitter.fraction == 0) {
    return {terms.ttl, usual.refresh_after, usual.expire, usual.purge};
  }
  ChangeHistory history;
  if (usual.adaptive_ttl) {
    const Time now = world_->kernel.now();
    const Time born = item.served.value->born;
    ChangesSeen& seen = terms.node->store_of(terms.tier).changes[item.id];
    if (!std::exchange(seen.loaded_before, true)) {
      seen.first_loaded = now;
    } else if (seen.last_born != born) {
      ++seen.count;
    }
    seen.last_born = born;
    history = {now - born, now - seen.first_loaded, seen.count};
    if (born == Time()) {
      history.unchanged_for += age_at_start(world_->workload, world_->lake, terms.tier, item.key);
    }
  }
  Freshness freshness = usual;
  freshness.ttl = terms.ttl;
  return freshness.lifetime(history, random_);
}

void Loader::drop_dependent_entries(Node& node, const Table& table) {
  for (const Tier tier : all_of<Tier>()) {
    const CachingRule& rule = world_->rule(table, tier);
    if (rule.dropped_with_schema && tier != Tier::schema) {
      invalidate_table(node, table, tier, rule);
    }
  }
}

void Loader::finish(Load& load, bool succeeded) {
  Node& node = *load.terms.node;
  ++load.serial;
  if (load.terms.cached) {
    node.settle();
    for (const Load::Item& item : load.items) {
      if (succeeded) {
        keep(load.terms, item);
      }
      node.end_load(load.terms.tier, item.id, load);
    }
  }
  if (load.terms.in_background) {
    --node.refreshes_running;
    if (!node.refreshes_waiting.empty()) {
      launch(*node.refreshes_waiting.front());
      node.refreshes_waiting.pop_front();
    }
  }
  for (const auto& [requester, into, item] : load.waiters) {
    if (into != nullptr) {
      *into = succeeded ? load.items[item].served : Served();
    }
    requester->call_failed = requester->call_failed || !succeeded;
    if (--requester->awaited == 0) {
      resume_(*requester);
    }
  }
  load.items.clear();
  load.waiters.clear();
  loads_.give_back(load);
}

}  // namespace lakesim
