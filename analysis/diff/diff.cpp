#include "analysis/diff/diff.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/diff/noise.h"
#include "analysis/diff/worsening.h"
#include "base/text.h"
#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

// A value may be swept twice, so rows with equal labels pair off in their order.
using RowsByLabel = std::multimap<std::pair<StoredRow::Labels, std::string>, const StoredRow*>;

bool lists(std::span<const std::size_t> list, std::size_t metric) {
  return std::ranges::find(list, metric) != list.end();
}

// Only the old results count, so that nothing in the new ones can make the gate more lenient.
ComparisonCount comparisons_in(const StoredResults& before, std::span<const std::size_t> gated) {
  ComparisonCount count;
  for (const StoredSheet& sheet : before.sheets) {
    for (const std::size_t metric : gated) {
      const std::size_t values = std::ranges::count_if(
          sheet.rows, [&](const StoredRow& row) { return !!gated_value(row.values, metric); });
      count.by_interval += values;
      count.in_pairs += is_paired(metric, sheet.bit) ? values : 0;
    }
  }
  return count;
}

std::vector<std::size_t> gated_metrics(const StoredResults& before, const Gate& gate) {
  std::vector<std::size_t> gated;
  for (std::size_t metric = 0; metric < metrics().size(); ++metric) {
    const Metric& declared = metrics()[metric];
    const bool is_named = lists(gate.metrics, metric);
    const bool is_ignored = lists(gate.ignored, metric);
    const bool has_direction = declared.better != Metric::Better::neither;
    if (is_named && !has_direction) {
      throw InputError(
          fmt::format("{} cannot be gated: neither more nor less is worse", declared.name));
    }
    if (is_named && is_ignored) {
      throw InputError(fmt::format("{} cannot be both gated and ignored", declared.name));
    }
    if (is_named && comparisons_in(before, {&metric, 1}).by_interval == 0) {
      throw InputError(
          fmt::format("{} cannot be gated: the old results have no value for it", declared.name));
    }
    if (!is_ignored &&
        (is_named || gatings()[metric].always || (has_direction && gate.metrics.empty()))) {
      gated.push_back(metric);
    }
  }
  return gated;
}

bool has_no_values(const Row& row) {
  return row["lookups"].value == 0 ||
         std::ranges::none_of(row.estimates, [](const Estimate& each) { return !!each.value; });
}

class FolderComparer {
 public:
  FolderComparer(const StoredResults& before, const StoredResults& after, const Gate& gate)
      : gate_(&gate),
        gated_(gated_metrics(before, gate)),
        model_(before.scenario, after.scenario, comparisons_in(before, gated_)) {
    for (std::size_t sheet = 0; sheet < before.sheets.size(); ++sheet) {
      // The first version of lakesim wrote no streams.csv, and neither does a log without streams.
      if (before.sheets[sheet].file == "streams.csv" && after.sheets[sheet].rows.empty() &&
          !before.sheets[sheet].rows.empty()) {
        comparison_.notes.emplace_back("Only the old results have streams, which cannot be gated.");
      } else {
        compare_sheets(before.sheets[sheet], after.sheets[sheet]);
      }
    }
    add_notes();
  }

  Comparison take() { return std::move(comparison_); }

 private:
  void compare_sheets(const StoredSheet& before, const StoredSheet& after) {
    RowsByLabel unpaired;
    for (const StoredRow& row : after.rows) {
      unpaired.emplace(std::pair(row.cell, row.values.name), &row);
    }
    for (const StoredRow& row : before.rows) {
      ComparedRow& compared = comparison_.rows.emplace_back(ComparedRow{before.file, row.title});
      const auto [match, end] = unpaired.equal_range({row.cell, row.values.name});
      if (match == end) {
        compared.changes.push_back({MetricChange::Kind::missing});
      } else {
        compared.changes = changes_in(row, *match->second, before, after);
        unpaired.erase(match);
      }
    }
    new_rows_ += std::ssize(unpaired);
  }

  std::vector<MetricChange> changes_in(const StoredRow& before, const StoredRow& after,
                                       const StoredSheet& old_sheet, const StoredSheet& new_sheet) {
    if (before.overloaded != after.overloaded) {
      return {{after.overloaded ? MetricChange::Kind::overloaded : MetricChange::Kind::recovered}};
    }
    if (!noises_.contains(before.cell)) {  // The summary comes first.
      noises_.emplace(before.cell, model_.of_cell(before, after));
    }
    const Noise& noise = noises_.at(before.cell);
    if (has_no_values(after.values) && !has_no_values(before.values)) {
      constexpr double kQueriesThatChanceMayLose = 20;
      const std::optional<double> queries = before.values["queries"].value;
      const bool by_chance = !before.values.name.empty() && !noise.same_loads && queries &&
                             *queries < kQueriesThatChanceMayLose;
      return by_chance ? std::vector<MetricChange>()
                       : std::vector<MetricChange>{{MetricChange::Kind::empty}};
    }
    std::vector<MetricChange> changes;
    for (const std::size_t metric : gated_) {
      MetricChange change{MetricChange::Kind::emptied, &metrics()[metric],
                          gated_value(before.values, metric), gated_value(after.values, metric)};
      if (old_sheet.has_metric[metric] != new_sheet.has_metric[metric]) {
        unshared_.insert(change.metric->name);
      }
      if (!change.before || !old_sheet.has_metric[metric] ||
          (!new_sheet.has_metric[metric] && !lists(gate_->metrics, metric))) {
        continue;
      }
      ++comparison_.values;
      const double tolerance = gate_->tolerance.fraction;
      if (is_clearly_worse(metric, before.values, after.values, noise, tolerance)) {
        change.kind = MetricChange::Kind::worse;
      } else if (is_clearly_worse(metric, after.values, before.values, noise, tolerance)) {
        change.kind = MetricChange::Kind::better;
      } else if (change.after) {
        comparison_.depends_on_pairs |=
            noise.same_queries && exceeds_tolerance(metric, before.values, after.values, tolerance);
        continue;
      }
      changes.push_back(change);
    }
    return changes;
  }

  void add_notes() {
    std::vector<std::string>& notes = comparison_.notes;
    if (new_rows_ > 0) {
      notes.push_back(fmt::format("Only the new results have {}, which cannot be gated.",
                                  counted(new_rows_, "row")));
    }
    if (!unshared_.empty()) {
      notes.push_back(fmt::format("Only one side has the columns {}.", fmt::join(unshared_, ", ")));
    }
    if (model_.replays() && !model_.same_seed()) {
      notes.emplace_back(
          "With the same seed and replications, replays of one log are compared exactly.");
    }
  }

  const Gate* gate_;
  std::vector<std::size_t> gated_;
  NoiseModel model_;
  std::map<StoredRow::Labels, Noise> noises_;
  std::int64_t new_rows_ = 0;
  std::set<std::string_view> unshared_;
  Comparison comparison_;
};

}  // namespace

bool ComparedRow::fails() const { return std::ranges::any_of(changes, &MetricChange::fails); }

bool Comparison::fails() const { return std::ranges::any_of(rows, &ComparedRow::fails); }

Comparison compare_results(const StoredResults& before, const StoredResults& after,
                           const Gate& gate) {
  Comparison comparison = FolderComparer(before, after, gate).take();
  const std::vector<StoredRow>& summary = before.sheets.front().rows;
  if (comparison.values == 0 && !comparison.fails() &&
      std::ranges::none_of(summary, &StoredRow::overloaded)) {
    throw InputError("the two folders have no value in common, so the gate could not fail");
  }
  return comparison;
}

}  // namespace lakesim
