// A stream is a named source of queries: one of a scenario's `queries`, or a resource group, user
// or `stream` column of a log. Results are reported for each, and each may ask for fresher answers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/config/options.h"
#include "workloads/synthetic/streams.h"
#include "workloads/trace.h"

namespace lakesim {

// What a scenario says about a stream of its logs.
struct StreamSettings {
  std::string name;
  SourceLocation location;
  std::optional<Duration> fresh_within;

  void declare(Options& options);
};

class StreamSet {
 public:
  // A log may have thousands of users. Only the busiest, and those that `settings` names, are kept
  // apart. The rest form one stream.
  static constexpr std::size_t kMostLogged = 50;

  struct Stream {
    std::string name;
    Duration fresh_within = kNever;  // It applies where it is tighter than a table's.
  };

  // A logged and a generated stream of the same name are one stream. Throws InputError if
  // `settings` names a stream that does not exist.
  StreamSet(std::span<const LoggedStream> logged, std::span<const QueryStream> generated,
            std::span<const StreamSettings> settings);

  // The logs' streams by name, then the generated ones.
  std::span<const Stream> all() const { return streams_; }
  std::vector<std::string> names() const;

  // The position in all() of an event's stream. Event::stream numbers the logged streams first,
  // then the generated ones.
  std::uint32_t position_of(std::uint32_t event_stream) const { return positions_[event_stream]; }

  Duration tightest_fresh_within() const;

 private:
  std::uint32_t find_or_add(const std::string& name);

  std::vector<Stream> streams_;
  std::vector<std::uint32_t> positions_;
};

}  // namespace lakesim
