#include "analysis/tune/risk/ledger.h"

#include <algorithm>

#include "base/prefetch.h"

namespace lakesim {
namespace {

// The kind of harm that goes with a position in LedgerKeeper::Tolerances.
HarmKind unacceptable_by(std::size_t tolerance) {
  return tolerance == 0 ? HarmKind::unacceptable : unacceptable_at(tolerance - 1);
}

void add_counts(HarmCounts& sum, const HarmCounts& part) {
  for (std::size_t harm = 0; harm < kHarmKinds; ++harm) {
    sum.at(harm) += part.at(harm);
  }
}

}  // namespace

HarmCount& HarmCount::operator+=(const HarmCount& other) {
  seen += other.seen;
  variance += other.variance;
  at_random += other.at_random;
  background += other.background;
  return *this;
}

HarmCount Ledger::count(const Account& account, HarmKind harm, const Part& part) const {
  const Entry& entry = groups[account.group][account.tier];
  if (part.group && *part.group != account.group) {
    return {};
  }
  if (!part.stream || has_one_stream) {
    return entry.harm[harm];
  }
  const auto of_stream = entry.harm_by_stream.find(*part.stream);
  return of_stream != entry.harm_by_stream.end() ? of_stream->second[harm] : HarmCount();
}

HarmCount Ledger::count(HarmKind harm, const Part& part) const {
  HarmCount sum;
  for (std::uint32_t group = part.group.value_or(0);
       group < (part.group ? *part.group + 1 : groups.size()); ++group) {
    for (const Tier tier : all_of<Tier>()) {
      sum += count({group, tier}, harm, part);
    }
  }
  return sum;
}

Ledger& Ledger::operator+=(const Ledger& other) {
  groups.resize(other.groups.size());
  has_one_stream = other.has_one_stream;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const Tier tier : all_of<Tier>()) {
      Entry& sum = groups[group][tier];
      const Entry& part = other.groups[group][tier];
      sum.totals += part.totals;
      add_counts(sum.harm, part.harm);
      for (const auto& [stream, counts] : part.harm_by_stream) {
        add_counts(sum.harm_by_stream[stream], counts);
      }
    }
  }
  return *this;
}

LedgerKeeper::LedgerKeeper(const Model& model, const WorkloadChanges& changes)
    : model_(&model),
      changes_(&changes),
      reader_(model.caches.front().policy->reader.over(model.scenario->platform.reader)),
      tables_(model.workload.catalog().size()) {
  ledger_.groups.resize(model.workload.catalog().groups().size());
  ledger_.has_one_stream = model.workload.streams().all().size() == 1;
}

const LedgerKeeper::WatchedTable& LedgerKeeper::watched(TableId id) {
  if (!tables_[id]) {
    tables_[id] = std::make_unique<WatchedTable>(model_->workload.catalog().table(id).group,
                                                 changes_->of_table(*model_, reader_, id));
  }
  return *tables_[id];
}

void LedgerKeeper::on_read(const ServedRead& read) {
  constexpr std::size_t kReadsInBatch = 32;
  prefetch_item(tables_[read.table]);
  waiting_.push_back(read);
  if (waiting_.size() == kReadsInBatch) {
    enter_waiting_reads();
  }
}

Ledger LedgerKeeper::take() {
  enter_waiting_reads();
  return std::move(ledger_);
}

void LedgerKeeper::enter_waiting_reads() {
  for (const ServedRead& read : waiting_) {
    prefetch_whole(watched(read.table));
  }
  for (const ServedRead& read : waiting_) {
    enter(read);
  }
  waiting_.clear();
}

void LedgerKeeper::enter(const ServedRead& read) {
  const WatchedTable& table = watched(read.table);
  const Duration of_stream = model_->workload.streams().all()[read.stream].fresh_within;
  Tolerances tolerances{
      std::min(of_stream, model_->workload.catalog().groups()[table.group].settings.fresh_within)};
  for (std::size_t i = 0; i < kOtherFreshness.size(); ++i) {
    tolerances[i + 1] = std::min(of_stream, kOtherFreshness[i]);
  }
  PerTier<Ledger::Entry>& entries = ledger_.groups[table.group];
  for (const Tier tier : kHiveTiers) {
    if (read.age[tier] > Duration()) {
      add_expected(read, tier, table.changes, tolerances, entries[tier].harm);
      if (!ledger_.has_one_stream) {
        add_expected(read, tier, table.changes, tolerances,
                     entries[tier].harm_by_stream[read.stream]);
      }
    }
  }
  if (read.outcome != Outcome::correct) {
    Ledger::Entry& blamed = entries[read.blamed];
    add_seen(read, std::nullopt, tolerances, blamed.harm);
    if (!ledger_.has_one_stream) {
      add_seen(read, read.stream, tolerances, blamed.harm_by_stream[read.stream]);
    }
  }
}

void LedgerKeeper::add_expected(const ServedRead& read, Tier tier, const TableChanges& changes,
                                const Tolerances& tolerances, HarmCounts& counts) {
  const double age = to_seconds(read.age[tier]);
  std::array<double, Tolerances().size()> excess{};  // Of the age, over each tolerance.
  std::ranges::transform(tolerances, excess.begin(), [&](Duration tolerance) {
    return std::max(0.0, age - to_seconds(tolerance));
  });
  const auto add = [&](const HarmRates& rates, double HarmCount::* expected) {
    if (rates.stale + rates.failed + rates.lost_rows + rates.failed_if_oldest_is_read == 0) {
      return;
    }
    const double failed =
        age * (rates.failed + (read.reads_oldest_partition ? rates.failed_if_oldest_is_read : 0));
    const double damaged = failed + age * rates.lost_rows;
    const auto add_chance = [&](HarmKind harm, double chance) {
      counts[harm].*expected += std::min(1.0, chance);
    };
    add_chance(HarmKind::failed, failed);
    add_chance(HarmKind::short_read, age * rates.lost_rows);
    add_chance(HarmKind::stale, age * rates.stale);
    add_chance(HarmKind::any, damaged + age * rates.stale);
    for (std::size_t i = 0; i < tolerances.size(); ++i) {
      add_chance(unacceptable_by(i), damaged + excess[i] * rates.stale);
    }
  };
  add(changes.known[tier], &HarmCount::at_random);
  add(changes.background[tier], &HarmCount::background);
}

void LedgerKeeper::add_seen(const ServedRead& read, std::optional<std::uint32_t> stream,
                            const Tolerances& tolerances, HarmCounts& counts) {
  LatestIncident& incident = incidents_[{read.table, read.blamed, stream}];
  if (incident.id != read.incident) {
    incident = {.id = read.incident};
  }
  const auto add = [&](HarmKind harm) {
    ++counts[harm].seen;
    counts[harm].variance += 2 * incident.answers[harm] + 1;  // From n * n to (n + 1) * (n + 1).
    ++incident.answers[harm];
  };
  static_assert(static_cast<int>(HarmKind::failed) + 1 == static_cast<int>(Outcome::failed));
  add(static_cast<HarmKind>(static_cast<int>(read.outcome) - 1));
  add(HarmKind::any);
  for (std::size_t i = 0; i < tolerances.size(); ++i) {
    if (read.outcome != Outcome::stale || read.data_age > tolerances[i]) {
      add(unacceptable_by(i));
    }
  }
}

void LedgerKeeper::on_total(std::uint32_t group, Tier tier, const Tally& total) {
  ledger_.groups[group][tier].totals = total;
}

}  // namespace lakesim
