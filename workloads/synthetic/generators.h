// The events of one synthetic stream. The catalog and the streams must outlive the source.
#pragma once

#include <memory>

#include "workloads/catalog.h"
#include "workloads/events.h"
#include "workloads/synthetic/streams.h"

namespace lakesim {

std::unique_ptr<EventSource> generate_writes(const Catalog& catalog, const WriteStream& stream,
                                             RandomKey key);

// `trigger` gives the writes that the queries follow, if they arrive `after` some.
std::unique_ptr<EventSource> generate_queries(const Catalog& catalog, const QueryStream& stream,
                                              std::unique_ptr<EventSource> trigger, RandomKey key);

}  // namespace lakesim
