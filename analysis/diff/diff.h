// A regression gate: what became worse between two folders of results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/diff/folder.h"

namespace lakesim {

struct Gate {
  // A change within this share of the old value, or of its complement, never fails.
  Share tolerance{0.001};

  // Gated together with those that are always gated. Empty for every metric that is better one way.
  std::vector<std::size_t> metrics;
  std::vector<std::size_t> ignored;  // Never gated.
};

struct MetricChange {
  enum class Kind : std::uint8_t {
    worse,
    emptied,  // The metric had a value, and has none now.
    missing,  // The whole row, like the next two.
    overloaded,
    empty,
    better,
    recovered,  // The row was overloaded.
  };

  Kind kind;
  const Metric* metric = nullptr;  // Null if it concerns the whole row.
  std::optional<double> before;
  std::optional<double> after;

  bool fails() const { return kind < Kind::better; }
};

struct ComparedRow {
  std::string file;
  std::string title;
  std::vector<MetricChange> changes;

  bool fails() const;
};

struct Comparison {
  std::vector<ComparedRow> rows;  // One for each row of the old results.
  std::size_t values = 0;         // How many were compared.
  std::vector<std::string> notes;

  // Whether two runs that can be paired differ beyond the tolerance in a value that passed.
  bool depends_on_pairs = false;

  bool fails() const;
};

// Throws InputError if the gate could not fail: it names a metric that has no better direction or
// that the old results lack, or that it also ignores; or the two have nothing to compare.
Comparison compare_results(const StoredResults& before, const StoredResults& after,
                           const Gate& gate);

}  // namespace lakesim
