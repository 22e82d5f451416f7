// The metastore and the object store, as a scenario describes them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/config/options.h"
#include "base/drawn.h"

namespace lakesim {

// A stretch of time, perhaps recurring.
struct Episode {
  Time at{};
  Duration lasts{};
  Duration every = kNever;

  void declare(Options& options);
  bool covers(Time now) const { return now >= at && (now - at) % every < lasts; }
};

struct SlowPeriod {
  Episode when;
  double factor = 1;

  void declare(Options& options);
};

// What the two have in common. The defaults answer at once and never fail.
struct ServiceSettings {
  Quota workers;
  Drawn<Duration> latency;
  double price_per_million = 0;

  std::optional<Rate> rate_limit;
  Duration timeout = kNever;
  std::vector<Episode> outages;
  std::vector<SlowPeriod> slow_periods;
  std::int64_t attempts = 10;
  Duration backoff = std::chrono::milliseconds(100);
  Duration max_backoff = std::chrono::seconds(20);

  void declare(Options& options);
  bool can_refuse() const { return rate_limit || timeout != kNever || !outages.empty(); }
};

// The work in one load.
struct CallSize {
  std::int64_t requests = 1;  // Pages, fetched one after another. Each takes a draw of `latency`.
  Duration extra{};
};

struct MetastoreSettings {
  enum class Preset : std::uint8_t { hive, glue, rest, instant };
  friend constexpr std::array<std::string_view, 4> names_of(Preset /*any*/) {
    return {"hive", "glue", "rest", "instant"};
  }

  explicit MetastoreSettings(Preset kind);
  MetastoreSettings() : MetastoreSettings(Preset::hive) {}

  Preset preset;
  ServiceSettings service;
  Quota batch_size;
  Quota names_per_page;
  Duration names_extra{};
  Duration per_name{};
  Duration partitions_extra{};
  Duration per_partition{};
  bool returns_metadata = false;

  void declare(Options& options);

  CallSize call_for_names(std::int64_t names) const;
  CallSize call_for_partitions(std::int64_t partitions) const;
};

struct ObjectStoreSettings {
  enum class Preset : std::uint8_t { s3, instant };
  friend constexpr std::array<std::string_view, 2> names_of(Preset /*any*/) {
    return {"s3", "instant"};
  }

  explicit ObjectStoreSettings(Preset kind);
  ObjectStoreSettings() : ObjectStoreSettings(Preset::s3) {}

  Preset preset;
  ServiceSettings service;
  Quota page_size{1000};
  Duration per_file{};
  Throughput throughput;
  double head_price_per_million = 0;

  void declare(Options& options);

  CallSize call_for_files(std::int64_t files) const;
  CallSize call_for_object(Bytes size) const;
};

}  // namespace lakesim
