// Numbers the kinds of one log's queries: each pair of a stream and the queries' own settings.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "workloads/logs/store/records.h"
#include "workloads/trace.h"

namespace lakesim {

class QueryKinds {
 public:
  // New kinds are added to `kinds`, and new streams to `facts`. Both must outlive this object.
  QueryKinds(std::uint32_t file, std::vector<QueryKind>& kinds, TraceFacts& facts);

  // A position in `kinds`. `stream` is empty if the log does not name it.
  Word number_of(std::string_view stream, const std::optional<QuerySettings>& settings);

 private:
  std::uint32_t stream_named(std::string_view name);

  std::uint32_t file_;
  std::vector<QueryKind>* kinds_;
  TraceFacts* facts_;
  absl::flat_hash_map<std::string, std::uint32_t> streams_;  // Positions in TraceFacts::streams.

  // By stream and the digest of the settings. The last query's is kept at hand, as it often recurs.
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint64_t>, Word> numbers_;
  std::optional<Word> last_kind_;
  std::string last_stream_;
};

// Differs between any two settings that differ.
std::uint64_t digest_of(const QuerySettings& settings);

}  // namespace lakesim
