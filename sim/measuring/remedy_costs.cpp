#include "sim/measuring/remedy_costs.h"

namespace lakesim {

void count_file_remedies(World& world, Query& query) {
  const ReaderSettings& reader = world.reader;
  const ObjectStoreSettings& store = world.platform.object_store;
  for (const QueryPart& part : query.parts()) {
    const auto files = static_cast<double>(part.size.files);
    const double copies = reader.staging_copy ? files : 0;
    const double heads = reader.recheck_length ? files * static_cast<double>(reader.actions) : 0;
    Tally& tally = world.recorder.tally(part.table->group, *query.bin);
    tally[Count::remedy_requests] += copies + heads;
    tally[Count::dollars] +=
        (copies * store.service.price_per_million + heads * store.head_price_per_million) / 1e6;
  }
}

void count_marker_check(const ObjectStoreSettings& store, Tally& tally) {
  ++tally[Count::remedy_requests];
  tally[Count::dollars] += store.head_price_per_million / 1e6;
}

}  // namespace lakesim
