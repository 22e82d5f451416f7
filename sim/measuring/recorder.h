// Gathers a run's measurements by table group, tier and bin of time, and folds them into a result.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/kernel.h"
#include "sim/lake/lake.h"
#include "sim/measuring/cluster_counter.h"
#include "sim/measuring/hazards.h"
#include "sim/measuring/observer.h"
#include "sim/measuring/run_result.h"

namespace lakesim {

// A bin of the measured period; or none, for what is not measured.
using Bin = std::optional<int>;
inline constexpr Bin kNoBin;

// What became of a query, or of its part in one table group.
struct QueryMeasure {
  Outcome outcome = Outcome::correct;
  Cause cause = Cause::none;
  std::uint64_t incident = 0;  // Names the write to blame.
  Duration data_age{};
  bool acceptable = true;
  std::optional<std::uint64_t> went_backwards;  // The incident to blame, if it did.
  Duration planning{};
  double rows_lost = 0;
  double rows_duplicated = 0;
  double rows_torn = 0;
};

struct MemoryLevel {
  std::int64_t entries = 0;
  std::int64_t bytes = 0;
};

class Recorder {
 public:
  // Scopes are numbered: everything, then the tiers, the groups and the streams.
  static constexpr std::size_t kEverything = 0;
  static std::size_t scope_of(Tier tier) { return 1 + static_cast<std::size_t>(tier); }
  static std::size_t scope_of_group(std::uint32_t group) { return 1 + kTiers.size() + group; }

  Recorder(const Period& period, const Workload& workload, const Kernel& kernel);

  // Called at each edge of the period, in order.
  void open_bin(int bin) { bin_ = bin; }

  // It returns a reference because every call asks, and an optional is slow to return by value.
  const Bin& bin_now() const { return result_.period.contains(kernel_->now()) ? bin_ : kNoBin; }

  // For what belongs to a tier; to a group's queries; and to neither.
  Tally& tally(std::uint32_t group, Tier tier, int bin) { return cell(group, tier).at(bin); }
  Tally& tally(std::uint32_t group, int bin) { return group_cells_[group].at(bin); }
  Tally& tally(int bin) { return overall_.at(bin); }

  // For what a stream's queries cause. It is counted in one of the tallies above as well.
  Tally& stream_tally(std::uint32_t stream, int bin) { return stream_cells_[stream].at(bin); }

  void stale_lookup(std::uint32_t stream, std::uint32_t group, Tier tier, int bin,
                    Duration staleness, std::uint64_t incident);

  // A query is recorded once as a whole, and once for each group that it reads.
  void query(std::uint32_t stream, int bin, const QueryMeasure& measure);
  void query_of_group(std::uint32_t stream, std::uint32_t group, int bin,
                      const QueryMeasure& measure);

  // Notes that one query read both groups, so that a failure in either counts for both.
  void groups_joined(std::uint32_t first, std::uint32_t second) {
    is_joined_[first] = is_joined_[second] = true;
  }

  // `reach` is how long after one write a query may arrive and still be misled by it.
  static void table_read(Table& table, Time arrived_at, Duration reach);
  static void table_written(Table& table, const Event& write);

  // These count only during the period.
  void memory(std::size_t index, MemoryLevel level);
  void metastore_call(std::int64_t requests, std::size_t queue_length);

  bool wants_incident(Outcome outcome, Cause cause) const;
  void incident(Incident example) { result_.incidents.push_back(std::move(example)); }

  void report_totals(RunObserver& observer) const;

  // `hazards` has one for each group.
  RunResult finish(const Lake& lake, const std::vector<Hazards>& hazards);

 private:
  struct Cell {
    std::vector<Tally> bins;  // Empty until something happens.
    Histogram staleness;

    Tally& at(int bin) {
      if (bins.empty()) {
        bins.resize(Period::kBins);
      }
      return bins[bin];
    }
  };

  Cell& cell(std::uint32_t group, Tier tier) { return tier_cells_[group][tier]; }
  std::size_t scope_of_stream(std::uint32_t stream) const {
    return scope_of_group(stream) + result_.groups.size();
  }
  Scope& scope(std::size_t index);
  void count_query(std::size_t index, Tally& counts, const QueryMeasure& measure);
  void fold_tallies();
  void assess_risks(const Lake& lake, const std::vector<Hazards>& hazards);
  void assess_stream_risks();

  const Kernel* kernel_;
  RunResult result_;
  Bin bin_;
  std::vector<PerTier<Cell>> tier_cells_;
  std::vector<Cell> group_cells_;
  std::vector<Cell> group_queries_;  // Apart, since a join counts once in all and in each group.
  std::vector<bool> is_joined_;      // By group.
  std::vector<Cell> stream_cells_;
  std::vector<std::vector<double>> stream_reads_;  // Queries, by stream and group.
  Cell overall_;
  std::vector<EnumArray<Risk, ClusterCounter, kRisks>> clusters_;  // By scope.
  std::int64_t second_ = -1;
  double calls_in_second_ = 0;
};

}  // namespace lakesim
