#include "workloads/logs/log_sink.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/random.h"
#include "base/text.h"
#include "workloads/logs/objects/object_log.h"

namespace lakesim {

namespace {

constexpr Duration kUsualQueryWindow = std::chrono::minutes(5);

// Logs and exports have several ways to write that there is no id.
std::string_view id_or_none(std::string_view id) {
  if (id.size() > 4) {
    return id;
  }
  const bool is_none = id == "-" || id == "\\N" || id == "\\n" ||
                       absl::EqualsIgnoreCase({id.data(), id.size()}, "null");
  return is_none ? std::string_view() : id;
}

}  // namespace

LogSink::LogSink(OpenLog& log, const LogFormat& format, const LogFormats& formats,
                 EventStore& store, TraceFacts& facts, const Progress& progress)
    : log_(&log),
      format_(&format),
      formats_(&formats),
      store_(&store),
      facts_(&facts),
      progress_(&progress),
      times_(log.time_parser()),
      file_(static_cast<std::uint32_t>(store.logs.size())),
      kinds_(file_, store.kinds, facts),
      catalogs_(log.settings) {
  const std::string file = log.name();
  facts.accounts.push_back({.file = file, .format = format.name});
  store.logs.push_back({file, format.name, log.settings.query_window.value_or(kUsualQueryWindow)});
  if (format.files_may_overlap && log.files.size() > 1) {
    overlapping_ = std::make_unique<OverlappingFiles>();
  }
}

bool LogSink::takes_current_file() {
  Input& input = log_->input;
  if (without_blanks(input.peek(1)).empty() && !input.extend()) {
    return false;
  }
  require_same_format(*log_, *format_, *formats_);
  return true;
}

bool LogSink::first_file() {
  return log_->files.size() == 1 || takes_current_file() || next_file();
}

bool LogSink::next_file() {
  while (log_->position + 1 < log_->files.size()) {
    log_->open_file(log_->position + 1);
    if (takes_current_file()) {
      return true;
    }
  }
  return false;
}

void LogSink::finish() {
  if (log_->files.size() > 1) {
    const std::int64_t repeats = overlapping_ ? overlapping_->drain_into(*store_) : 0;
    overlapping_.reset();
    facts_->notes.push_back(
        fmt::format("{} were read as one log{}.", counted(std::ssize(log_->files), "file"),
                    repeats == 0 ? ""
                                 : fmt::format(", without {} that an earlier file also records",
                                               counted(repeats, "event"))));
  }
  note_assumed_times();
}

void LogSink::note_assumed_times() {
  summary().assumed_utc |= times_.assumed_utc();
  summary().assumed_seconds |= times_.assumed_seconds();
}

void LogSink::account(RowFate fate, std::int64_t rows) {
  if (fate.empty() && row_left_out_ && !row_kept_) {
    fate = "catalog that was not chosen";
  }
  row_left_out_ = row_kept_ = false;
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
    progress_->report("reading " + account.file, log_->progress());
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
  // What earlier files showed, such as whether the day or the month comes first, is kept.
  if (time_spelling_ != std::pair(mark, format)) {
    note_assumed_times();
    time_spelling_ = {mark, format};
    times_ = log_->time_parser(mark, format);
  }
}

TargetId LogSink::target(std::string_view table, std::string_view partition,
                         PartitionSpelling spelling) {
  if (table.empty()) {
    throw InputError("the table is missing");
  }
  if (catalogs_.has_options()) {
    table = catalogs_.name_of(table);
    if (table.empty()) {
      left_out_ = store_->names.target("", "", spelling, file_);
      return *left_out_;
    }
  }
  return store_->names.target(table, partition, spelling, file_);
}

TargetId LogSink::target(const TableName& table, std::string_view partition,
                         PartitionSpelling spelling) {
  if (table.database.empty() || table.table.empty()) {
    return target(table.table, partition, spelling);
  }
  name_.assign(table.catalog).append(table.catalog.empty() ? "" : kCatalogMark);
  name_.append(table.database).append(".").append(table.table);
  return target(name_, partition, spelling);
}

TargetId LogSink::target(const ObjectPlace& object) {
  const std::optional<std::string>& table = log_->settings.table;
  const TargetId found = target(table ? *table : object.table, object.partition);
  store_->names.table_of(found).is_folder |= !table && !object.names_database;
  describe(found, {.table_format = object.table_format});
  return found;
}

bool LogSink::keeps_catalog(std::string_view catalog, bool is_lake) const {
  // A lake's catalog that was not chosen is left out by `target`, so that its rows say why.
  return is_lake || catalogs_.is_chosen(catalog);
}

void LogSink::describe(TargetId target, const TableTraits& traits) {
  TableTraits& known = store_->names.table_of(target).traits;
  known.table_format = std::max(known.table_format, traits.table_format);
  known.file_format = traits.file_format ? traits.file_format : known.file_format;
  known.is_partitioned |= traits.is_partitioned;
  if (traits.partition_columns.size() > known.partition_columns.size()) {
    known.partition_columns = traits.partition_columns;
  }
}

std::uint32_t LogSink::filter(const FilterClaim& claim) {
  store_->names.table_of(claim.table).has_filters = true;
  return store_->filters.add(claim);
}

std::optional<std::chrono::local_seconds> LogSink::local_time(Timestamp time,
                                                              std::string_view zone) {
  if (time < std::chrono::years(10)) {
    return std::nullopt;
  }
  const TimeParser* clock = &times_;
  if (!zone.empty()) {
    const auto [known, is_new] = zones_.try_emplace(absl::string_view(zone.data(), zone.size()));
    if (is_new && is_time_zone(known->first)) {
      known->second.emplace(TimeSpelling{.zone = known->first});
    }
    clock = known->second ? &*known->second : clock;
  }
  return std::chrono::local_seconds(
      std::chrono::floor<std::chrono::seconds>(time + clock->utc_offset(time)));
}

void LogSink::note_time(Timestamp time) {
  summary().first = std::min(summary().first, time);
  summary().last = std::max(summary().last, time);
  row_kept_ = true;
}

void LogSink::query(const QueryClaim& claim) {
  std::span<const ReadClaim> reads = claim.reads;
  if (left_out_) {
    chosen_reads_.assign(reads.begin(), reads.end());
    row_left_out_ |= std::erase_if(chosen_reads_, [&](const ReadClaim& read) {
                       return read.target == left_out_;
                     }) > 0;
    reads = chosen_reads_;
  }
  if (reads.empty()) {
    return;
  }
  note_time(claim.time);
  summary().has_queries = true;
  const std::string_view id = id_or_none(claim.id);
  const Word kind = kinds_.number_of(id_or_none(claim.stream), claim.settings);
  if (overlapping_ && !id.empty() && !claim.is_partial) {
    overlapping_->add_query(low_word(log_->position), claim.time, kind, reads, id);
  } else {
    store_->add_query(claim.time, kind, reads, id, claim.is_partial);
  }
}

void LogSink::write(const WriteClaim& claim) {
  if (claim.target == left_out_) {
    row_left_out_ = true;
    return;
  }
  note_time(claim.time);
  summary().has_writes = true;
  if (claim.is_object && claim.action == Action::commit_snapshot) {
    store_->names.table_of(claim.target).has_commit_objects = true;
  }
  const WriteRecord record{.time = claim.time,
                           .file = file_,
                           .target = claim.target,
                           .action = claim.action,
                           .size = claim.size,
                           .commit = low_word(hash_of_id(id_or_none(claim.id))),
                           .origin = claim.origin,
                           .filter = claim.filter,
                           .if_absent = claim.if_absent,
                           .adds_if_new = claim.adds_if_new,
                           .is_guess = claim.is_guess,
                           .is_object = claim.is_object,
                           .is_statement = claim.origin == WriteOrigin::logging_engine};
  if (overlapping_) {
    overlapping_->add_write(low_word(log_->position), record);
  } else {
    store_->add_write(record);
  }
}

RowFate LogSink::object(const ObjectClaim& claim) {
  using enum ObjectOperation;
  ObjectLog::Source source{.file = low_word(RandomKey{file_}.with(log_->position).bits),
                           .format = format_->name};
  if (claim.operation != list && claim.operation != list_more) {
    const ObjectPlace place = claim.key.empty() ? ObjectPlace() : place_of_object(claim.key);
    if (place.role == ObjectRole::hidden) {
      return "marker, or hidden file";
    }
    source.target = target(place);
    source.is_commit = place.role == ObjectRole::commit;
    const bool plans_iceberg = claim.operation == get && place.table_format == TableFormat::iceberg;
    if (place.role == ObjectRole::metadata ||
        (source.is_commit && claim.operation != put && !plans_iceberg)) {
      return "table metadata that is no commit";
    }
    if (source.target == left_out_) {
      row_left_out_ = true;
      return kUsed;
    }
  }
  if (!store_->objects) {
    store_->objects = std::make_shared<ObjectLog>();
  }
  store_->objects->add(claim, source);
  return kUsed;
}

void LogSink::settle_held_queries(bool has_query_log) {
  if (held_queries_ && has_query_log) {
    note(fmt::format("The reads in {} are not replayed, because the queries are logged too.",
                     summary().file));
  } else if (held_queries_) {
    held_queries_(*this);
  }
}

void LogSink::use_query_window(Duration window) {
  summary().query_window = log_->settings.query_window.value_or(window);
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
  if (summary().has_writes) {
    caveat(
        "An engine's log holds only its own writes. If other systems write to these tables, "
        "staleness and wrong reads are understated unless their writes are in another log, such "
        "as NOTIFICATION_LOG.");
  }
}

}  // namespace lakesim
