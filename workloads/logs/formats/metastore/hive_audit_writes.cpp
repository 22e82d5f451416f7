#include "workloads/logs/formats/metastore/hive_audit_writes.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace lakesim {
namespace {

// How long, and for how many partitions, a client's fetches are remembered.
constexpr Duration kLongestInsert = std::chrono::hours(1);
constexpr std::size_t kMostFetches = 1000;

bool is_statistics_change(const HiveAuditCall& call) {
  return call.is_any_of({"write_column_statistics", "write_partition_column_statistics",
                         "delete_column_statistics_by_partition"});
}

bool mentions(const HiveAuditCall& call, std::string_view text) {
  return call.arguments.find(text) != std::string_view::npos;
}

}  // namespace

bool HiveAuditWrites::takes(const HiveAuditCall& call) {
  return is_statistics_change(call) ||
         call.is_any_of({"add_partition", "append_partition", "drop_partition", "alter_partition",
                         "truncate_table", "create_table", "alter_table", "drop_table"});
}

HiveAuditWrites::Client& HiveAuditWrites::client_of(Timestamp time, const HiveAuditCall& call) {
  if (std::chrono::abs(time - last_sweep_) > kLongestInsert) {
    last_sweep_ = time;
    std::vector<std::string> idle;
    for (const auto& [name, client] : clients_) {
      if (std::chrono::abs(time - client.last_call) > kLongestInsert) {
        idle.push_back(name);
      }
    }
    close_clients(std::move(idle));
  }
  Client& client = clients_[absl::string_view(call.client.data(), call.client.size())];
  while (!client.open.empty() && std::chrono::abs(time - client.open.front().last_call) > window_) {
    close(client.open.front());
    client.open.pop_front();
  }
  while (!client.fetches.empty() &&
         (client.fetches.size() > kMostFetches ||
          std::chrono::abs(time - client.fetches.front().time) > kLongestInsert)) {
    client.fetches.pop_front();
  }
  if (!call.tables.empty()) {
    client.last_table = call.tables.front();
  } else if (std::chrono::abs(time - client.last_call) > window_) {
    client.last_table.clear();
  }
  client.last_call = time;
  return client;
}

void HiveAuditWrites::note_read(Timestamp time, const HiveAuditCall& call) {
  Client& client = client_of(time, call);
  const std::string& table = call.tables.front();
  if (call.fetches_one_partition() && !call.partition.empty()) {
    forget_fetch(client, call);
    client.fetches.push_back(
        {time, table, partition_values(call.partition), target_of(table, call)});
  } else if (call.method == "get_partition_names") {
    // ANALYZE starts in this way. What it goes on to alter is not the work of an earlier fetch.
    std::erase_if(client.fetches, [&](const Fetch& fetch) {
      return fetch.table == table && time - fetch.time > window_;
    });
  }
}

RowFate HiveAuditWrites::take(Timestamp time, const HiveAuditCall& call) {
  Client& client = client_of(time, call);
  if (call.method.starts_with("add_partition")) {
    return take_add(time, call, client);
  }
  if (client.last_table.empty()) {
    return "write that names no table";
  }
  if (is_statistics_change(call)) {
    return take_statistics(time, call, client);
  }
  if (call.method.starts_with("create_table")) {
    return take_create(time, call, client);
  }
  if (call.method.starts_with("alter_table")) {
    return take_table_alteration(time, client);
  }
  if (call.method.starts_with("alter_partition")) {
    take_partition_alteration(time, call, client);
    return kUsed;
  }
  const Action action = call.method.starts_with("append_partition") ? Action::add_partition
                        : call.method.starts_with("drop_partition") ? Action::drop_partition
                        : call.method.starts_with("drop_table")     ? Action::drop_table
                                                                    : Action::replace_files;
  const TargetId target = target_of(client.last_table, call);
  forget_fetch(client, call);
  sink_->write({time, action, target});
  return kUsed;
}

RowFate HiveAuditWrites::take_add(Timestamp time, const HiveAuditCall& call, Client& client) {
  using enum OpenWrite::Call;
  const bool is_batch = call.method.starts_with("add_partitions");
  const auto is_recent = [&](const Fetch& fetch) { return time - fetch.time <= window_; };
  OpenWrite write{is_batch ? add_partitions : add_partition, time, time, client.last_table,
                  !call.tables.empty()};

  // The call that adds a batch logs a bare `add_partition`, and then `add_partitions`.
  const auto first_line = std::ranges::find_if(client.open, [](const OpenWrite& open) {
    return open.call == add_partition && !open.names_table;
  });
  if (is_batch && first_line != client.open.end()) {
    write.time = first_line->time;
    client.open.erase(first_line);
  }
  if (!write.names_table && !client.fetches.empty() && is_recent(client.fetches.back())) {
    write.table = client.fetches.back().table;
  }
  if (write.table.empty()) {
    return "write that names no table";
  }
  for (auto fetch = client.fetches.rbegin(); fetch != client.fetches.rend() && is_recent(*fetch);
       ++fetch) {
    if (fetch->table == write.table && (is_batch || write.fallback.empty())) {
      write.fallback.insert(write.fallback.begin(), fetch->partition);
    }
  }
  if (write.fallback.empty()) {
    write.fallback = {sink_->target(write.table)};
  } else if (is_batch || write.names_table) {
    std::erase_if(client.fetches, [&](const Fetch& fetch) {
      return std::ranges::find(write.fallback, fetch.partition) != write.fallback.end();
    });
  }
  client.open.push_back(std::move(write));
  return kUsed;
}

// Trino and Hive set the statistics of what they have just written, and that call has the name.
RowFate HiveAuditWrites::take_statistics(Timestamp time, const HiveAuditCall& call,
                                         Client& client) {
  using enum OpenWrite::Call;
  const std::string& table = client.last_table;
  const bool is_deleted = call.method.starts_with("delete_");
  const auto altered = std::ranges::find_if(client.open, [&](const OpenWrite& write) {
    return write.call == (call.partition.empty() ? alter_table : alter_partition) &&
           write.table == table;
  });
  if (altered != client.open.end()) {
    const TargetId target = target_of(table, call);
    // ANALYZE alters partitions that it has not asked for by name.
    if (call.partition.empty() || forget_fetch(client, call) || is_deleted) {
      sink_->write({.time = altered->time,
                    .action = is_deleted ? Action::replace_files : Action::append_file,
                    .target = target,
                    .is_guess = true});
    }
    client.open.erase(altered);
    return kUsed;
  }
  const auto added = std::ranges::find_if(client.open, [&](const OpenWrite& write) {
    return (write.call == add_partition || write.call == add_partitions) &&
           (!write.names_table || write.table == table);
  });
  if (added == client.open.end() || call.partition.empty() || is_deleted) {
    return kNeitherReadsNorChanges;
  }
  const TargetId partition = target_of(table, call);
  forget_fetch(client, call);
  sink_->write({added->time, Action::add_partition, partition});
  *added = {add_partitions, added->time, time, table};
  return kUsed;
}

RowFate HiveAuditWrites::take_create(Timestamp time, const HiveAuditCall& call, Client& client) {
  if (call.tables.empty() || mentions(call, "tableType:VIRTUAL_VIEW")) {
    return kNeitherReadsNorChanges;
  }
  const TargetId table = sink_->target(client.last_table);
  const bool is_iceberg = mentions(call, "metadata_location=");
  if (is_iceberg) {
    sink_->describe(table, {.table_format = TableFormat::iceberg});
  }
  client.created_table = is_iceberg ? "" : client.last_table;
  client.created_at = time;
  sink_->write({time, Action::create_table, table});
  return kUsed;
}

RowFate HiveAuditWrites::take_table_alteration(Timestamp time, Client& client) {
  if (client.created_table == client.last_table && time - client.created_at <= window_) {
    client.created_table.clear();
    return kNeitherReadsNorChanges;  // It sets the new table's statistics.
  }
  client.open.push_back({OpenWrite::Call::alter_table,
                         time,
                         time,
                         client.last_table,
                         true,
                         {sink_->target(client.last_table)}});
  return kUsed;
}

void HiveAuditWrites::take_partition_alteration(Timestamp time, const HiveAuditCall& call,
                                                Client& client) {
  const auto fetch =
      std::find_if(client.fetches.rbegin(), client.fetches.rend(),
                   [&](const Fetch& each) { return each.table == client.last_table; });
  const bool was_fetched =
      call.method == "alter_partition" && call.partition.empty() && fetch != client.fetches.rend();
  client.open.push_back({OpenWrite::Call::alter_partition,
                         time,
                         time,
                         client.last_table,
                         true,
                         {was_fetched ? fetch->partition : target_of(client.last_table, call)}});
}

void HiveAuditWrites::close(const OpenWrite& write) {
  using enum OpenWrite::Call;
  const Action action = write.call == alter_table       ? Action::alter_schema
                        : write.call == alter_partition ? Action::replace_files
                                                        : Action::add_partition;
  for (const TargetId target : write.fallback) {
    sink_->write({.time = write.time,
                  .action = action,
                  .target = target,
                  .is_guess = action != Action::add_partition});
  }
}

// They are closed by name, since the order of a hash map differs from run to run.
void HiveAuditWrites::close_clients(std::vector<std::string> names) {
  std::ranges::sort(names);
  for (const std::string& name : names) {
    for (const OpenWrite& write : clients_[name].open) {
      close(write);
    }
    clients_.erase(name);
  }
}

void HiveAuditWrites::finish() {
  std::vector<std::string> names;
  names.reserve(clients_.size());
  for (const auto& [name, client] : clients_) {
    names.push_back(name);
  }
  close_clients(std::move(names));
}

TargetId HiveAuditWrites::target_of(const std::string& table, const HiveAuditCall& call) {
  return sink_->target(table, call.partition, PartitionSpelling::values);
}

bool HiveAuditWrites::forget_fetch(Client& client, const HiveAuditCall& call) {
  const std::string values = partition_values(call.partition);
  return std::erase_if(client.fetches, [&](const Fetch& fetch) {
           return fetch.values == values && fetch.table == client.last_table;
         }) > 0;
}

}  // namespace lakesim
