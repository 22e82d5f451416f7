#include "workloads/streams.h"

namespace lakesim {

void TableChoice::declare(Keys& keys) {
  keys.add("tables", tables,
           "The table group, or list of groups, from which one table is drawn. To read several "
           "tables in one query, use `joins`.")
      .required();
  keys.add("popularity", popularity,
           "Which table. With `once`, each query takes the next table, so none is read twice until "
           "all have been.");
  keys.add("select", select, "Which partitions, from the list that the query is served.");
}

void Arrival::declare(Keys& keys) {
  schedule.declare(keys);
  keys.add(
      "after", after,
      "In place of a schedule: a query on the written table follows each write of this stream.");
  keys.add("delay", delay, "With `after`: the time from the start of the write to the query.");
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

void Repeat::declare(Keys& keys) {
  keys.add("chance", chance, "The chance that a query is repeated in this way.", Limits::fraction())
      .required();
  keys.add("gap", gap, "The time from the query to its repeat.").required();
}

void QueryStream::declare(Keys& keys) {
  first.declare(keys);
  keys.add("joins", joins, "Further tables that each query reads, in this order.");
  keys.add("arrival", arrival, "When queries arrive, for the whole stream.").required();
  keys.add(
      "repeats", repeats,
      "Bursts of reuse: a query may be followed by one on the same tables, which may itself be "
      "repeated. Repeats come on top of `arrival`.");
  keys.add("read_delay", read_delay, "From the end of planning to the first read.");
  keys.add("settings", settings, "Cache settings that these queries carry, as in ByteHouse.");
  keys.add("without_settings", without_settings,
           "The share of queries that carry no settings, and so bypass every tier.",
           Limits::fraction());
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

void WriteStream::declare(Keys& keys) {
  keys.add("tables", tables, "The table group, or list of groups, that is written.").required();
  keys.add("schedule", schedule, "When writes start. Each table follows it on its own.").required();
  style.declare(keys);
}

}  // namespace lakesim
