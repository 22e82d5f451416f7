#include "workloads/logs/log_sink.h"

#include <fmt/format.h>

#include <algorithm>

namespace lakesim {

LogSink::LogSink(OpenLog& log, std::string_view format, EventStore& store, TraceFacts& facts,
                 const Progress& progress)
    : log_(&log),
      store_(&store),
      facts_(&facts),
      progress_(&progress),
      times_(log.time_parser()),
      query_kind_(static_cast<Word>(store.kinds.size())) {
  const std::size_t file = facts.accounts.size();
  facts.accounts.push_back({.file = log.input.location().file, .format = std::string(format)});
  store.kinds.push_back({.file = file});
  for (const Action action : all_of<Action>()) {
    store.kinds.push_back({.file = file, .action = action});
  }
  for (const Action action : all_of<Action>()) {
    const bool writes_files = action == Action::append_file || action == Action::replace_files;
    store.kinds.push_back({.file = file,
                           .action = action,
                           .kind_if_new = kind_of(writes_files ? Action::add_partition : action)});
  }
}

void LogSink::account(RowFate fate, std::int64_t rows) {
  LogAccount& account = facts_->accounts.back();
  if (fate.empty()) {
    account.rows_used += rows;
  } else if (rows > 0) {
    const auto known = std::ranges::find(account.skipped, fate, &LogAccount::Skipped::reason);
    if (known == account.skipped.end()) {
      account.skipped.push_back({std::string(fate), rows});
    } else {
      known->rows += rows;
    }
  }
  constexpr std::int64_t kRowsPerReport = 1 << 14;
  if (++rows_ % kRowsPerReport == 0) {
    progress_->report("reading " + account.file, log_->input.progress());
  }
}

void LogSink::malformed(const InputError& error) {
  if (!log_->settings.skip_malformed) {
    throw InputError(error);
  }
  if (!std::exchange(any_malformed_, true)) {
    caveat(fmt::format("Malformed rows were skipped; the first is {}.", error.what()));
  }
  account("malformed");
}

void LogSink::use_times(DecimalMark mark, const std::string& format) {
  times_ = log_->time_parser(mark, format);
}

TargetId LogSink::target(std::string_view table, std::string_view partition,
                         PartitionSpelling spelling) {
  if (table.empty()) {
    throw InputError("the table is missing");
  }
  return store_->names.target(table, partition, spelling);
}

void LogSink::note_time(Timestamp time) {
  span_ =
      span_ ? Span{std::min(span_->first, time), std::max(span_->last, time)} : Span{time, time};
}

TargetId LogSink::target(const TableName& table, std::string_view partition,
                         PartitionSpelling spelling) {
  if (table.database.empty() || table.table.empty()) {
    return target(table.table, partition, spelling);
  }
  const std::string name = fmt::format("{}.{}", table.database, table.table);
  const bool is_first = catalogs_.try_emplace(name, table.catalog).first->second == table.catalog;
  return target(is_first ? name : fmt::format("{}.{}", table.catalog, name), partition, spelling);
}

bool LogSink::keeps_catalog(std::string_view /*catalog*/, bool is_lake) const { return is_lake; }

void LogSink::describe(TargetId /*target*/, const TableTraits& /*traits*/) {}

std::uint32_t LogSink::filter(std::string_view text) {
  return text.empty() ? 0 : static_cast<std::uint32_t>(RandomKey{}.with(text).bits >> 33) | 1;
}

void LogSink::query(const QueryClaim& claim) {
  note_time(claim.time);
  has_queries_ = true;
  targets_.clear();
  for (const ReadClaim& read : claim.reads) {
    targets_.push_back(read.target);
  }
  store_->add_query(claim.time, claim.settings ? kind_with(*claim.settings) : query_kind_, targets_,
                    claim.is_partial ? claim.id : "");
}

void LogSink::write(const WriteClaim& claim) {
  note_time(claim.time);
  has_writes_ = true;
  store_->add_write(claim.time,
                    kind_of(claim.action) + (claim.adds_if_new ? names_of(claim.action).size() : 0),
                    claim.target, claim.size);
}

Word LogSink::kind_with(const QuerySettings& settings) {
  const auto [known, is_new] =
      kinds_by_settings_.try_emplace(digest_of(settings), static_cast<Word>(store_->kinds.size()));
  if (is_new) {
    store_->kinds.push_back({.file = store_->kinds[query_kind_].file, .settings = settings});
    store_->kinds.back().settings->logged = true;
    facts_->has_query_settings = true;
  }
  return known->second;
}

void LogSink::add_lookups(const PerTier<LoggedLookups>& lookups) {
  auto& totals = facts_->logged_lookups ? *facts_->logged_lookups
                                        : facts_->logged_lookups.emplace(PerTier<LoggedLookups>{});
  for (const Tier tier : all_of<Tier>()) {
    totals[tier].hits += lookups[tier].hits;
    totals[tier].misses += lookups[tier].misses;
    totals[tier].expired += lookups[tier].expired;
  }
}

void LogSink::caveat(const std::string& sentence) {
  if (std::ranges::find(facts_->caveats, sentence) == facts_->caveats.end()) {
    facts_->caveats.push_back(sentence);
  }
}

void LogSink::note_engine_log() {
  if (has_writes_) {
    caveat(
        "An engine's log holds only its own writes. If other systems write to these tables, "
        "staleness and wrong reads are understated unless their writes are in another log, such "
        "as NOTIFICATION_LOG.");
  }
}

std::uint64_t digest_of(const QuerySettings& settings) {
  RandomKey key;
  for (const auto& [enabled, ttl] : settings.tiers) {
    key = key.with(enabled ? 1 + static_cast<int>(*enabled) : 0)
              .with(ttl ? 1 + ttl->value.count() : 0);
  }
  return key.bits;
}

}  // namespace lakesim
