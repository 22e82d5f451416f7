#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "io/yaml.h"
#include "tests/support/testing.h"
#include "workloads/workload.h"

namespace lakesim {
namespace {

using namespace std::chrono_literals;

template <class T>
T from_yaml(const std::string& yaml) {
  return read_setting<T>(parse_yaml(yaml, "test.yaml"));
}

std::vector<Time> ticks_of(const std::string& yaml, Time until, std::uint32_t followers = 1) {
  const auto schedule = from_yaml<Schedule>(yaml);
  ScheduleClock clock(schedule, followers, {1});
  std::vector<Time> times;
  for (auto tick = clock.next(); tick && tick->at < until; tick = clock.next()) {
    times.push_back(tick->at);
  }
  REQUIRE(std::ranges::is_sorted(times));
  return times;
}

// How often each position of a list of 100 is chosen, of 10,000 times.
std::vector<int> times_chosen(const std::string& yaml) {
  const auto selection = from_yaml<Selection>(yaml);
  std::vector<int> counts(100);
  std::vector<Stretch> chosen;
  for (std::uint64_t draw = 0; draw < 10000; ++draw) {
    selection.choose(100, RandomKey().with(draw), chosen);
    for (const Stretch stretch : chosen) {
      std::for_each(counts.begin() + stretch.begin, counts.begin() + stretch.end,
                    [](int& n) { ++n; });
    }
  }
  return counts;
}

}  // namespace

TEST_CASE("a periodic schedule keeps its phase, and jitter does not pile up") {
  CHECK(ticks_of("{every: 1h, at: 5m}", 2h) == std::vector<Time>{5min, 65min});
  CHECK(ticks_of("{at: 5m}", 99h) == std::vector<Time>{5min});
  const std::vector<Time> late = ticks_of("{every: 1h, at: 0s, jitter: 1m}", 1000h);
  REQUIRE(late.size() == 1000);
  CHECK(std::ranges::all_of(late, [](Time at) { return at % 1h > 0s && at % 1h < 1min; }));
  CHECK(ticks_of("{every: 1h}", 30min, 1000).size() == Approx(500).margin(50));
}

TEST_CASE("bursts and a daily cycle keep the mean rate") {
  const std::vector<Time> bursts = ticks_of("{poisson: 1/s, bursts: {size: 50, over: 1s}}", 240h);
  CHECK(bursts.size() == Approx(864000).epsilon(0.025));
  CHECK(bursts[49] - bursts[0] < 1s);

  const auto daily = ticks_of("{poisson: 1/s, day_night: {peak_at: 6h, peak_to_trough: 4}}", 240h);
  const auto near = [&](Time hour) {
    return static_cast<double>(
        std::ranges::count_if(daily, [&](Time at) { return abs(at % 24h - hour) < 30min; }));
  };
  CHECK(daily.size() == Approx(864000).epsilon(0.005));
  CHECK(near(6h) / near(18h) == Approx(4).epsilon(0.04));
}

TEST_CASE("factors for hours and days multiply a rate, and leave out periodic times") {
  const std::string hours = "by_hour: [1, 0.5, 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]";
  const std::string yaml = GENERATE_COPY("{poisson: 1/s, by_day: [1,0,0,0,0,0,1], " + hours + "}",
                                         "{every: 1s, by_day: [1,0,0,0,0,0,1], " + hours + "}");
  std::map<std::int64_t, double> by_hour;
  for (const Time at : ticks_of(yaml, 168h)) {
    ++by_hour[at / 1h];
  }
  REQUIRE(by_hour.size() == 4);
  CHECK(by_hour[0] == Approx(3600).epsilon(0.05));
  CHECK(by_hour[145] == Approx(1800).epsilon(0.07));
  CHECK(from_yaml<Schedule>(yaml).mean_rate().per_second == Approx(3.0 / 168));

  CHECK_THAT(error_of([] { from_yaml<Schedule>("{poisson: 1/s, by_hour: [1]}"); }), has("24"));
  CHECK_THAT(error_of([] { from_yaml<Schedule>("{every: 1s, by_day: [2,1,1,1,1,1,1]}"); }),
             has("at most 1"));
}

TEST_CASE("each period of a schedule can start a burst") {
  const auto times = ticks_of("{every: 1h, at: 0s, bursts: {size: 3, over: 1m}}", 10h);
  CHECK(times.size() == 30);
  CHECK(std::ranges::all_of(times, [](Time at) { return at % 1h < 1min; }));
}

TEST_CASE("queries can come before writes, and join and select by chance") {
  const auto groups = from_yaml<Named<TableGroup>>("{t: {partitions: 9}, u: {}}");
  const Catalog catalog(groups, {}, {});
  const auto writes = from_yaml<Named<WriteStream>>(
      "{w: {tables: t, schedule: {every: 1h, at: 1h}, action: append_file}}");
  const auto queries = from_yaml<Named<QueryStream>>(
      "{q: {tables: t, arrival: {before: w, delay: {uniform: [1m, 5m]}, per_write: 2.5}, "
      "sometimes: {chance: 10%, select: {latest: 1}}, joins: {tables: u, chance: 30%}}}");
  const Workload workload(catalog, queries, writes, nullptr, {});
  const auto events = workload.events({1});
  double all = 0;
  double joined = 0;
  double narrow = 0;
  Time last{};
  for (const Event* event = events->next(); event->at <= 4000h; event = events->next()) {
    REQUIRE(std::exchange(last, event->at) <= event->at);
    if (event->is_query()) {
      REQUIRE((event->at % 1h >= 55min && event->at % 1h <= 59min));
      ++all;
      joined += event->reads.size() == 2 ? 1 : 0;
      narrow += event->reads[0].select->is_all() ? 0 : 1;
    }
  }
  CHECK(all == Approx(10'000).epsilon(0.02));
  CHECK(joined / all == Approx(0.3).margin(0.02));
  CHECK(narrow / all == Approx(0.1).margin(0.01));
}

TEST_CASE("selections pick the partitions that they name") {
  CHECK(times_chosen("{latest: 3}")[96] == 0);
  CHECK(times_chosen("{latest: 3}")[97] == 10000);
  CHECK(times_chosen("{oldest: 1}")[0] == 10000);
  CHECK(times_chosen("{latest: 500}") == times_chosen("all"));
  const std::vector<int> range = times_chosen("{range: {back: 10, count: 2}}");
  CHECK(std::vector(range.begin() + 87, range.begin() + 91) == std::vector{0, 10000, 10000, 0});
  const std::vector<int> recent = times_chosen("{recent: {half_life: 2}}");
  CHECK(recent[99] == Approx(2 * recent[97]).epsilon(0.1));
  for (const int count : times_chosen("{random: 20}")) {
    CHECK(count == Approx(2000).margin(160));
  }
}

TEST_CASE("popularity follows Zipf's law, and drifts to the coldest tables") {
  const auto popularity = from_yaml<Popularity>("{zipf: 1, drift: {every: 1h, by: 2}}");
  PopularityPicker picker(popularity, 10);
  Random random({1});
  std::map<std::uint32_t, double> early;
  std::map<std::uint32_t, double> later;
  for (int draw = 0; draw < 100000; ++draw) {
    ++early[picker.pick(0h, random)];
    ++later[picker.pick(1h, random)];
  }
  CHECK(early[0] / early[3] == Approx(4).epsilon(0.05));
  CHECK(later[8] == Approx(early[0]).epsilon(0.03));
}

TEST_CASE("a query follows each write on its table, and repeats keep their table") {
  const auto groups = from_yaml<Named<TableGroup>>("{t: {count: 50}}");
  const Catalog catalog(groups, {}, {});
  const auto writes = from_yaml<Named<WriteStream>>(
      "{w: {tables: t, schedule: {poisson: 1/1000d}, action: append_file}}");
  const auto queries = from_yaml<Named<QueryStream>>(
      "{q: {tables: t, arrival: {after: w, delay: 5s}, repeats: {chance: 50%, gap: 1s}}}");
  const Workload workload(catalog, queries, writes, nullptr, {});
  const auto events = workload.events({1});
  Event write;
  double counts[2] = {0, 0};
  while (const Event* event = events->next()) {
    ++counts[event->is_write() ? 0 : 1];
    if (event->is_write()) {
      write = *event;
    } else {
      REQUIRE(event->reads[0].table == write.table);
      REQUIRE((event->at - write.at >= 5s && (event->at - write.at) % 1s == 0s));
    }
  }
  CHECK(counts[1] / counts[0] == Approx(2).epsilon(0.05));
}

TEST_CASE("a log's tables join the group that has their name, else the first that matches") {
  const auto groups =
      from_yaml<Named<TableGroup>>("{facts: {match: '*s_*', partitions: 9}, events: {count: 3}}");
  const std::vector<LoggedTable> logged{
      {"events_2"},
      {"events_02"},
      {"x"},
      {.name = "s_", .partition_names = {"a", "b"}, .initial_partitions = 2}};
  const std::vector<CatalogRow> rows{{.table = "x", .partitions = 4}};
  const Catalog catalog(groups, logged, rows);
  std::vector<std::pair<std::uint32_t, std::int64_t>> found;
  for (const TableId id : catalog.logged_ids()) {
    found.emplace_back(catalog.table(id).group, catalog.table(id).shape->partitions);
  }
  CHECK(found == decltype(found){{1, 0}, {0, 9}, {2, 4}, {0, 2}});
  CHECK(catalog.size() == 6);
}

}  // namespace lakesim
