// Simulated queries as ClickHouse's `query_log` in JSONEachRow, with ByteHouse's cache counters.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "io/files.h"
#include "io/timestamp.h"
#include "sim/simulation.h"

namespace lakesim {

// The file appears whole, on `publish`, or not at all. Failures are InputErrors.
class QueryLogFile {
 public:
  // Throws if `path` holds anything but an earlier such log. `start` is the date of time 0.
  QueryLogFile(std::filesystem::path path, std::string policy, Timestamp start);

  void add(const QueryReport& query);
  void publish();

  std::int64_t queries() const { return queries_; }

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::string policy_;
  Timestamp start_;
  std::optional<TemporaryFolder> draft_;
  std::ofstream out_;
  std::int64_t queries_ = 0;
};

}  // namespace lakesim
