#include "report/run/result_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "experiment/statistics/metrics.h"
#include "report/findings/cell_sentences.h"
#include "report/findings/harm.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

using Fields = std::vector<TextTable::Field>;

// Begins each row with the policy and the swept values. If those values are too wide for that, each
// sweep point gets a heading row instead.
class CellRows {
 public:
  CellRows(const SweepGrid& grid, const CellList& cells, const Cell* marked = nullptr)
      : grid_(&grid), marked_(marked) {
    for (const SweptAxis& axis : grid.axes()) {
      const auto differs = [&](const Cell* cell) {
        return cell->point[axis.index] != cells.front()->point[axis.index];
      };
      if (&axis != grid.contending_axis() && std::ranges::any_of(cells, differs)) {
        axes_.push_back(&axis);
      }
    }
    std::size_t width = 0;
    for (const SweptAxis* axis : axes_) {
      width += std::max(display_width(axis->name),
                        display_width(std::ranges::max(axis->values, {}, display_width))) +
               2;
    }
    if (width > 34) {
      axes_.clear();
      has_point_rows_ = true;
    }
    table.headings.emplace_back(grid.contending_axis() != nullptr ? "Eviction" : "Policy");
    for (const SweptAxis* axis : axes_) {
      table.headings.push_back(axis->name);
    }
    table.labels = table.headings.size();
  }

  void add_label(std::string heading) {
    table.headings.push_back(std::move(heading));
    ++table.labels;
  }

  void add_headings(const MetricList& shown) {
    for (const std::string_view metric : shown) {
      table.headings.push_back(short_label(metric_named(metric)));
    }
  }

  Fields& add(const Cell& cell) {
    if (has_point_rows_ && grid_->shared_place(cell) != place_) {
      place_ = grid_->shared_place(cell);
      table.rows.push_back({place_ + ":"});
    }
    const Contender contender = grid_->contender(cell);
    Fields& row = table.rows.emplace_back(Fields{contender.name});
    row.front().colour = contender.look.colour;
    row.front().strong = &cell == marked_;
    for (const SweptAxis* axis : axes_) {
      row.emplace_back(cell.point[axis->index]);
    }
    return row;
  }

  TextTable table;

 private:
  const SweepGrid* grid_;
  const Cell* marked_;
  std::vector<const SweptAxis*> axes_;
  bool has_point_rows_ = false;
  std::string place_;
};

TextTable::Field estimate_field(const Cell& cell, const Row& row, std::string_view metric) {
  const std::size_t index = metric_index(metric);
  const Estimate& estimate = row.estimates[index];
  if (!estimate.value) {
    return formulas()[index].applies(cell.knows) ? "-" : "unknown";
  }
  const Metric::Unit unit = metrics()[index].unit;
  TextTable::Field field(quantity(*estimate.value, unit));
  if (estimate.interval &&
      quantity(estimate.interval->low, unit) != quantity(estimate.interval->high, unit)) {
    field.detail =
        quantity(*estimate.interval, unit) + (estimate.has_too_few_incidents() ? " †" : "");
  }
  return field;
}

void append_figures(Fields& fields, const Cell& cell, const Row& row, const MetricList& shown) {
  for (const std::string_view metric : shown) {
    fields.push_back(estimate_field(cell, row, metric));
  }
}

TextTable::Field difference_field(const Cell& cell, std::string_view name) {
  const Difference* found = difference_in(cell, name);
  if (found == nullptr) {
    return "-";
  }
  const Metric::Unit unit = metric_named(name).unit;
  if (found->interval.low == 0 && found->interval.high == 0) {
    return "the same";
  }
  TextTable::Field field(found->is_clear() ? change(found->value, unit) : "no clear difference",
                         change(found->interval, unit));
  field.strong = found->is_clear();
  return field;
}

}  // namespace

CellList cells_to_show(const SweepGrid& grid, const Cell& focus, std::size_t most) {
  CellList cells;
  if (grid.results().cells.size() <= most) {
    for (const Cell& cell : grid.results().cells) {
      cells.push_back(&cell);
    }
  } else {
    constexpr std::size_t kMostPolicies = 200;
    for (const Contender& contender : grid.contenders(focus, kMostPolicies)) {
      cells.push_back(contender.cell);
    }
  }
  return cells;
}

std::string rows_left_out(const SweepGrid& grid, const Cell& focus) {
  const std::string place = grid.shared_place(focus);
  return fmt::format("{}All {} rows are in summary.csv.",
                     place.empty() ? "" : "Shown at " + place + ". ",
                     with_commas(std::ssize(grid.results().cells)));
}

bool reads_metadata_files(const Cell& cell) {
  return std::ranges::count(cell.tiers, name_of(Tier::metadata_files), &Row::name) > 0;
}

MetricList with_values(const CellList& cells, MetricList wanted) {
  std::erase_if(wanted, [&](std::string_view metric) {
    return std::ranges::none_of(
        cells, [&](const Cell* cell) { return cell->summary[metric].value.has_value(); });
  });
  return wanted;
}

void drop_cache_columns_if_unused(const CellList& cells, MetricList& shown) {
  if (std::ranges::none_of(cells, [](const Cell* cell) { return caches_anything(*cell); })) {
    for (const char* metric :
         {"hit_rate", "memory_peak_bytes", "entries_peak", "stale_lookup_rate"}) {
      std::erase(shown, metric);
    }
  }
}

TextTable summary_table(const SweepGrid& grid, const CellList& cells, const MetricList& shown,
                        const Cell* marked) {
  CellRows rows(grid, cells, marked);
  rows.add_headings(shown);
  for (const Cell* cell : cells) {
    Fields& fields = rows.add(*cell);
    if (cell->overloaded) {
      fields.emplace_back("overloaded");
    } else {
      append_figures(fields, *cell, cell->summary, shown);
    }
  }
  return rows.table;
}

TextTable overview_table(const SweepGrid& grid, const CellList& cells, const Cell& focus,
                         const Cell* marked) {
  const auto can_be_counted = [](const Cell& cell) {
    return silent_loss(cell.summary) && query_rate(cell);
  };
  if (!can_be_counted(focus)) {
    return {};
  }
  CellRows rows(grid, cells, marked);
  for (const Harm* harm : kHarms) {
    rows.table.headings.emplace_back(harm->label);
  }
  rows.table.headings.insert(rows.table.headings.end(),
                             {"Metastore calls", "Object-store requests"});
  for (const Cell* cell : cells) {
    Fields& fields = rows.add(*cell);
    if (!can_be_counted(*cell)) {
      fields.emplace_back(cell->overloaded ? "overloaded" : "unknown");
      continue;
    }
    for (const Harm* harm : kHarms) {
      const double share = harm->share(cell->summary);
      fields.emplace_back(harm_count(*cell, *harm),
                          share > 0 ? how_often(share, std::nullopt) : "");
    }
    for (const auto rate : {metastore_calls, store_requests}) {
      fields.emplace_back(RateUnit(metastore_calls(focus)).phrase(rate(*cell)));
    }
  }
  return rows.table;
}

TextTable parts_table(const SweepGrid& grid, const CellList& cells, std::vector<Row> Cell::* parts,
                      MetricList shown) {
  shown = with_values(cells, shown);
  CellRows rows(grid, cells);
  rows.add_label(parts == &Cell::tiers ? "Tier" : parts == &Cell::streams ? "Stream" : "Tables");
  rows.add_headings(shown);
  for (const Cell* cell : cells) {
    for (const Row& part : cell->*parts) {
      if (part["hit_rate"].value) {
        Fields& fields = rows.add(*cell);
        fields.emplace_back(part.name);
        append_figures(fields, *cell, part, shown);
      }
    }
  }
  return rows.table;
}

TextTable differences_table(const SweepGrid& grid, const CellList& cells) {
  MetricList shown{"hit_rate",        "metastore_calls_per_s", "planning_mean_s",
                   "acceptable_rate", "short_read_rate",       "failed_rate"};
  drop_cache_columns_if_unused(cells, shown);
  std::erase_if(shown, [&](std::string_view metric) {
    return std::ranges::none_of(
        cells, [&](const Cell* cell) { return difference_in(*cell, metric) != nullptr; });
  });
  CellRows rows(grid, cells);
  rows.add_headings(shown);
  for (const Cell* cell : cells) {
    if (!cell->differences.empty()) {
      Fields& fields = rows.add(*cell);
      for (const std::string_view metric : shown) {
        fields.push_back(difference_field(*cell, metric));
      }
    }
  }
  return rows.table;
}

TextTable prediction_table(const SweepGrid& grid, const CellList& cells) {
  CellRows rows(grid, cells);
  rows.add_label("Tier");
  const MetricList shown = with_values(cells, {"hit_rate", "stale_lookup_rate", "memory_mean_bytes",
                                               "metastore_calls_per_s", "short_read_rate"});
  rows.add_headings(shown);
  const auto compare = [&](const Cell& cell, const Row& simulated, const Row& predicted) {
    const auto both = [&](std::string_view metric) {
      return simulated[metric].value && predicted[metric].value;
    };
    if (std::ranges::none_of(shown, both)) {
      return;
    }
    Fields& fields = rows.add(cell);
    fields.emplace_back(simulated.name.empty() ? "all" : simulated.name);
    for (const std::string_view metric : shown) {
      fields.emplace_back(
          estimate_field(cell, simulated, metric).text,
          both(metric) ? "predicted " + estimate_field(cell, predicted, metric).text : "");
    }
  };
  for (const Cell* cell : cells) {
    if (cell->predicted_summary) {
      compare(*cell, cell->summary, *cell->predicted_summary);
    }
    for (const Row& predicted : cell->predicted_tiers) {
      if (const auto tier = std::ranges::find(cell->tiers, predicted.name, &Row::name);
          tier != cell->tiers.end()) {
        compare(*cell, *tier, predicted);
      }
    }
  }
  return rows.table;
}

std::string account_sentence(const LogAccount& account) {
  std::int64_t skipped = 0;
  std::vector<std::string> reasons;
  for (const LogAccount::Skipped& some : account.skipped) {
    skipped += some.rows;
    reasons.push_back(fmt::format("{}: {}", some.reason, with_commas(some.rows)));
  }
  return fmt::format(
      "{} ({}): {} used, {}.", account.file, account.format, counted(account.rows_used, "row"),
      skipped == 0
          ? "none skipped"
          : fmt::format("{} skipped ({})", with_commas(skipped), fmt::join(reasons, "; ")));
}

std::string extent_of(const SweepGrid& grid) {
  const Results& results = grid.results();
  const Cell& first = results.cells.front();
  const auto contenders = std::ssize(grid.contenders(first));
  std::string text = counted(contenders, "policy", "policies");
  if (const auto points = std::ssize(results.cells) / contenders; points > 1) {
    text += " at " + counted(points, "sweep point");
  }
  const auto alike = [&](const Cell& cell) {
    return cell.overloaded ||
           (cell.replications == first.replications && cell.period.length == first.period.length);
  };
  if (first.replications > 0 && first.knows.times && std::ranges::all_of(results.cells, alike)) {
    text +=
        fmt::format(", {} of {}", counted(first.replications, "run"), rounded(first.period.length));
  }
  return text;
}

}  // namespace lakesim
