// Tuning on logs: classes, the default goal, background changes, and what an engine can express.
#include <fmt/format.h>

#include <map>
#include <set>

#include "analysis/tune/tune.h"
#include "experiment/scenario/sweep.h"
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

using std::chrono::hours;
using std::chrono::minutes;

constexpr double kLoggedHour = 3600;

// Twelve hours of a warehouse with three tables of each kind, whose names say nothing of it. Tables
// 0 to 2 are never written; the next gain files, have them replaced, and are overwritten in place.
// A third of the queries join two tables.
std::string warehouse_log(std::uint64_t seed, double length = 12 * kLoggedHour) {
  Random random(RandomKey{seed});
  std::multimap<double, std::string> rows;
  for (int table = 3; table < 12; ++table) {
    const char* action = table < 6   ? "append_file"
                         : table < 9 ? "replace_files"
                                     : "overwrite_in_place";
    const double gap = table < 6 ? 300 : 3 * kLoggedHour;
    for (double time = gap * random.uniform(); time < length; time += gap) {
      rows.emplace(time, fmt::format("{},dw.t{},", action, table));
    }
  }
  int query = 0;
  for (double time = 0; time < length; time += 10 * random.exponential()) {
    ++query;
    for (int read = random.chance(1.0 / 3) ? 2 : 1; read > 0; --read) {
      rows.emplace(time, fmt::format("read,dw.t{},q{}", random.below(12), query));
    }
  }
  std::string log = "time,op,table,query_id\n";
  for (const auto& [time, row] : rows) {
    log += fmt::format("{:.3f},{}\n", time, row);
  }
  return log;
}

class LogTuning {
 public:
  explicit LogTuning(const std::string& log = warehouse_log(1))
      : log_(scratch_.write("log.csv", log)) {}

  ScenarioSource source(const std::string& policy,
                        const std::vector<std::string>& assignments = {}) const {
    ScenarioSource source{
        "test",
        parse_yaml("replay: '" + log_.string() + "'\npolicies: {current: " + policy + "}", "test")};
    for (const std::string& assignment : assignments) {
      apply_assignment(source.setting, assignment);
    }
    return source;
  }

  Tuning tuned(const TuneRequest& asked = {}, const std::string& policy = "",
               const std::vector<std::string>& assignments = {}) const {
    TuneRequest request = asked;
    request.is_of_logs = true;
    const Registries registries;
    Inputs inputs(registries);
    const std::string usual =
        request.engine ? "{preset: " + *request.engine + "}" : "{enabled: false}";
    return tune(source(policy.empty() ? usual : policy, assignments), request, inputs);
  }

  // Runs the winner on another log.
  Cell replayed(const Tuning& tuning, const std::string& log) const {
    Setting scenario = tuning.scenario;
    scenario.put("replay", Setting::of(scratch_.write("next.csv", log).string()));
    return results_of(ScenarioSource{"next", scenario}).cells.front();
  }

 private:
  Scratch scratch_;
  std::filesystem::path log_;
};

Duration ttl_of_class(const Tuning& tuning, const std::string& name, Tier tier) {
  const auto group = std::ranges::find(tuning.groups, name, &GroupSettings::name);
  REQUIRE(group != tuning.groups.end());
  return group->ttls[tier].value();
}

double requests_under(const Tuning& tuning) {
  return value_in(tuning.winner_cell, "requests_per_s");
}

TEST_CASE("each class that a log shows gets its own TTLs, and they hold on the next log") {
  const LogTuning log;
  const Tuning tuning = log.tuned();
  REQUIRE(tuning.succeeded);
  std::map<std::string, std::set<std::string>> classes;
  for (const TunedClass& each : tuning.problem.classes) {
    classes[each.name].insert(each.tables.begin(), each.tables.end());
  }
  CHECK(classes == decltype(classes){{"unchanged", {"dw.t0", "dw.t1", "dw.t2"}},
                                     {"appended_often", {"dw.t3", "dw.t4", "dw.t5"}},
                                     {"replaced", {"dw.t6", "dw.t7", "dw.t8"}},
                                     {"overwritten", {"dw.t9", "dw.t10", "dw.t11"}}});
  CHECK(ttl_of_class(tuning, "overwritten", Tier::files) == Duration());
  CHECK(ttl_of_class(tuning, "replaced", Tier::files) < minutes(3));
  CHECK(ttl_of_class(tuning, "appended_often", Tier::files) >= minutes(15));
  CHECK(ttl_of_class(tuning, "appended_often", Tier::files) < minutes(20));
  CHECK(ttl_of_class(tuning, "unchanged", Tier::files) > minutes(45));

  const Cell next = log.replayed(tuning, warehouse_log(2));
  CHECK(value_in(next, "failed_rate") <= 0.001);
  CHECK(value_in(next, "requests_per_s") == Approx(requests_under(tuning)).epsilon(0.1));
  for (const Row& row : next.tables) {
    CHECK(row["acceptable_rate"].value.value_or(1) >= 0.99);
  }

  SECTION("what else would help is simulated") {
    std::map<WhatIf::Kind, double> requests;
    for (const WhatIf& what_if : tuning.what_ifs) {
      requests[what_if.kind] = value_in(what_if.cell, "requests_per_s");
      if (what_if.kind == WhatIf::Kind::freshness) {
        CHECK((requests[what_if.kind] < requests_under(tuning)) ==
              (what_if.fresh_within == hours(1)));
      }
    }
    CHECK(requests.at(WhatIf::Kind::perfect) < requests.at(WhatIf::Kind::new_locations));
    CHECK(requests.at(WhatIf::Kind::new_locations) < 0.8 * requests_under(tuning));
  }
}

TEST_CASE("the start does not change the answer, and neither do the threads") {
  const LogTuning log(warehouse_log(3, 4 * kLoggedHour));
  const Tuning from_no_cache = log.tuned();
  const Tuning from_long_ttl = log.tuned({.threads = 3}, "{ttl: 30d}");
  for (const TunedClass& each : from_no_cache.problem.classes) {
    for (const Tier tier : {Tier::schema, Tier::files}) {
      CHECK(ttl_of_class(from_long_ttl, each.name, tier) ==
            ttl_of_class(from_no_cache, each.name, tier));
    }
  }
}

TEST_CASE("Trino gets one TTL for listings, and a list of the tables that it is safe for") {
  const LogTuning log;
  const Tuning tuning = log.tuned({.engine = "trino"});
  REQUIRE(tuning.succeeded);
  CHECK_THAT(tuning.engine_settings,
             has("hive.file-status-cache-tables=dw.t0,dw.t1,dw.t2,dw.t3,dw.t4,dw.t5\n"));

  // The pasted text, read back as Trino's own file, gives the very run that was confirmed.
  const Scratch scratch;
  Tuning pasted = tuning;
  pasted.scenario.put_path(
      "policies.current",
      parse_yaml("{preset: trino, config: '" +
                     scratch.write("hive.properties", tuning.engine_settings).string() + "'}",
                 "test"));
  const std::string next = warehouse_log(2);
  for (const char* metric : {"requests_per_s", "stale_query_rate", "entries_mean"}) {
    CHECK(value_in(log.replayed(pasted, next), metric) ==
          value_in(log.replayed(tuning, next), metric));
  }
}

TEST_CASE("ByteHouse gets a parameter group for each class, and a join takes the strictest") {
  const Tuning tuning = LogTuning().tuned({.engine = "bytehouse"});
  REQUIRE(tuning.succeeded);
  CHECK(read_scenario(tuning.scenario).policies.front().strictest_in_joins);
  CHECK(ttl_of_class(tuning, "replaced", Tier::files) < minutes(5));
  CHECK(ttl_of_class(tuning, "unchanged", Tier::files) > minutes(15));
  const std::string& text = tuning.engine_settings;
  const std::string setting = "hive_remote_file_cache_ttl = ";
  for (const char* name : {"appended_often", "unchanged"}) {
    const std::size_t value =
        text.find(setting, text.find(fmt::format("'{}'", name))) + setting.size();
    CHECK(std::chrono::seconds(std::stoi(text.substr(value))) ==
          ttl_of_class(tuning, name, Tier::files));
  }
}

TEST_CASE("changes that the log did not show limit a TTL, and so does the ceiling") {
  const LogTuning log(warehouse_log(4, 6 * kLoggedHour));
  TuneRequest request;
  request.background[Action::alter_schema] = parse<Rate>("6/d");
  const Tuning wary = log.tuned(request);
  CHECK(ttl_of_class(wary, "unchanged", Tier::schema) < minutes(30));
  CHECK(wary.scenario.find("writes") == nullptr);

  const Tuning usual = log.tuned();
  CHECK(usual.problem.is_limited_by_log);
  CHECK(ttl_of_class(usual, "unchanged", Tier::schema) == minutes(45));
  for (const std::string& warning : usual.warnings) {
    CHECK_THAT(warning, !has("warm-up"));
  }
  CHECK(ttl_of_class(log.tuned({.longest_ttl = minutes(10)}, "{ttl: 6h}"), "unchanged",
                     Tier::schema) == minutes(10));
}

TEST_CASE("the harm expected of background changes is what simulating them gives") {
  const LogTuning log;
  const Registries registries;
  Inputs inputs(registries);
  const std::string policy = "{ttl: 30m, reader: {preset: etag_checked}}";
  const std::string quiet = "tables.quiet={match: [dw.t0, dw.t1, dw.t2], fresh_within: 10m}";
  for (const auto& [action, metric] : {std::pair(Action::alter_schema, "acceptable_rate"),
                                       {Action::append_file, "acceptable_rate"},
                                       {Action::overwrite_in_place, "failed_rate"},
                                       {Action::replace_files, "failed_rate"}}) {
    CAPTURE(name_of(action));
    WorkloadChanges changes;
    changes.background[action] = parse<Rate>("4/d");
    SearchCost cost;
    Trials trials({&inputs, &changes, &cost}, {hours(1), hours(10)}, 0);
    const Target target = Target::parse(std::string("quiet:") + metric);
    const Measurement& alone = trials.measure(log.source(policy, {quiet}).setting, 1);
    const std::string writes = fmt::format(
        "writes.w={{tables: quiet, action: {}, schedule: {{poisson: 4/d}}}}", name_of(action));
    const Measurement& struck = trials.measure(log.source(policy, {quiet, writes}).setting, 40);
    const Ledger::Part part = part_of(target, struck);
    const double simulated = struck.ledger.count(*harm_of(target), part).seen /
                             value_in(target.row_in(struck), "queries");
    CHECK(background_share(target, alone) == Approx(simulated).epsilon(0.2));
  }
}

TEST_CASE("a trial's ledger counts every spoilt answer, up to the last") {
  const Registries registries;
  Inputs inputs(registries);
  const WorkloadChanges changes;
  SearchCost cost;
  Trials trials({&inputs, &changes, &cost}, {Time(), minutes(2), true}, 0);
  for (const int stale_reads : {1, 32, 45}) {
    std::string log = "time,op,table\n0,read,t\n10,append_file,t\n";
    for (int read = 0; read < stale_reads; ++read) {
      log += fmt::format("{},read,t\n", 20 + read);
    }
    const Scratch scratch;
    const std::string scenario =
        fmt::format("{{replay: '{}', policies: {{p: {{ttl: 1h}}}}}}",
                    scratch.write(fmt::format("{}.csv", stale_reads), log).string());
    const Measurement& trial = trials.measure(parse_yaml(scenario, "test"), 1);
    CHECK(trial.ledger.count(HarmKind::stale, {}).seen == stale_reads);
  }
}

TEST_CASE("a stream that needs fresh answers is not sacrificed to the mean") {
  // The job reads one table, just after each third append to it.
  std::multimap<double, std::string> rows;
  Random random(RandomKey{5});
  for (int minute = 0; minute < 12 * 60; ++minute) {
    for (int query = 0; query < 12; ++query) {
      rows.emplace(60 * (minute + random.uniform()),
                   fmt::format("read,dw.t{},people", random.below(2)));
    }
    if (minute % 10 == 0) {
      rows.emplace(60 * minute, "append_file,dw.t0,");
      rows.emplace(60 * minute + 30, "read,dw.t0,job");
    }
  }
  std::string text = "time,op,table,stream\n";
  for (const auto& [time, row] : rows) {
    text += fmt::format("{:.3f},{}\n", time, row);
  }
  const LogTuning log(text);
  CHECK(ttl_of_class(log.tuned(), "appended_often", Tier::files) >= minutes(15));
  const Tuning tuning = log.tuned({}, "", {"streams.job.fresh_within=0s"});
  REQUIRE(tuning.succeeded);
  CHECK(ttl_of_class(tuning, "appended_often", Tier::files) < minutes(1));
}

TEST_CASE("writes that only the second half of a log has still shorten the TTL") {
  std::string text = "time,op,table\n";
  for (int second = 0; second < 12 * 3600; second += 10) {
    text += fmt::format("{},read,dw.t{}\n", second, second / 10 % 2);
    if (second > 8 * 3600 && second % 1210 == 0) {
      text += fmt::format("{},append_file,dw.t0\n", second + 1);
    }
    if (second % 3000 == 0) {
      text += fmt::format("{},alter_schema,dw.t1\n", second + 1);
    }
  }
  const Tuning tuning = LogTuning(text).tuned();
  REQUIRE(tuning.succeeded);
  CHECK(tuning.confirmations == 2);
  CHECK(ttl_of_class(tuning, "appended_often", Tier::files) >= minutes(15));
  CHECK(ttl_of_class(tuning, "appended_often", Tier::files) < minutes(25));
}

TEST_CASE("settings tuned on an hour of real Trino's log hold on a later workload") {
  // Both halves of the first log happen to show far less staleness than its writes can cause.
  const auto logs_in = [](const std::string& recording) {
    const std::filesystem::path folder = source_path("tests/data/trino/tuning") / recording;
    return write_setting(std::vector{(folder / "trino.jsonl.gz").string(),
                                     (folder / "outside_writes.csv").string()});
  };
  const std::filesystem::path first = source_path("tests/data/trino/tuning/first");
  Setting scenario = parse_yaml("policies: {current: {preset: trino}}", "test");
  scenario.put("replay", logs_in("first"));
  scenario.put("catalog", Setting::of(first / "tables.csv"));
  scenario.put_path("policies.current.config", Setting::of(first / "catalog.properties"));
  const Registries registries;
  Inputs inputs(registries);
  const Tuning tuning =
      tune({"first", scenario}, {.engine = "trino", .is_of_logs = true, .fresh_within = minutes(2)},
           inputs);
  REQUIRE(tuning.succeeded);
  CHECK(requests_under(tuning) < 0.5 * value_in(*tuning.no_cache_cell, "requests_per_s"));

  scenario = tuning.scenario;
  scenario.put("replay", logs_in("next"));
  const Cell next = results_of(ScenarioSource{"next", scenario}).cells.front();
  CHECK(value_in(next, "acceptable_rate") >= 0.99);
  CHECK(value_in(next, "failed_rate") == 0);
  CHECK(value_in(next, "short_read_rate") == 0);
  CHECK(value_in(next, "requests_per_s") == Approx(requests_under(tuning)).epsilon(0.1));
}

TEST_CASE("too little log, or a log without writes, gives no advice") {
  CHECK_THAT(error_of([] { LogTuning(warehouse_log(1, 1800)).tuned(); }), has("too little"));
  std::string reads = "time,op,table\n";
  for (int second = 0; second < 7200; second += 10) {
    reads += fmt::format("{},read,dw.t\n", second);
  }
  const LogTuning log(reads);
  CHECK_THAT(error_of([&] { log.tuned(); }), has("--assume-writes"));
  const Tuning assumed = log.tuned(
      {}, "", {"writes.w={tables: other, action: replace_files, schedule: {poisson: 1/h}}"});
  REQUIRE(assumed.succeeded);
  CHECK(assumed.groups.front().ttls[Tier::files] < minutes(1));
}

}  // namespace
}  // namespace lakesim
