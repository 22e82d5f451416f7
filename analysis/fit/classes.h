// A log's tables, sorted into classes by how many partitions a read takes. Each class is fitted on
// its own, since a read of a wide table counts for far more look-ups than one of a narrow table.
#pragma once

#include <string>
#include <vector>

#include "analysis/fit/daily_cycle.h"
#include "analysis/fit/mixture.h"
#include "analysis/inspect/inspect.h"

namespace lakesim {

struct TableClass {
  std::string prefix;           // Of its groups' names.
  std::vector<TableId> tables;  // The hottest first.
  double reads = 0;
  double share_of_lookups = 0;
  std::uint32_t partitions = 0;  // Of a typical table, at time 0.
  std::vector<PartitionPattern> patterns;
  Signature signature;
  DailyCycle read_times;
  EnumArray<Action, DailyCycle> write_times{};
};

std::vector<TableClass> classify_tables(const Workload& workload, const LogProfile& profile);

// Measures the signature of some reads: those of a class's tables, or of the streams fitted to it.
class SignatureMeter {
 public:
  explicit SignatureMeter(Duration span) : reuse_(span) {}

  void add(const WalkedRead& read);

  // Divides the totals by `reads`, and adds them to `sum`.
  void add_to(Signature& sum, double reads) const;

 private:
  ReuseMeter reuse_;
  absl::flat_hash_map<TableId, double> reads_;
};

}  // namespace lakesim
