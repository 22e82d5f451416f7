#include "report/predict/prediction_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "report/text/quantity.h"
#include "report/text/table.h"
#include "report/text/text_layout.h"
#include "workloads/tier.h"

namespace lakesim {
namespace {

// GETs are shown only for a lake that has metadata files.
std::vector<std::string_view> predicted_columns(const Results& results) {
  std::vector<std::string_view> columns{
      "hit_rate",          "stale_lookup_rate",     "staleness_mean_s",
      "memory_mean_bytes", "metastore_calls_per_s", "list_calls_per_s",
      "get_calls_per_s",   "short_read_rate",       "failed_rate"};
  if (std::ranges::none_of(results.cells, [](const Cell& cell) {
        return std::ranges::count(cell.tiers, name_of(Tier::metadata_files), &Row::name) > 0;
      })) {
    std::erase(columns, "get_calls_per_s");
  }
  return columns;
}

void add_predicted_row(TextTable& table, std::span<const std::string_view> columns,
                       std::string label, const Row& row) {
  std::vector<TextTable::Field>& fields = table.rows.emplace_back();
  fields.emplace_back(std::move(label));
  for (const std::string_view metric : columns) {
    const std::optional<double>& value = row[metric].value;
    fields.emplace_back(value ? quantity(*value, metric_named(metric).unit) : "-");
  }
}

}  // namespace

std::string predicted_values_text(const Results& results) {
  constexpr std::size_t kMostCellsWithTiers = 8;
  constexpr std::size_t kMostPredictedRows = 60;
  const std::vector<std::string_view> columns = predicted_columns(results);
  TextTable table{
      {results.axes.empty() ? "Policy" : fmt::format("Policy, {}", fmt::join(results.axes, ", "))}};
  for (const std::string_view metric : columns) {
    table.headings.push_back(short_label(metric_named(metric)));
  }
  const std::size_t shown = std::min(results.cells.size(), kMostPredictedRows);
  for (const Cell& cell : std::span(results.cells).first(shown)) {
    add_predicted_row(table, columns,
                      fmt::format("{}{}{}", cell.policy, cell.point.empty() ? "" : ", ",
                                  fmt::join(cell.point, ", ")),
                      cell.summary);
    for (const Row& tier : cell.tiers) {
      if (results.cells.size() <= kMostCellsWithTiers && tier["hit_rate"].value != 0 &&
          (tier["hit_rate"].value || tier["entries_mean"].value != 0)) {
        add_predicted_row(table, columns, "- " + tier.name, tier);
      }
    }
  }
  std::string text = paragraph(results.name + ", from theory") + "\n" + plain_table(table);
  if (shown < results.cells.size()) {
    text += fmt::format("summary.csv has {} more.\n",
                        with_commas(std::ssize(results.cells) - kMostPredictedRows));
  }
  return text;
}

std::vector<std::string> omission_sentences(const PredictedResults& predicted) {
  struct Gathered {
    Omission omission;
    std::vector<std::string> policies;
  };
  const auto add_new = [](std::vector<std::string>& names, std::span<const std::string> more) {
    for (const std::string& name : more) {
      if (std::ranges::find(names, name) == names.end()) {
        names.push_back(name);
      }
    }
  };
  std::vector<Gathered> all;
  for (std::size_t cell = 0; cell < predicted.omissions.size(); ++cell) {
    for (const Omission& omission : predicted.omissions[cell]) {
      auto same = std::ranges::find(all, omission.reason,
                                    [](const Gathered& each) { return each.omission.reason; });
      if (same == all.end()) {
        same = all.insert(same, {.omission = {omission.reason}});
      }
      add_new(same->omission.metrics, omission.metrics);
      add_new(same->omission.tiers, omission.tiers);
      add_new(same->policies, {&predicted.results.cells[cell].policy, 1});
    }
  }
  std::vector<std::string> sentences;
  sentences.reserve(all.size());
  for (const auto& [omission, policies] : all) {
    sentences.push_back(fmt::format(
        "Left empty because {}: {}{} under {}.", omission.reason,
        omission.metrics.empty() ? "every value" : in_a_list(omission.metrics, 9),
        omission.tiers.empty() ? "" : " of " + in_a_list(omission.tiers), in_a_list(policies)));
  }
  return sentences;
}

}  // namespace lakesim
