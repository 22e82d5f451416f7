// The ways in which engines differ when they plan a query, apart from what they cache.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/config/options.h"

namespace lakesim {

struct PlanningRules {
  enum class NamesBy : std::uint8_t { table, predicate };
  friend constexpr std::array<std::string_view, 2> names_of(NamesBy /*any*/) {
    return {"table", "predicate"};
  }

  enum class StatisticsFor : std::uint8_t { none, joins, all };
  friend constexpr std::array<std::string_view, 3> names_of(StatisticsFor /*any*/) {
    return {"none", "joins", "all"};
  }

  enum class IfMissing : std::uint8_t { skip, fail };
  friend constexpr std::array<std::string_view, 2> names_of(IfMissing /*any*/) {
    return {"skip", "fail"};
  }

  enum class DeltaLog : std::uint8_t { list, probe };
  friend constexpr std::array<std::string_view, 2> names_of(DeltaLog /*any*/) {
    return {"list", "probe"};
  }

  NamesBy names_by = NamesBy::table;
  bool partitions_with_names = false;
  Quota first_batch;
  Quota largest_batch;
  bool newest_first = false;
  StatisticsFor statistics_for = StatisticsFor::none;
  Quota statistics_sample{100};
  bool statistics_load_alone = false;
  bool statistics_repeat_names = false;
  IfMissing missing_partition = IfMissing::skip;
  IfMissing missing_folder = IfMissing::fail;
  bool recheck_empty_folders = false;
  bool writes_look_up_schema = false;
  bool metadata_with_pointer = false;
  DeltaLog delta_log = DeltaLog::list;

  bool wants_statistics(std::size_t tables) const {
    return statistics_for == StatisticsFor::all ||
           (statistics_for == StatisticsFor::joins && tables > 1);
  }

  void declare(Options& options);
  bool operator==(const PlanningRules&) const = default;
};

}  // namespace lakesim
