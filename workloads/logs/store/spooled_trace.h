// The Trace that logs become: their events in time order in a spool, and what they add up to.
#pragma once

#include <memory>

#include "workloads/logs/store/event_store.h"
#include "workloads/trace.h"

namespace lakesim {

// Drains `store`. `facts` has its start, accounts and caveats; the rest follows from the events.
std::unique_ptr<Trace> spool_trace(EventStore& store, TraceFacts facts, const Progress& progress);

}  // namespace lakesim
