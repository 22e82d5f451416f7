#include "workloads/synthetic/streams.h"

namespace lakesim {

void TableChoice::declare(Options& options) {
  options
      .add("tables", tables,
           "The table group, or list of groups, from which one table is drawn. To read several "
           "tables in one query, use `joins`.")
      .required();
  options.add(
      "popularity", popularity,
      "Which table. With `once`, each query takes the next table, so none is read twice until "
      "all have been.");
  options.add("select", select, "Which partitions, from the list that the query is served.");
}

void Arrival::declare(Options& options) {
  schedule.declare(options);
  options.add(
      "after", after,
      "In place of a schedule: a query on the written table follows each write of this stream.");
  options.add("delay", delay, "With `after`: the time from the start of the write to the query.");
}

void Arrival::check() const {
  if (!after && delay) {
    throw InputError("delay goes with after");
  }
  if (!after) {
    schedule.check();
  } else if (!write_setting(schedule).children.empty()) {
    throw InputError("give after or a schedule, not both");
  }
}

void Repeat::declare(Options& options) {
  options
      .add("chance", chance, "The chance that a query is repeated in this way.", Limits::fraction())
      .required();
  options.add("gap", gap, "The time from the query to its repeat.").required();
}

void QueryStream::declare(Options& options) {
  first.declare(options);
  options.add("joins", joins, "Further tables that each query reads, in this order.");
  options.add("arrival", arrival, "When queries arrive, for the whole stream.").required();
  options.add(
      "repeats", repeats,
      "Bursts of reuse: a query may be followed by one on the same tables, which may itself be "
      "repeated. Repeats come on top of `arrival`.");
  options.add("read_delay", read_delay, "From the end of planning to the first read.");
  options.add("settings", settings, "Cache settings that these queries carry, as in ByteHouse.");
  options.add("without_settings", without_settings,
              "The share of queries that carry no settings, and so bypass every tier.",
              Limits::fraction());
  options.add(
      "fresh_within", fresh_within,
      "How old these queries' answers may be, where that is tighter than a table's limit. A "
      "job that must see the partition that it was started for has `0s`.");
}

double QueryStream::repeat_chance() const {
  double chance = 0;
  for (const Repeat& repeat : repeats) {
    chance += repeat.chance.fraction;
  }
  return chance;
}

void QueryStream::check() const {
  if (repeat_chance() > 0.9999) {
    throw InputError("the chances of repeats must sum to at most 99.99%");
  }
}

void WriteStream::declare(Options& options) {
  options.add("tables", tables, "The table group, or list of groups, that is written.").required();
  options.add("schedule", schedule, "When writes start. Each table follows it on its own.")
      .required();
  style.declare(options);
}

}  // namespace lakesim
