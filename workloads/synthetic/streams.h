// Synthetic streams of queries and writes, as a scenario describes them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/config/options.h"
#include "base/drawn.h"
#include "workloads/query_settings.h"
#include "workloads/selection.h"
#include "workloads/synthetic/popularity.h"
#include "workloads/synthetic/schedule.h"
#include "workloads/write_style.h"

namespace lakesim {

// The partitions that some of a table's reads take, in place of the usual ones.
struct OccasionalSelection {
  Share chance;
  Selection select;

  void declare(Options& options);
};

// One of the tables that a query reads.
struct TableChoice {
  std::vector<Reference> tables;
  Popularity popularity;
  Selection select;
  std::vector<OccasionalSelection> sometimes;
  Share chance{1};  // That a query reads it. Only a join can have less than 1.

  void declare(Options& options);
  void declare_without_chance(Options& options);
  void check() const;
};

// By a schedule, or some time after or before each write of a stream.
struct Arrival {
  Schedule schedule;
  std::optional<Reference> after;
  std::optional<Reference> before;
  std::optional<Drawn<Duration>> delay;
  std::optional<double> per_write;

  // The stream of writes that the queries are tied to, if any.
  const std::optional<Reference>& trigger() const { return after ? after : before; }

  void declare(Options& options);
  void check() const;
};

// One way in which a query is followed by another on the same tables.
struct Repeat {
  Share chance;
  Drawn<Duration> gap;

  void declare(Options& options);
};

struct QueryStream {
  std::string name;
  SourceLocation location;
  TableChoice first;
  std::vector<TableChoice> joins;
  Arrival arrival;
  std::vector<Repeat> repeats;
  Drawn<Duration> read_delay;
  std::optional<QuerySettings> settings;
  Share without_settings;
  std::optional<Duration> fresh_within;
  std::optional<std::string> stream;  // The name that its results go by, if not `name`.

  void declare(Options& options);
  void check() const;

  // That a query is repeated, in any of the ways.
  double repeat_chance() const;
};

struct WriteStream {
  std::string name;
  SourceLocation location;
  std::vector<Reference> tables;
  Schedule schedule;
  WriteStyle style;

  void declare(Options& options);
  void check() const { style.check(); }
};

}  // namespace lakesim
