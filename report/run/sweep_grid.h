// The cells of Results seen as a grid: its axes in numerical order, and the name and colour that
// each cell has wherever it is shown.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "experiment/results.h"
#include "report/charts/chart.h"

namespace lakesim {

struct SweptAxis {
  std::size_t index = 0;  // In Results::axes and Cell::point.
  std::string path;
  std::string name;                 // As much of the path's end as tells it from the others.
  std::vector<std::string> values;  // As typed; in rising order if they are quantities.

  // If all values are quantities of one unit, one for each. `never` and `unlimited` are infinite.
  std::vector<double> numbers;
  Metric::Unit unit = Metric::Unit::count;

  // Whether it is something to choose, like a TTL, rather than a circumstance, like the traffic.
  // For a key trace the capacity is a circumstance, as more of it costs nothing that is measured.
  bool is_setting = false;
};

// One of the cells that a chart sets side by side.
struct Contender {
  std::string name;
  Look look;
  const Cell* cell = nullptr;
};

class SweepGrid {
 public:
  // `results` must outlive the grid.
  explicit SweepGrid(const Results& results);

  const Results& results() const { return *results_; }

  // Only those with more than one value.
  const std::vector<SweptAxis>& axes() const { return axes_; }

  // With one policy and a swept eviction, the evictions are compared in place of policies, and this
  // is their axis. Otherwise it is null.
  const SweptAxis* contending_axis() const;

  // The cell that differs from `cell` only in its value on `axis`, or null.
  const Cell* moved(const Cell& cell, const SweptAxis& axis, const std::string& value) const;

  // The baseline policy at the same point; null if that is `cell` itself.
  const Cell* baseline_of(const Cell& cell) const;

  // Each policy at the point of `cell`.
  std::vector<Contender> contenders(const Cell& cell) const;

  // The same, but if there are more than `most`, only the first ones and `cell` itself.
  std::vector<Contender> contenders(const Cell& cell, std::size_t most) const;

  // The policy's name and look alone.
  Contender contender(const Cell& cell) const;

  // "ttl 15m, capacity 1GiB": where `cell` lies on the axes that `wanted` accepts.
  template <class Wanted>
  std::string place(const Cell& cell, const Wanted& wanted) const {
    std::string text;
    for (const SweptAxis& axis : axes_) {
      text += wanted(axis) ? (text.empty() ? "" : ", ") + axis_value(cell, axis) : "";
    }
    return text;
  }

  // Where the contenders of `cell` lie.
  std::string shared_place(const Cell& cell) const;

  // Where `cell` lies on the axes that are not settings. Empty if there are none.
  std::string circumstance(const Cell& cell) const;

  // What there is to choose about it: "per-tier", "lru-ttl with ttl 15m".
  std::string choice(const Cell& cell) const;

 private:
  static std::string axis_value(const Cell& cell, const SweptAxis& axis);
  const Cell* find(const std::string& policy, const std::vector<std::string>& point) const;

  const Results* results_;
  std::vector<SweptAxis> axes_;
  std::map<std::pair<std::string, std::vector<std::string>>, const Cell*> cells_;
};

}  // namespace lakesim
