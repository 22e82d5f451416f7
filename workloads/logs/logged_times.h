// How long an engine or its metastore really took, where a log says so.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/drawn.h"
#include "base/histogram.h"

namespace lakesim {

// A histogram is empty if no log has those times.
struct LoggedTimes {
  // Of each query that read the lake: its analysis and planning, processor time included.
  Histogram planning;

  // Of each call for a table, as the metastore itself timed it.
  Histogram table_calls;

  // Of each query whose planning makes one metastore call unless a cache has the answer: how long
  // that planning was off the processor.
  Histogram planning_waits;

  // The times that are those of single metastore calls. Null if the logs show too few.
  const Histogram* metastore_calls() const;

  // A lognormal distribution with the median and 90th percentile of those.
  std::optional<Drawn<Duration>> metastore_latency() const;
};

// The digits that follow `label` in `text`, after any blanks. Nothing if there are none.
std::optional<std::uint32_t> number_after(std::string_view text, std::string_view label);

}  // namespace lakesim
