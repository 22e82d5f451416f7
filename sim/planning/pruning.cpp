#include "sim/planning/pruning.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

namespace lakesim {
namespace {

// Whether each of `wanted` lies within one of `chosen`. Both are disjoint and rising.
bool covers_all(std::span<const Stretch> chosen, std::span<const Stretch> wanted) {
  return std::ranges::all_of(wanted, [&](Stretch each) {
    const auto around =
        std::ranges::partition_point(chosen, [&](Stretch had) { return had.end <= each.begin; });
    return around != chosen.end() && around->begin <= each.begin && each.end <= around->end;
  });
}

}  // namespace

void Pruner::select(const QueryPart& part, const Names& names, RandomKey seed,
                    std::vector<Stretch>& ordinals) const {
  if (part.named.empty()) {
    part.select->choose(names.count, seed, ordinals);
    names.to_ordinals(ordinals);
    return;
  }
  ordinals.clear();
  for (const PartitionLabel label : part.named) {
    if (const auto ordinal = lake_->ordinal_in(names, *part.table, label)) {
      ordinals.push_back({*ordinal, *ordinal + 1});
    }
  }
  if (!std::ranges::is_sorted(ordinals, {}, &Stretch::begin)) {  // They nearly always are.
    std::ranges::sort(ordinals, {}, &Stretch::begin);
  }
}

NameList& Pruner::filtered_list(QueryPart& part, RandomKey seed) {
  static const Selection kAll;
  if (part.named.empty()) {
    return list_for_selection(part, seed);
  }
  Table& table = *part.table;
  std::uint32_t matches = 0;
  std::uint64_t hash_of_set = 0;
  for (const PartitionLabel label : part.named) {
    matches += lake_->ordinal_in(*part.names_at_arrival, table, label) ? 1 : 0;
    hash_of_set += RandomKey().with(label).bits;
  }
  if (part.filter == 0 && matches == part.named.size() && matches == part.names_at_arrival->count) {
    // A query that names every partition, and has no known filter, is taken to have none.
    part.named.clear();
    part.select = &kAll;
    return *table.all_names;
  }
  auto& list = lake_->numbered<NameList>(table, Tier::partition_names,
                                         part.filter != 0 ? part.filter : hash_of_set);
  list.matches = matches;
  if (part.filter != 0) {
    add_dropped_partitions(list, part);
  }
  return list;
}

// A selection such as `latest: 7` is one filter, whichever partitions are the latest at the time.
NameList& Pruner::list_for_selection(QueryPart& part, RandomKey seed) {
  const Selection& selection = *part.select;
  if (selection.is_all() && part.filter == 0) {
    return *part.table->all_names;
  }
  const std::uint32_t count = part.names_at_arrival->count;
  const bool counts_from_newest = selection.is_positional() && !selection.oldest;
  selection.choose(count, seed, wanted_);
  std::uint32_t matches = 0;
  RandomKey hash_of_positions;
  for (const auto [begin, end] : wanted_) {
    matches += end - begin;
    hash_of_positions =
        hash_of_positions.with(counts_from_newest ? ~(count - end) : begin).with(end - begin);
  }
  auto& list = lake_->numbered<NameList>(*part.table, Tier::partition_names,
                                         part.filter != 0 ? part.filter : hash_of_positions.bits);
  list.matches = matches;
  return list;
}

// A log names the partitions that pass a filter now. An outdated list for that filter also has
// those that passed it and were dropped since, so the query asks for those too.
void Pruner::add_dropped_partitions(NameList& list, QueryPart& part) const {
  const Names& truth = *part.names_at_arrival;
  if (!list.logged_filter) {
    list.logged_filter = std::make_unique<NameList::LoggedFilter>();
  }
  auto& [named, dropped, checked_against] = *list.logged_filter;
  if (std::exchange(checked_against, truth.born) != truth.born) {
    named.insert(named.end(), part.named.begin(), part.named.end());
    std::ranges::sort(named);
    named.erase(std::ranges::unique(named).begin(), named.end());
    dropped.clear();
    std::ranges::copy_if(named, std::back_inserter(dropped), [&](PartitionLabel label) {
      return !lake_->ordinal_in(truth, *part.table, label);
    });
  }
  if (!dropped.empty()) {
    part.named.insert(part.named.end(), dropped.begin(), dropped.end());
    std::ranges::sort(part.named);
    part.named.erase(std::ranges::unique(part.named).begin(), part.named.end());
  }
}

bool Pruner::differs_from_truth(const QueryPart& part, RandomKey seed) {
  select(part, *part.names_at_arrival, seed, wanted_);
  return wanted_ != chosen_;
}

const std::vector<Stretch>& Pruner::choose_ordinals(const QueryPart& part, RandomKey seed) {
  select(part, part.names.value->as<Names>(), seed, chosen_);
  return chosen_;
}

void Pruner::choose(QueryPart& part, RandomKey seed) {
  lake_->partition_keys(*part.table, choose_ordinals(part, seed), part.partitions);
}

std::optional<Time> Pruner::missed_since(const QueryPart& part, RandomKey seed) {
  const auto& served = part.names.value->as<Names>();
  const Names& truth = *part.names_at_arrival;
  const Table& table = *part.table;
  std::optional<Time> since;
  if (!part.named.empty()) {
    for (const PartitionLabel label : part.named) {
      const auto ordinal = lake_->ordinal_in(truth, table, label);
      if (ordinal && !lake_->ordinal_in(served, table, label)) {
        since = std::min(since.value_or(kNever), table.time_added(*ordinal));
      }
    }
    return since;
  }
  select(part, truth, seed, wanted_);
  if (part.select->is_positional()) {
    // What it picks has been wrong since the list first grew, not only since the partition that
    // it would pick now was added: "the latest" of a week-old list is a week old.
    const bool grew = served.next_ordinal < truth.next_ordinal && !part.select->oldest;
    if (!covers_all(chosen_, wanted_)) {
      since = grew ? table.time_added(served.next_ordinal) : served.superseded_at;
    }
    return since;
  }
  // The list is that of a dropped table, whose partitions have since come back.
  if (served.count == 0 && !wanted_.empty() && wanted_.front().begin < served.next_ordinal) {
    return served.superseded_at;
  }
  const auto unknown =
      std::ranges::find_if(wanted_, [&](Stretch each) { return each.end > served.next_ordinal; });
  if (unknown != wanted_.end()) {
    since = table.time_added(std::max(unknown->begin, served.next_ordinal));
  }
  return since;
}

}  // namespace lakesim
