// One line of a Hive Metastore audit log, in the spellings of Hive 2, 3 and 4:
//
//   TIME INFO [THREAD] HiveMetaStore.audit: ugi=USER ip=ADDRESS cmd=get_table : db=D tbl=T
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lakesim {

// Its views are valid for as long as the line.
struct HiveAuditCall {
  std::string time;
  std::string_view client;  // The user and address. One query's calls move between server threads.
  std::string_view method;
  std::string_view arguments;
  std::vector<std::string> tables;  // As `database.table`, in lower case.
  std::string partition;  // As `v1/v2` or `k1=v1/k2=v2`; empty unless one is named in full.

  bool is_any_of(std::initializer_list<std::string_view> method_starts) const;

  // Whether it asks for one partition. The calls that end in `ps` may match many.
  bool fetches_one_partition() const;
};

// Nothing if the line is no audit line.
std::optional<HiveAuditCall> read_audit_call(std::string_view line);

}  // namespace lakesim
