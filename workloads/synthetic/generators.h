// The events of one synthetic stream. The catalog and the streams must outlive the source.
#pragma once

#include <memory>

#include "workloads/catalog.h"
#include "workloads/events.h"
#include "workloads/synthetic/streams.h"

namespace lakesim {

std::unique_ptr<EventSource> generate_writes(const Catalog& catalog, const WriteStream& stream,
                                             RandomKey key);

// `trigger` gives the writes that the queries are tied to, if they arrive `after` or `before` some.
// `number` becomes each event's `stream`.
std::unique_ptr<EventSource> generate_queries(const Catalog& catalog, const QueryStream& stream,
                                              std::uint32_t number,
                                              std::unique_ptr<EventSource> trigger, RandomKey key);

}  // namespace lakesim
