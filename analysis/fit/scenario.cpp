#include "analysis/fit/scenario.h"

#include <algorithm>
#include <cmath>

#include "analysis/fit/samples.h"

namespace lakesim::fitting {
namespace {

void erase_defaults(Setting& options, const Setting& defaults) {
  std::erase_if(options.children, [&](const Setting& option) {
    const Setting* usual = defaults.find(option.name);
    return usual != nullptr && usual->same_as(option);
  });
}

Setting options_of(const TableGroup& group) {
  Setting options = write_setting(group);
  erase_defaults(options, write_setting(TableGroup()));
  if (Setting* history = options.find("history")) {
    erase_defaults(*history, write_setting(HistorySettings()));
    if (history->children.empty()) {
      options.erase("history");
    }
  }
  return options;
}

Setting options_of(const QueryStream& queries) {
  Setting options = write_setting(queries);
  erase_defaults(options, write_setting(QueryStream()));
  if (Setting* joins = options.find("joins")) {
    for (Setting& join : joins->children) {
      erase_defaults(join, write_setting(TableChoice()));
    }
  }
  return options;
}

Setting options_of(const WriteStream& writes) {
  Setting defaults = write_setting(WriteStream());
  defaults.erase("action");
  Setting options = write_setting(writes);
  erase_defaults(options, defaults);
  return options;
}

template <class Item>
void put_all(Setting& scenario, std::string_view option, const std::vector<Item>& items) {
  if (items.empty()) {
    return;
  }
  Setting& named = scenario.put(option, Setting::map());
  for (const Item& item : items) {
    named.put(item.name, options_of(item));
  }
}

void scale_arrival(Arrival& arrival, double scale) {
  Schedule& schedule = arrival.schedule;
  if (arrival.trigger()) {
    arrival.per_write = std::clamp(three_digits(*arrival.per_write * scale), 1e-6, 1e6);
  } else if (schedule.poisson) {
    schedule.poisson = readable_rate(schedule.poisson->per_second * scale);
  } else {
    schedule.every = std::max(Duration(1), from_seconds(to_seconds(*schedule.every) / scale));
    schedule.jitter = schedule.jitter ? std::min(schedule.jitter, schedule.every) : std::nullopt;
    schedule.at.reset();
  }
}

// The other tables are read more often. One-off tables cannot be, so there must be more of them.
void scale_one_off_tables(FittedWorkload& workload, double scale) {
  constexpr double kScaleWithinSpares = 8;
  double tables = 0;
  for (const TableGroup& group : workload.tables) {
    tables += static_cast<double>(*group.count);
  }
  const double factor = std::min(scale / kScaleWithinSpares, kMostTables / tables);
  for (std::size_t i = 0; i < workload.tables.size() && factor > 1; ++i) {
    if (workload.is_one_off[i]) {
      std::int64_t& count = *workload.tables[i].count;
      count = static_cast<std::int64_t>(static_cast<double>(count) * factor);
    }
  }
}

}  // namespace

Setting workload_options(FittedWorkload workload, double scale) {
  if (scale != 1) {
    for (QueryStream& queries : workload.queries) {
      scale_arrival(queries.arrival, scale);
    }
    scale_one_off_tables(workload, scale);
  }
  Setting options = Setting::map();
  put_all(options, "tables", workload.tables);
  put_all(options, "queries", workload.queries);
  put_all(options, "writes", workload.writes);
  return options;
}

}  // namespace lakesim::fitting
