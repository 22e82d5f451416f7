// What a user asks of `tune`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/tune/goal.h"
#include "analysis/tune/risk/change_rates.h"

namespace lakesim {

inline constexpr Duration kUsualFreshness = std::chrono::minutes(15);
inline constexpr Duration kLongestTtlFromLog = std::chrono::days(1);

struct TuneRequest {
  std::optional<std::string> policy;  // Needed if the scenario has several.
  Goal goal = default_goal();
  std::optional<std::string> engine;

  // Which TTLs and capacities are searched: `ttl`, `capacity`, a tier, `TIER.ttl`, `TIER.capacity`
  // or `none`. By default every TTL, and the capacities if the goal concerns memory.
  std::vector<std::string> only;
  std::vector<std::string> vary;  // Further paths, as parameter_from_text takes them.
  bool per_group = false;

  // Whether the scenario is only a list of logs that the user named.
  bool is_of_logs = false;

  std::optional<Duration> fresh_within;  // For the tables of groups that do not state their own.
  std::optional<Duration> longest_ttl;
  EnumArray<Action, std::optional<Rate>> background{};  // In place of the usual rates.
  int threads = 1;

  // Whether tables are sorted into classes, each with the settings that can be given to it alone.
  bool uses_classes() const { return is_of_logs || goal.is_default || per_group; }
};

}  // namespace lakesim
