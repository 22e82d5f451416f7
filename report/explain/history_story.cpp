#include "report/explain/history_story.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "experiment/cell_setup.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

constexpr double kLongHistoryBytes = 1 << 20;  // About 1,700 snapshots.

struct CachedTables {
  const Cell* cell = nullptr;
  double peak_bytes = 0;
  double peak_count = 0;
};

CachedTables cached_tables_in(const Cell& cell) {
  const auto row = std::ranges::find(cell.tiers, name_of(Tier::schema), &Row::name);
  if (row == cell.tiers.end() || !setup_of(cell).holds_iceberg_metadata) {
    return {};
  }
  return {&cell, row->column("memory_peak_bytes").value_or(0),
          row->column("entries_peak").value_or(0)};
}

}  // namespace

std::string long_history_story(const Results& results, const WantedIncident& wanted) {
  CachedTables worst;
  for (const Cell& cell : results.cells) {
    const CachedTables tables = cached_tables_in(cell);
    if (wanted.takes(cell) && tables.peak_bytes > worst.peak_bytes &&
        tables.peak_bytes > kLongHistoryBytes * tables.peak_count) {
      worst = tables;
    }
  }
  if (worst.cell == nullptr) {
    return {};
  }
  const auto step = [](std::string_view label, const std::string& text) {
    return paragraph(text, fmt::format("  {:<12} ", label));
  };
  const auto remedy = [](const std::string& option, const std::string& effect) {
    return paragraph(option, "  ") + paragraph(effect, "      ");
  };
  return paragraph(fmt::format("Long histories fill the heap under policy {}",
                               quote(worst.cell->policy))) +
         '\n' +
         step("Committed",
              "Each commit adds a snapshot to its table's metadata.json, where it stays until it "
              "is expired.") +
         step("Cached",
              "The engine keeps that whole file with each Iceberg table in the schema tier.") +
         step("Peak",
              fmt::format(
                  "The tier reaches {} on one node, for {}: {} each on average. That is the size "
                  "of the files; parsed, they take more.",
                  rounded(Bytes{std::llround(worst.peak_bytes)}),
                  counted(std::llround(worst.peak_count), "table"),
                  rounded(
                      Bytes{std::llround(worst.peak_bytes / std::max(1.0, worst.peak_count))}))) +
         "\nWhat would help:\n" +
         remedy(
             "action: expire_snapshots, with a shorter older_than",
             "The file then lists only recent snapshots. They must outlast any cached pointer.") +
         remedy("tiers: {schema: {capacity: ...}}",
                "A limit in bytes bounds the memory, at the price of more loads. A limit in "
                "entries does not.");
}

}  // namespace lakesim
