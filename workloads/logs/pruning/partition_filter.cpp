#include "workloads/logs/pruning/partition_filter.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

namespace lakesim {
namespace {

using FilterBox = PartitionFilter::Box;
using FilterBoxes = std::vector<FilterBox>;

// The smallest box that holds all of `boxes`, of which there must be one.
FilterBox hull_of_boxes(const FilterBoxes& boxes) {
  FilterBox hull;
  for (std::size_t column = 0; column < boxes[0].size(); ++column) {
    std::vector<ValueSet::Range> ranges;
    for (const FilterBox& box : boxes) {
      std::ranges::copy(box[column].ranges(), std::back_inserter(ranges));
    }
    hull.emplace_back(std::move(ranges));
  }
  return hull;
}

bool is_whole_box(const FilterBox& box) { return std::ranges::all_of(box, &ValueSet::is_all); }

FilterBoxes only(FilterBox box) {
  FilterBoxes boxes;
  boxes.push_back(std::move(box));
  return boxes;
}

// The values that pass a test; nothing if it cannot be applied to values of this type.
std::optional<ValueSet> values_passing(FilterElement test, ValueType type) {
  const std::string first(ValueSet::kBeforeValues);
  const std::string last(ValueSet::kAfterValues);
  if (test.op == FilterOp::is_null || test.op == FilterOp::is_not_null) {
    const bool is_null = test.op == FilterOp::is_null;
    return ValueSet::between(is_null ? std::string_view() : first, is_null ? first : last);
  }
  constexpr std::size_t kDayKeyLength = 9;
  std::vector<ValueSet::Range> ranges;
  while (!test.values.empty()) {
    auto key = value_key(test.take_value(), type);
    if (!key) {
      return std::nullopt;
    }
    const bool is_within_day = type <= ValueType::time && key->size() > kDayKeyLength;
    if (test.op == FilterOp::starts_with && (is_within_day || type == ValueType::integer)) {
      return std::nullopt;
    }
    std::string after = ValueSet::key_after(*key);
    if (is_within_day && type == ValueType::day) {  // All times of one day give the same filter.
      key = after = ValueSet::key_after(key->substr(0, kDayKeyLength));
    }
    switch (test.op) {
      case FilterOp::less:
        return ValueSet::between(first, *key);
      case FilterOp::at_most:
        return ValueSet::between(first, after);
      case FilterOp::greater:
        return ValueSet::between(after, last);
      case FilterOp::at_least:
        return ValueSet::between(*key, last);
      case FilterOp::starts_with:
        return ValueSet::between(*key, *key + last);
      default:
        ranges.push_back({std::move(*key), std::move(after)});
    }
  }
  if (test.op == FilterOp::unknown || test.op == FilterOp::computed) {
    return std::nullopt;
  }
  ValueSet listed(std::move(ranges));
  return test.op == FilterOp::not_in ? listed.others() : std::move(listed);
}

// Multiplies a filter out into a union of boxes.
class BoxBuilder {
 public:
  BoxBuilder(RowFilter filter, std::span<const PartitionColumn> columns)
      : rest_(filter), columns_(columns), whole_(columns.size(), ValueSet::all()) {}

  bool is_exact() const { return is_exact_; }
  bool knows_values() const { return knows_values_; }

  // Reads the conditions up to the end of the current group, which all have to hold.
  FilterBoxes take_all_of() {
    std::optional<FilterBoxes> boxes;  // Nothing until a condition rules out some partition.
    while (auto next = take_condition_past_always()) {
      if (next->size() != 1 || !is_whole_box(next->front())) {
        boxes = boxes ? intersection(*boxes, *next) : std::move(*next);
      }
    }
    return boxes ? std::move(*boxes) : only(whole_);
  }

 private:
  // ANDs of ORs multiply, so the work on one filter is bounded. It is counted in ranges.
  static constexpr std::int64_t kMostWork = 1'000'000;

  std::optional<FilterBoxes> take_condition() {
    if (rest_.empty()) {
      return std::nullopt;
    }
    const FilterElement element = take_filter_element(rest_);
    switch (element.op) {
      case FilterOp::end:
        return std::nullopt;
      case FilterOp::all_of:
        return take_all_of();
      case FilterOp::any_of:
        return take_any_of();
      default:
        return boxes_passing(element);
    }
  }

  std::optional<FilterBoxes> take_condition_past_always() {
    while (rest_.starts_with(static_cast<char>(FilterOp::always))) {
      rest_.remove_prefix(1);
    }
    return take_condition();
  }

  FilterBoxes take_any_of() {
    const bool was_exact = std::exchange(is_exact_, true);
    bool surely_passes_all = false;
    bool all_are_exact = true;
    FilterBoxes boxes;
    while (auto next = take_condition()) {
      surely_passes_all =
          surely_passes_all || (is_exact_ && std::ranges::any_of(*next, is_whole_box));
      all_are_exact = std::exchange(is_exact_, true) && all_are_exact;
      std::ranges::move(*next, std::back_inserter(boxes));
    }
    is_exact_ = was_exact && (all_are_exact || surely_passes_all);
    if (std::ranges::any_of(boxes, is_whole_box)) {
      return only(whole_);
    }
    // Boxes that differ in one column only are exactly their hull.
    std::size_t differing = 0;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      differing += std::ranges::any_of(
          boxes, [&](const FilterBox& box) { return box[column] != boxes[0][column]; });
    }
    return differing <= 1 && !boxes.empty() ? only(hull_of_boxes(boxes)) : boxes;
  }

  FilterBoxes boxes_passing(const FilterElement& test) {
    const auto column = std::ranges::find(columns_, test.column, &PartitionColumn::name);
    FilterBox box = whole_;
    auto values = column == columns_.end() ? std::nullopt : values_passing(test, column->type);
    if (values) {
      if (values->ranges().empty()) {
        return {};
      }
      box[column - columns_.begin()] = std::move(*values);
    } else if (column != columns_.end() || test.text == kUnknownFilter) {
      is_exact_ = false;
      knows_values_ = knows_values_ && test.op == FilterOp::computed;
    }
    return only(std::move(box));
  }

  FilterBoxes intersection(const FilterBoxes& some, const FilterBoxes& others) {
    FilterBoxes shared;
    for (const FilterBox& one : some) {
      for (const FilterBox& other : others) {
        if (work_ > kMostWork) {
          is_exact_ = knows_values_ = false;
          return some;
        }
        FilterBox box;
        for (std::size_t column = 0; column < one.size(); ++column) {
          work_ += static_cast<std::int64_t>(one[column].ranges().size() +
                                             other[column].ranges().size()) +
                   16;
          box.push_back(one[column].intersection(other[column]));
        }
        if (std::ranges::none_of(box, [](const ValueSet& set) { return set.ranges().empty(); })) {
          shared.push_back(std::move(box));
        }
      }
    }
    return shared;
  }

  RowFilter rest_;
  std::span<const PartitionColumn> columns_;
  FilterBox whole_;
  std::int64_t work_ = 0;
  bool is_exact_ = true;
  bool knows_values_ = true;
};

}  // namespace

[[gnu::flatten]] void keep_partition_tests(RowFilter filter,
                                           std::span<const PartitionColumn> columns,
                                           std::string& kept) {
  while (!filter.empty()) {
    const FilterElement element = take_filter_element(filter);
    if (element.column.empty() ||
        std::ranges::count(columns, element.column, &PartitionColumn::name) > 0) {
      kept += element.text;
    } else {
      kept += static_cast<char>(FilterOp::always);
    }
  }
}

PartitionFilter::PartitionFilter(RowFilter filter, std::span<const PartitionColumn> columns) {
  BoxBuilder builder(filter, columns);
  boxes_ = builder.take_all_of();
  is_exact_ = builder.is_exact();
  knows_values_ = builder.knows_values();
}

bool PartitionFilter::passes_all() const { return std::ranges::any_of(boxes_, is_whole_box); }

bool is_in_box(std::span<const std::string> keys, const PartitionFilter::Box& box) {
  return std::ranges::equal(
      box, keys, [](const ValueSet& set, const std::string& key) { return set.contains(key); });
}

std::optional<std::string> PartitionFilter::cache_key() const {
  if (!knows_values_) {
    return std::nullopt;
  }
  if (boxes_.empty()) {
    return "none";
  }
  const Box several = boxes_.size() > 1 ? hull_of_boxes(boxes_) : Box();
  const Box& hull = boxes_.size() > 1 ? several : boxes_.front();
  std::string key;
  for (std::size_t column = 0; column < hull.size() && !is_whole_box(hull); ++column) {
    for (const auto& [begin, end] : hull[column].ranges()) {
      key.append(std::to_string(column)) += ':';
      key.append(begin) += kBeforeValue;
      key.append(end) += kBeforeValue;
    }
  }
  return key;
}

}  // namespace lakesim
