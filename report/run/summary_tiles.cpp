#include "report/run/summary_tiles.h"

#include <fmt/format.h>

#include <string>
#include <utility>

#include "report/findings/before_and_after.h"
#include "report/findings/cell_sentences.h"
#include "report/findings/harm.h"
#include "report/text/quantity.h"

namespace lakesim {
namespace {

class TileRow {
 public:
  TileRow(const SweepGrid& grid, const Cell& focus)
      : grid_(&grid), focus_(&focus), before_(cell_before(grid, focus)) {}

  // `figure` gives the text of the tile for a cell.
  template <class Figure>
  void add(std::string label, const Figure& figure, bool is_caution = false) {
    const std::string detail =
        before_ == nullptr ? ""
                           : fmt::format("{}: {}", name_of_before(*grid_, *before_),
                                         before_->overloaded ? "overloaded" : figure(*before_));
    tiles.push_back({std::move(label), figure(*focus_), detail, is_caution});
  }

  void add_metric(std::string label, std::string_view metric) {
    if (focus_->summary[metric].value) {
      add(std::move(label), [&](const Cell& cell) { return figure_of(cell, metric); });
    }
  }

  void add_requests(std::string label, double (*rate)(const Cell&)) {
    if (rate(*focus_) > 0 || (before_ != nullptr && rate(*before_) > 0)) {
      add(std::move(label),
          [&](const Cell& cell) { return RateUnit(metastore_calls(*focus_)).phrase(rate(cell)); });
    }
  }

  // A tile for each kind of harm that either cell does, or else one that says there was none.
  void add_harms() {
    if (!silent_loss(focus_->summary)) {
      tiles.push_back(
          {"Unacceptable answers", "unknown", "There are no writes to judge by.", true});
      return;
    }
    const std::size_t count = tiles.size();
    for (const Harm* harm : kHarms) {
      const bool occurs = harm->share(focus_->summary) > 0;
      if (occurs || (before_ != nullptr && harm->share(before_->summary) > 0)) {
        add(
            std::string(harm->label), [&](const Cell& cell) { return harm_count(cell, *harm); },
            occurs);
      }
    }
    if (tiles.size() == count) {
      tiles.push_back({"Unacceptable answers", "none seen",
                       fmt::format("in {} queries", figure_of(*focus_, "queries"))});
    }
  }

  std::vector<Tile> tiles;

 private:
  const SweepGrid* grid_;
  const Cell* focus_;
  const Cell* before_;
};

}  // namespace

std::vector<Tile> summary_tiles(const SweepGrid& grid, const Findings& findings) {
  const Cell& focus = *findings.focus;
  if (!focus.summary["hit_rate"].value || has_too_little_log(focus)) {
    return {};
  }
  TileRow row(grid, focus);
  if (!focus.knows.lake) {
    row.add_metric("Hit rate", "hit_rate");
    row.add_metric("Byte hit rate", "byte_hit_rate");
    row.add_metric("Peak memory", "memory_peak_bytes");
    row.add_metric("Peak entries", "entries_peak");
    return row.tiles;
  }
  row.add_harms();
  row.add_requests("Metastore calls", metastore_calls);
  row.add_requests("Object-store requests", store_requests);
  row.add_metric("Planning time, p99", "planning_p99_s");
  if (caches_anything(focus)) {
    row.add_metric("Peak memory per node", "memory_peak_bytes");
  }
  return row.tiles;
}

}  // namespace lakesim
