// The writes that calls to Glue amount to. A call to update a table or partition gives only its new
// definition, so it is compared with the one before to find out what changed.
#pragma once

#include <cstdint>

#include "io/sorter.h"
#include "workloads/logs/formats/cloudtrail/trail_record.h"
#include "workloads/logs/formats/metastore/metastore_object.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {

// A trail's records are in no order, so the calls are first sorted outside memory.
class GlueWrites {
 public:
  // Calls of one second on one target are taken to happen in this order.
  enum class Call : std::uint8_t {
    drop_table,
    drop_partition,
    create_table,
    create_partition,
    update_table,
    update_partition,
  };

  // `definition` is what the call stores.
  void add(const TrailRecord& record, Call call, TargetId target,
           const MetastoreObject& definition = {});

  // A record that the log holds twice counts once. Call it once.
  void claim(LogSink& sink);

 private:
  Sorter by_target_;
};

}  // namespace lakesim
