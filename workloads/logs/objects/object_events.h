// Turns what happened to a bucket's objects into the lake's writes and queries. It takes all of the
// bucket logs together, because the put that one file shows may overwrite the put of another.
#pragma once

#include "workloads/logs/log_sink.h"

namespace lakesim {

// Claims the writes that `store.objects` amounts to, through the sink of the first bucket log.
void claim_object_writes(const EventStore& store, LogSink& sink);

// Claims each listing of a table's folder, and each read of Iceberg's metadata.json, as a query.
// If another log has queries, these requests are taken for what those queries caused, and left out.
void claim_listings(const EventStore& store, LogSink& sink);

}  // namespace lakesim
