#include "analysis/hazards/bucket_audit.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "analysis/hazards/last_listings.h"
#include "io/packed_record.h"
#include "workloads/logs/objects/events_by_key.h"

namespace lakesim {
namespace {

// Each measure gets some of the key's bits, and is turned round so that the worst sorts first. Keys
// that are equally bad stay in the order in which the logs first have them.
SortKey worst_first(const Hazard& hazard, std::uint64_t first_row) {
  const auto falling = [](std::int64_t value, int bits) {
    const std::int64_t most = (std::int64_t{1} << bits) - 1;
    return most - std::min(value, most);
  };
  const auto tail = static_cast<std::int64_t>(hazard.largest_tail_share * (1 << 14));
  const auto rest =
      static_cast<std::uint64_t>(falling(tail, 14) << 16 | falling(hazard.overwrites, 16));
  return {falling(hazard.raced_reads, 31) << 32 | falling(hazard.grew + hazard.size_unknown, 32),
          rest << 34 | first_row};
}

void add_to_totals(const Hazard& hazard, HazardTotals& totals) {
  ++totals.keys;
  totals.keys_that_grew += hazard.grew > 0 ? 1 : 0;
  totals.keys_that_raced += hazard.raced_reads > 0 ? 1 : 0;
  totals.overwrites += hazard.overwrites;
  totals.size_unknown += hazard.size_unknown;
  totals.reads += hazard.reads;
  totals.raced_reads += hazard.raced_reads;
  totals.unjudged_reads += hazard.unjudged_reads;
}

}  // namespace

HazardTotals audit_bucket(const ObjectLog& log,
                          absl::FunctionRef<void(const Hazard&, std::string_view key)> visit) {
  EventsByKey by_key;
  each_event_with_listing(
      log, [&](const ObjectEvent& event, std::string_view key) { by_key.add(event, key); });

  HazardTotals totals;
  Sorter ranked;
  std::vector<Word> record;
  KeyAudit audit;
  std::optional<ObjectEvent> first_event;  // Of the key at hand, as are the next two.
  std::string name;
  bool is_written = false;
  const auto finish_key = [&] {
    totals.written_keys += is_written ? 1 : 0;
    totals.unversioned_keys += audit.hides_overwrites() ? 1 : 0;
    if (const Hazard hazard = audit.finish(); hazard.overwrites > 0) {
      add_to_totals(hazard, totals);
      ranked.add(worst_first(hazard, first_event->row), pack_record(hazard, name, record));
    }
    first_event.reset();
    is_written = false;
  };
  by_key.drain([&](const ObjectEvent& event, std::string_view key) {
    if (first_event && !is_same_object(*first_event, event)) {
      finish_key();
    }
    if (!first_event) {
      first_event = event;
    }
    if (event.operation == ObjectOperation::put && !is_written) {
      is_written = true;
      name = key;
    }
    audit.add(event);
  });
  finish_key();

  ranked.drain([&](SortKey /*rank*/, Words words) {
    const auto [hazard, key] = unpack_record<Hazard>(words);
    visit(hazard, key);
  });
  return totals;
}

}  // namespace lakesim
