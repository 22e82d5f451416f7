// Synthetic streams of queries and writes, as a scenario describes them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/drawn.h"
#include "base/keys.h"
#include "workloads/popularity.h"
#include "workloads/query_settings.h"
#include "workloads/schedule.h"
#include "workloads/selection.h"
#include "workloads/write_style.h"

namespace lakesim {

// One of the tables that a query reads.
struct TableChoice {
  std::vector<Reference> tables;
  Popularity popularity;
  Selection select;

  void declare(Keys& keys);
};

// By a schedule, or some time after each write of a stream.
struct Arrival {
  Schedule schedule;
  std::optional<Reference> after;
  std::optional<Drawn<Duration>> delay;

  void declare(Keys& keys);
  void check() const;
};

// One way in which a query is followed by another on the same tables.
struct Repeat {
  Share chance;
  Drawn<Duration> gap;

  void declare(Keys& keys);
};

struct QueryStream {
  std::string name;
  Place place;
  TableChoice first;
  std::vector<TableChoice> joins;
  Arrival arrival;
  std::vector<Repeat> repeats;
  Drawn<Duration> read_delay;
  std::optional<QuerySettings> settings;
  Share without_settings;

  void declare(Keys& keys);
  void check() const;

  // That a query is repeated, in any of the ways.
  double repeat_chance() const;
};

struct WriteStream {
  std::string name;
  Place place;
  std::vector<Reference> tables;
  Schedule schedule;
  WriteStyle style;

  void declare(Keys& keys);
  void check() const { style.check(); }
};

}  // namespace lakesim
