// From what the logs claim to what happened. docs/reconciling.md states the rules, and each has one
// home in this folder:
//
//   Which table is meant?                   table_names, object_paths
//   Which partition, and which is newest?   partition_names
//   Is it a repeat?                         repeats
//   Which period is measured?               period
//   Which writes are one commit?            commit_numbers
//   Which reads does one query make?        read_grouper
//   What can the logs not show?             log_caveats
//   Whose write is it? What exists when?    reconcile.cpp
//
// Which partitions a statement's filter passes is worked out in workloads/logs/pruning.
// The rows of one query are joined earlier, as the EventStore sorts them.
#pragma once

#include <memory>
#include <span>

#include "workloads/logs/store/event_store.h"
#include "workloads/trace.h"

namespace lakesim {

// Drains `store`. `facts` has its start, its accounts and the readers' caveats; the rest follows
// from the events. Throws InputError.
std::unique_ptr<Trace> reconcile(EventStore& store, TraceFacts facts,
                                 std::span<const CatalogRow> catalog, const Progress& progress);

}  // namespace lakesim
