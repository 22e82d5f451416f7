// What caching each tier of each table group costs and risks, as one run shows it. Unless a
// capacity binds, these accounts are independent. So a run with one TTL everywhere tells what that
// TTL would do for any one of them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "analysis/tune/risk/change_rates.h"
#include "analysis/tune/space/parameter.h"
#include "sim/measuring/observer.h"

namespace lakesim {

// Besides the freshness that was asked for, answers are judged by each of these.
inline constexpr std::array<Duration, 3> kOtherFreshness{
    std::chrono::minutes(1), std::chrono::minutes(15), std::chrono::hours(1)};

// A way in which a cached value spoils an answer.
enum class HarmKind : std::uint8_t {
  stale,
  short_read,
  mixed,
  failed,
  any,
  unacceptable,  // It is followed by one more for each of kOtherFreshness.
};
inline constexpr std::size_t kHarmKinds =
    static_cast<std::size_t>(HarmKind::unacceptable) + 1 + kOtherFreshness.size();

constexpr HarmKind unacceptable_at(std::size_t other_freshness) {
  return static_cast<HarmKind>(static_cast<std::size_t>(HarmKind::unacceptable) + 1 +
                               other_freshness);
}

// Numbers of spoilt answers.
struct HarmCount {
  double seen = 0;

  // The variance of `seen`. All the answers that one write spoils count as one random event.
  double variance = 0;

  double at_random = 0;   // Expected if the known writes had come at random times.
  double background = 0;  // Expected from the background changes.

  HarmCount& operator+=(const HarmCount& other);
};

struct HarmCounts : EnumArray<HarmKind, HarmCount, kHarmKinds> {};

struct Ledger {
  struct Entry {
    Tally totals;  // Look-ups, calls and memory.
    HarmCounts harm{};
    std::map<std::uint32_t, HarmCounts> harm_by_stream;  // Empty if there is only one stream.
  };

  // Which answers are meant: all, or those of one group or one stream.
  struct Part {
    std::optional<std::uint32_t> group;
    std::optional<std::uint32_t> stream;
  };

  // Of one account, or of all.
  HarmCount count(const Account& account, HarmKind harm, const Part& part) const;
  HarmCount count(HarmKind harm, const Part& part) const;

  // Adds another replication's.
  Ledger& operator+=(const Ledger& other);

  std::vector<PerTier<Entry>> groups;
  bool has_one_stream = true;
};

// Writes the ledger of one run. `model` and `changes` must outlive it.
class LedgerKeeper final : public RunObserver {
 public:
  LedgerKeeper(const Model& model, const WorkloadChanges& changes);

  void on_read(const ServedRead& read) override;
  void on_total(std::uint32_t group, Tier tier, const Tally& total) override;

  Ledger take();

 private:
  // The latest write that spoilt answers on a table, and how many it has spoilt in each way.
  struct LatestIncident {
    std::uint64_t id = 0;
    EnumArray<HarmKind, float, kHarmKinds> answers{};
  };

  struct WatchedTable {
    std::uint32_t group = 0;
    TableChanges changes;
  };

  // The data ages up to which an answer is acceptable: the one asked for, then kOtherFreshness.
  using Tolerances = std::array<Duration, 1 + kOtherFreshness.size()>;

  const WatchedTable& watched(TableId id);
  void enter_waiting_reads();
  void enter(const ServedRead& read);
  static void add_expected(const ServedRead& read, Tier tier, const TableChanges& changes,
                           const Tolerances& tolerances, HarmCounts& counts);
  void add_seen(const ServedRead& read, std::optional<std::uint32_t> stream,
                const Tolerances& tolerances, HarmCounts& counts);

  const Model* model_;
  const WorkloadChanges* changes_;
  ReaderSettings reader_;
  Ledger ledger_;
  std::vector<ServedRead> waiting_;  // Entered in batches, so that waits for memory overlap.
  std::vector<std::unique_ptr<WatchedTable>> tables_;  // By id. Null until the table is read.
  absl::flat_hash_map<std::tuple<TableId, Tier, std::optional<std::uint32_t>>, LatestIncident>
      incidents_;
};

}  // namespace lakesim
