#include "workloads/synthetic/streams.h"

namespace lakesim {

void OccasionalSelection::declare(Options& options) {
  options.add("chance", chance, "The share of the reads that do this.", Limits::fraction())
      .required();
  options.add("select", select, "Which partitions they take.").required();
}

void TableChoice::declare(Options& options) {
  declare_without_chance(options);
  options.add("chance", chance, "The share of the queries that make this join.", Limits::fraction())
      .written_if(chance != Share{1});
}

void TableChoice::declare_without_chance(Options& options) {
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
  options.add("sometimes", sometimes,
              "Other selections, each of which takes the place of `select` in a share of the "
              "reads. A repeat keeps the one of the query that it repeats.");
}

void TableChoice::check() const {
  double chances = 0;
  for (const OccasionalSelection& other : sometimes) {
    chances += other.chance.fraction;
  }
  if (chances > 1 + 1e-9) {
    throw InputError("the chances of sometimes must sum to at most 100%");
  }
}

void Arrival::declare(Options& options) {
  schedule.declare(options);
  options.add(
      "after", after,
      "In place of a schedule: a query on the written table follows each write of this stream.");
  options.add("before", before,
              "Likewise, a query comes before each write, as when a job reads what it rewrites.");
  options.add("delay", delay,
              "With `after` or `before`: the time between the start of the write and the query.");
  options.add("per_write", per_write,
              "With `after` or `before`: the mean number of queries for each write. The default "
              "is 1.",
              Limits::between(0.000001, 1e6));
}

void Arrival::check() const {
  if (!trigger() && (delay || per_write)) {
    throw InputError(delay ? "delay goes with after or before"
                           : "per_write goes with after or before");
  }
  if (after && before) {
    throw InputError("give after or before, not both");
  }
  if (!trigger()) {
    schedule.check();
  } else if (!write_setting(schedule).children.empty()) {
    throw InputError(after ? "give after or a schedule, not both"
                           : "give before or a schedule, not both");
  }
}

void Repeat::declare(Options& options) {
  options
      .add("chance", chance, "The chance that a query is repeated in this way.", Limits::fraction())
      .required();
  options.add("gap", gap, "The time from the query to its repeat.").required();
}

void QueryStream::declare(Options& options) {
  first.declare_without_chance(options);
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
  options.add("stream", stream,
              "The stream that these queries count towards in the results. The default is their "
              "own name. Several entries may name one stream, and share its `fresh_within`.");
}

double QueryStream::repeat_chance() const {
  double chance = 0;
  for (const Repeat& repeat : repeats) {
    chance += repeat.chance.fraction;
  }
  return chance;
}

void QueryStream::check() const {
  first.check();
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
