#include "sim/caching/loader.h"

#include <utility>

namespace lakesim {
namespace {

// A location that is written without a break would otherwise hold its readers for ever.
constexpr Duration kLongestWaitForMarker = std::chrono::hours(24);

Bytes weight_of(Tier tier, const Version& value, const Weights& weights) {
  switch (tier) {
    case Tier::schema:
      return weights.schema;
    case Tier::partition_names:
      return {weights.name.count * static_cast<const Names&>(value).count};
    case Tier::partitions:
      return weights.partition;
    case Tier::files:
      break;
  }
  return {weights.file.count * static_cast<const Listing&>(value).size.files};
}

}  // namespace

Load& Loader::Batcher::add(LakeKey key, KeyId id) {
  World& world = *loader_->world_;
  if (open_ != nullptr && (terms_.tier != Tier::partitions ||
                           std::ssize(open_->items) == world.platform.metastore.batch_size.count)) {
    flush();
  }
  if (open_ == nullptr) {
    open_ = &loader_->loads_.take();
    open_->terms = terms_;
    open_->attempts = 0;
    open_->started = false;
  }
  if (terms_.cached) {
    terms_.node->begin_load(terms_.tier, id, *open_, open_->items.size());
  }
  open_->items.push_back(
      {key, id, terms_.tier == Tier::files ? &world.lake.directory(key) : nullptr});
  return *open_;
}

void Loader::Batcher::flush() {
  if (open_ != nullptr) {
    loader_->launch(*std::exchange(open_, nullptr));
  }
}

Load* Loader::load_of(std::uint64_t ticket) {
  Load& load = loads_[ticket & 0xffffffff];
  return ticket_of(load) == ticket ? &load : nullptr;
}

Tally* Loader::tally_of(const Load& load) {
  const LoadTerms& terms = load.terms;
  const Bin bin = terms.in_background ? world_->recorder.bin_now() : terms.bin;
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
  const Platform& platform = world_->platform;
  switch (load.terms.tier) {
    case Tier::schema:
      return {};
    case Tier::partition_names:
      return platform.metastore.call_for_names(load.terms.table->names->count);
    case Tier::partitions:
      return platform.metastore.call_for_partitions(std::ssize(load.items));
    case Tier::files:
      break;
  }
  return platform.object_store.call_for_files(
      world_->lake.listing_of(*load.items.front().directory).size.files);
}

bool Loader::waits_for_marker(Load& load) {
  if (Tally* tally = tally_of(load)) {
    ++(*tally)[Count::remedy_requests];
    (*tally)[Count::dollars] += world_->platform.object_store.head_price_per_million / 1e6;
  }
  const auto& writing = load.items.front().directory->writing;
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
  if (load.terms.tier == Tier::files && world_->reader.wait_for_marker && waits_for_marker(load)) {
    return;
  }
  ++load.attempts;
  Service& service = world_->service_for(load.terms.tier);
  if (world_->call(service, *this, ticket_of(load), size_of(load), tally_of(load),
                   load.terms.in_background)) {
    world_->kernel.schedule<&Loader::on_timeout>(world_->kernel.now() + service.settings().timeout,
                                                 Phase::completion, this, ticket_of(load));
  } else {
    retry(load);
  }
}

void Loader::retry(Load& load) {
  Service& service = world_->service_for(load.terms.tier);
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
    item.served = {world_->lake.current(terms.tier, item.key), world_->kernel.now()};
    item.epoch = terms.cached ? terms.node->store_of(terms.tier).slots[item.id].epoch : 0;
  }
}

void Loader::on_end(std::uint64_t ticket) {
  if (Load* load = load_of(ticket)) {
    finish(*load, true);
  }
}

void Loader::keep(const Load& load, const Load::Item& item) {
  const LoadTerms& terms = load.terms;
  const CachingRule& rule = world_->rule(*terms.table, terms.tier);
  Slot& slot = terms.node->store_of(terms.tier).slots[item.id];
  if (item.epoch != slot.epoch && rule.discards_overlapping_loads()) {
    return;
  }
  if (!item.served.value) {
    if (terms.in_background) {  // A refresh that finds nothing there drops what it was to renew.
      terms.node->invalidate(terms.tier, item.id);
    }
    return;
  }
  const Version& value = *item.served.value;
  const Time now = world_->kernel.now();
  if (!std::exchange(slot.loaded_before, true)) {
    slot.first_loaded = now;
  } else if (slot.last_born != value.born) {
    ++slot.changes_seen;
  }
  slot.last_born = value.born;

  Freshness freshness = rule.freshness;
  freshness.ttl = terms.ttl.value_or(freshness.ttl);
  terms.node->keep(
      terms.tier, item.id, item.served, weight_of(terms.tier, value, world_->platform.weights),
      freshness.lifetime({now - value.born, now - slot.first_loaded, slot.changes_seen}, random_));
}

void Loader::finish(Load& load, bool succeeded) {
  Node& node = *load.terms.node;
  ++load.serial;
  if (load.terms.cached) {
    node.settle();
    for (const Load::Item& item : load.items) {
      if (Slot& slot = node.store_of(load.terms.tier).slots[item.id]; slot.load == &load) {
        slot.load = nullptr;
      }
      if (succeeded) {
        keep(load, item);
      }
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
    *into = succeeded ? load.items[item].served : Served();
    requester->call_failed = requester->call_failed || !succeeded;
    if (--requester->awaited == 0) {
      resume_(*requester);
    }
  }
  load.items.resize(0);  // Unlike `clear`, this keeps the capacity.
  load.waiters.resize(0);
  loads_.give_back(load);
}

}  // namespace lakesim
