#include "workloads/logs/pruning/implied_partitions.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <utility>

namespace lakesim {
namespace {

using std::chrono::days;

constexpr std::size_t kMostImpliedPartitions = 100'000;  // Of one table.

// Without a catalog, a range that reaches further back is taken to mean "since the beginning", as
// `dt >= '1970-01-01'` does, and implies no days.
constexpr days kLongestImpliedRange{3 * 366};

// Every way to give each column one of its `choices`, up to kMostImpliedPartitions of them.
std::vector<PartitionKeys> combinations_of(const std::vector<std::vector<std::string>>& choices) {
  std::vector<PartitionKeys> combinations(1);
  for (const auto& keys : choices) {
    std::vector<PartitionKeys> longer;
    for (const PartitionKeys& start : combinations) {
      for (std::size_t i = 0; i < keys.size() && longer.size() < kMostImpliedPartitions; ++i) {
        longer.emplace_back(start).push_back(keys[i]);
      }
    }
    combinations = std::move(longer);
  }
  return combinations;
}

bool lists_its_values(const PartitionFilter::Box* box) {
  return std::ranges::all_of(box->front().ranges(), &ValueSet::Range::holds_one_key);
}

class PartitionImplier {
 public:
  PartitionImplier(std::span<const PartitionColumn> columns, std::span<const PartitionKeys> named,
                   std::span<const PartitionFilter* const> asked)
      : columns_(columns), named_(named), values_(columns.size()) {
    for (const PartitionKeys& keys : named) {
      for (std::size_t column = 0; column < columns.size(); ++column) {
        values_[column].insert(keys[column]);
      }
    }
    for (const PartitionFilter* filter : asked) {
      for (const PartitionFilter::Box& box : filter->boxes()) {
        boxes_.push_back(&box);
      }
    }
    for (const PartitionFilter::Box* box : boxes_) {
      for (std::size_t column = 0; column < columns.size(); ++column) {
        for (std::string& key : listed_values(*box, column)) {
          values_[column].insert(std::move(key));
        }
      }
    }
  }

  // Adds the partitions whose values the filters list, as `=` and IN do.
  void add_listed() {
    for (const PartitionFilter::Box* box : boxes_) {
      Columns fixed;
      std::vector<std::vector<std::string>> choices;
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (auto keys = listed_values(*box, column); !keys.empty()) {
          fixed.push_back(column);
          choices.push_back(std::move(keys));
        }
      }
      for (const PartitionKeys& keys :
           fixed.empty() ? std::vector<PartitionKeys>() : combinations_of(choices)) {
        add_with(fixed, keys);
      }
    }
  }

  // Adds a partition for each day that a range covers, from the newest back.
  void add_days(std::size_t column, const ImpliedDayLimits& limits) {
    if (columns_.size() == 1 && std::ranges::all_of(boxes_, lists_its_values)) {
      return;  // They have been added as listed.
    }
    std::vector<ValueSet::Range> ranges;
    for (const PartitionFilter::Box* box : boxes_) {
      std::ranges::copy((*box)[column].ranges(), std::back_inserter(ranges));
    }
    const auto newest = newest_day(column, ranges, limits);
    if (!newest) {
      return;
    }
    if (!limits.unnamed) {
      std::erase_if(ranges, [&](const ValueSet::Range& range) {
        return day_of_key(range.begin).value_or(LocalDay()) < *newest - kLongestImpliedRange;
      });
    }
    const ValueSet covered(std::move(ranges));
    const auto most = static_cast<std::size_t>(
        std::max<std::int64_t>(0, limits.unnamed.value_or(kMostImpliedPartitions)));
    const auto is_usual = usual_days(column);
    constexpr days kOldest{50 * 366};
    for (LocalDay day = *newest; day > *newest - kOldest && implied_.size() < most; --day) {
      const std::string key = value_key(day_text(day), ValueType::day).value_or("");
      if (covered.ranges().empty() || key < covered.ranges().front().begin) {
        break;
      }
      if (covered.contains(key) && is_usual(day)) {
        add_with({column}, {key});
      }
    }
  }

  std::vector<PartitionKeys> result() const { return {implied_.begin(), implied_.end()}; }

 private:
  using Columns = std::vector<std::size_t>;

  // The named partitions, split into the values of some columns and those of the others.
  struct Split {
    std::set<PartitionKeys> fixed;
    std::set<PartitionKeys> others;
  };

  // The values that a box lists for a column; none if it has a range there.
  std::vector<std::string> listed_values(const PartitionFilter::Box& box,
                                         std::size_t column) const {
    // The names show which regions there are, say, but never which days came before them.
    const bool is_closed =
        columns_[column].type == ValueType::text && columns_.size() > 1 && !named_.empty();
    std::vector<std::string> keys;
    for (const ValueSet::Range& range : box[column].ranges()) {
      if (!range.holds_one_key()) {
        return {};
      }
      const bool is_value = columns_[column].type > ValueType::time || day_of_key(range.begin);
      if (is_value && (!is_closed || values_[column].contains(range.begin))) {
        keys.push_back(range.begin);
      }
    }
    return keys;
  }

  const Split& split_by(const Columns& fixed) {
    const auto [entry, is_new] = splits_.try_emplace(fixed);
    Split& split = entry->second;
    if (!is_new) {
      return split;
    }
    for (const PartitionKeys& keys : named_) {
      PartitionKeys parts[2];
      for (std::size_t column = 0; column < keys.size(); ++column) {
        parts[std::ranges::count(fixed, column)].push_back(keys[column]);
      }
      split.others.insert(std::move(parts[0]));
      split.fixed.insert(std::move(parts[1]));
    }
    if (named_.empty()) {
      std::vector<std::vector<std::string>> choices;
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (std::ranges::count(fixed, column) == 0) {
          choices.emplace_back(values_[column].begin(), values_[column].end());
        }
      }
      std::ranges::move(combinations_of(choices), std::inserter(split.others, split.others.end()));
    }
    return split;
  }

  // Unless a named partition has these values in the columns `fixed`, adds one that has them for
  // each known combination of the other columns.
  void add_with(const Columns& fixed, const PartitionKeys& keys) {
    const Split& split = split_by(fixed);
    if (split.fixed.contains(keys) || !done_.emplace(fixed, keys).second) {
      return;
    }
    for (const PartitionKeys& others : split.others) {
      if (implied_.size() >= kMostImpliedPartitions) {
        return;
      }
      PartitionKeys partition = others;
      for (std::size_t i = 0; i < fixed.size(); ++i) {
        partition.insert(partition.begin() + static_cast<std::ptrdiff_t>(fixed[i]), keys[i]);
      }
      implied_.insert(std::move(partition));
    }
  }

  // The newest day that a range can imply.
  std::optional<LocalDay> newest_day(std::size_t column, const std::vector<ValueSet::Range>& ranges,
                                     const ImpliedDayLimits& limits) const {
    if (limits.newest_added) {
      return std::min(*limits.newest_added, limits.first_day.value_or(LocalDay::max()));
    }
    std::optional<LocalDay> mentioned;
    const auto mention = [&](std::optional<LocalDay> day) {
      // A bound such as '9999-12-31' is not a day that the table has.
      mentioned = !limits.last_day || day <= limits.last_day ? std::max(mentioned, day) : mentioned;
    };
    for (const std::string& key : values_[column]) {
      mention(day_of_key(key));
    }
    for (const auto& [begin, end] : ranges) {
      mention(day_of_key(begin));
      mention(day_of_key(end));
    }
    // A table whose recent days are asked for is taken to be up to date.
    const bool is_current =
        mentioned && limits.last_day && *limits.last_day - *mentioned <= days(366);
    return is_current ? limits.last_day : mentioned;
  }

  // Which days have a partition: the first of each month, one day of each week, or all.
  std::function<bool(LocalDay)> usual_days(std::size_t column) const {
    std::vector<LocalDay> known;
    for (const std::string& key : values_[column]) {
      if (const auto day = day_of_key(key)) {
        known.push_back(*day);
      }
    }
    const auto starts_month = [](LocalDay day) {
      return std::chrono::year_month_day(day).day() == std::chrono::day(1);
    };
    if (known.size() >= 2 && std::ranges::all_of(known, starts_month)) {
      return starts_month;
    }
    const auto is_same_weekday = [first = known.empty() ? LocalDay() : known[0]](LocalDay day) {
      return std::chrono::weekday(day) == std::chrono::weekday(first);
    };
    if (known.size() >= 4 && std::ranges::all_of(known, is_same_weekday)) {
      return is_same_weekday;
    }
    return [](LocalDay /*any*/) { return true; };
  }

  std::span<const PartitionColumn> columns_;
  std::span<const PartitionKeys> named_;
  std::vector<const PartitionFilter::Box*> boxes_;
  std::vector<std::set<std::string>> values_;  // Of each column: those named or listed.
  std::map<Columns, Split> splits_;
  std::set<std::pair<Columns, PartitionKeys>> done_;
  std::set<PartitionKeys> implied_;
};

}  // namespace

std::vector<PartitionKeys> implied_partitions(std::span<const PartitionColumn> columns,
                                              std::span<const PartitionKeys> named,
                                              std::span<const PartitionFilter* const> asked,
                                              const ImpliedDayLimits& limits) {
  PartitionImplier implier(columns, named, asked);
  implier.add_listed();
  const auto day_column = std::ranges::find(columns, ValueType::day, &PartitionColumn::type);
  if (day_column != columns.end()) {
    implier.add_days(static_cast<std::size_t>(day_column - columns.begin()), limits);
  }
  return implier.result();
}

std::optional<LocalDay> day_of_key(std::string_view key) {
  const auto time = key.size() < 9 ? std::nullopt : parse_local_time(key.substr(1, 8));
  return time ? std::optional(std::chrono::floor<days>(*time)) : std::nullopt;
}

}  // namespace lakesim
