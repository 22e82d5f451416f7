// The systems around the caches, as a scenario describes them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/config/options.h"
#include "sim/reading/reader_settings.h"
#include "sim/services/service_settings.h"
#include "workloads/synthetic/schedule.h"
#include "workloads/tier.h"

namespace lakesim {

enum class Routing : std::uint8_t { round_robin, random, by_table };
constexpr std::array<std::string_view, 3> names_of(Routing /*any*/) {
  return {"round_robin", "random", "by_table"};
}

struct ClusterSettings {
  std::int64_t nodes = 1;
  Routing routing = Routing::round_robin;
  std::optional<Schedule> restarts;

  void declare(Options& options);
};

// The memory that one item of a cached value takes, in each tier.
struct Weights : PerTier<Bytes> {
  Weights();
  void declare(Options& options);
};

struct Platform {
  MetastoreSettings metastore;
  ObjectStoreSettings object_store;
  ReaderSettings reader;
  ClusterSettings cluster;
  Weights weights;

  void declare(Options& options);

  // The work in one call that returns this many items.
  CallSize size_of(Call call, std::int64_t items) const;
};

}  // namespace lakesim
