// One line of a Hive Metastore audit log, in the spellings of Hive 2, 3 and 4:
//
//   TIME INFO [THREAD] HiveMetaStore.audit: ugi=USER ip=ADDRESS cmd=get_table : db=D tbl=T
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lakesim {

struct HiveAuditCall {
  std::string time;
  std::string client;               // The thread, user and address.
  std::string_view method;          // Valid for as long as the line.
  std::vector<std::string> tables;  // As `database.table`, in lower case.
  std::string partition;  // As `v1/v2` or `k1=v1/k2=v2`; empty unless one is named in full.
};

// Nothing if the line is no audit line.
std::optional<HiveAuditCall> read_audit_call(std::string_view line);

}  // namespace lakesim
