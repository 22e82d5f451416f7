// Works out the writes in a Hive Metastore audit log. A line seldom says enough by itself:
// `add_partitions` names neither table nor partition, and `alter_partition` is logged for an
// append, a rewrite and an update of statistics alike. The client's calls just before and after
// tell more.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "workloads/logs/formats/metastore/hive_audit_call.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {

inline constexpr RowFate kNeitherReadsNorChanges = "call that neither reads nor changes a table";

class HiveAuditWrites {
 public:
  // Calls belong together if they follow each other within `window`.
  HiveAuditWrites(Duration window, LogSink& sink) : window_(window), sink_(&sink) {}

  // Whether the call changes a table or its statistics.
  static bool takes(const HiveAuditCall& call);
  RowFate take(Timestamp time, const HiveAuditCall& call);

  // Requires that the call names a table.
  void note_read(Timestamp time, const HiveAuditCall& call);

  void finish();

 private:
  // A writer asks for each partition by name when it starts to write there.
  struct Fetch {
    Timestamp time;
    std::string table;
    std::string values;  // Calls spell one partition in several ways.
    TargetId partition;
  };

  // A write that the next calls may say more about.
  struct OpenWrite {
    enum class Call : std::uint8_t { add_partition, add_partitions, alter_partition, alter_table };

    Call call;
    Timestamp time;
    Timestamp last_call;
    std::string table;
    bool names_table = true;         // Otherwise `table` is a guess.
    std::vector<TargetId> fallback;  // What it changed, unless a later call says otherwise.
  };

  struct Client {
    Timestamp last_call{};
    std::string last_table;
    std::string created_table;  // Until the call that sets its first statistics.
    Timestamp created_at{};
    std::deque<Fetch> fetches;
    std::deque<OpenWrite> open;
  };

  Client& client_of(Timestamp time, const HiveAuditCall& call);
  RowFate take_add(Timestamp time, const HiveAuditCall& call, Client& client);
  RowFate take_statistics(Timestamp time, const HiveAuditCall& call, Client& client);
  RowFate take_create(Timestamp time, const HiveAuditCall& call, Client& client);
  RowFate take_table_alteration(Timestamp time, Client& client);
  void take_partition_alteration(Timestamp time, const HiveAuditCall& call, Client& client);
  void close(const OpenWrite& write);
  void close_clients(std::vector<std::string> names);
  TargetId target_of(const std::string& table, const HiveAuditCall& call);

  // Returns whether the client had fetched the call's partition of its latest table.
  static bool forget_fetch(Client& client, const HiveAuditCall& call);

  Duration window_;
  LogSink* sink_;
  absl::flat_hash_map<std::string, Client> clients_;
  Timestamp last_sweep_{};
};

}  // namespace lakesim
