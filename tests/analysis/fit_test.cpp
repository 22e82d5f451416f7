#include "analysis/fit/fit.h"

#include <fmt/format.h>

#include "io/yaml.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

// A scenario's workload, with its profile.
struct Profiled {
  explicit Profiled(const std::string& yaml)
      : source{"test", parse_yaml(yaml + "\npolicies: {any: {ttl: 1m}}", "test")},
        scenario(read_scenario(source.setting)),
        workload(inputs.catalog_of(scenario), scenario.queries, scenario.writes,
                 inputs.trace_of(scenario), scenario.replay, false, scenario.streams),
        profile(profile_workload(
            workload, scenario.duration ? *scenario.duration : workload.log_span().length(), {})) {}

  Fit fit(double scale = 1) { return fit_scenario(source, workload, profile, inputs, {scale}); }

  Registries registries;
  Inputs inputs{registries};
  ScenarioSource source;
  Scenario scenario;
  Workload workload;
  LogProfile profile;
};

std::string replay_of(const std::filesystem::path& log) {
  return fmt::format("replay: '{}'", log.string());
}

// The fitted value of a metric, as a share of the replayed one.
double fitted_share(const Fit::Check& check, std::string_view metric) {
  return check.fitted[metric].value.value() / check.replayed[metric].value.value();
}

}  // namespace

TEST_CASE("a profile counts reads, reuse and the working set exactly") {
  const Scratch scratch;
  const Profiled log(replay_of(scratch.write("log.csv",
                                             "time,op,table,partition\n0,read,a,p\n40,read,a,q\n60,"
                                             "read,a,\n70,append_file,a,p\n120,read,b,\n")));
  const LogProfile& profile = log.profile;
  constexpr std::size_t kMinute = kShownProbes[0];
  CHECK(profile.queries == 4);
  CHECK(profile.all_writes() == 1);
  CHECK(profile.writes[Action::append_file] == 1);
  CHECK(profile.share_of_hottest(1) == 0.75);
  CHECK(profile.reuse.tables.hits[kMinute] == 1);  // At 60 s the entry has just expired.
  CHECK(profile.reuse.tables.reused[kMinute] == 2);
  CHECK(profile.reuse.partitions.lookups == 4);
  CHECK(profile.reuse.partitions.hits[kMinute] == 1);
  CHECK(profile.reuse.tables.working_set[kMinute] == Approx(1));
  CHECK(profile.reuse.partitions.working_set[kMinute] == Approx(2));
  CHECK(profile.reuse.tables.working_set.back() == 2);
}

TEST_CASE("a profile finds the exponent of Zipf traffic") {
  const Profiled zipf(
      "duration: 1d\ntables: {t: {count: 100}}\n"
      "queries: {q: {tables: t, arrival: {poisson: 1/s}, popularity: {zipf: 0.9}}}");
  CHECK(*zipf.profile.zipf_exponent() == Approx(0.9).margin(0.03));
}

TEST_CASE("the fit of Facebook's log is within 0.03 of its replay") {
  if (const auto traces = traces_folder()) {
    const Fit fit = Profiled(replay_of(*traces / "facebook-2010.csv")).fit();
    REQUIRE(fit.checks.size() == 4);
    CHECK(*fit.largest_error() < 0.03);
  }
}

TEST_CASE("the fit follows a workload of partitions, dashboards and writes") {
  Profiled mixed(R"(
duration: 1d
tables: {facts: {count: 30, partitions: 60}, small: {count: 200}}
queries:
  dashboards: {tables: facts, arrival: {every: 20s}, popularity: once, select: {latest: 3}}
  people: {tables: facts, arrival: {poisson: 3/m}, popularity: {zipf: 1}, select: {recent: {half_life: 9, count: 2}}}
  lookups: {tables: small, arrival: {poisson: 5/m, day_night: {peak_to_trough: 5}}, popularity: {zipf: 1.1}}
writes:
  load: {tables: facts, schedule: {every: 6h}, action: add_partition}
  fix: {tables: small, schedule: {poisson: 4/d}, action: append_file}
)");
  const Fit fit = mixed.fit(10);
  CHECK(*fit.largest_error() < 0.03);
  const Fit::Check& hour = fit.checks[2];
  CHECK(fitted_share(hour, "stale_lookup_rate") == Approx(1).margin(0.2));
  CHECK(fitted_share(hour, "metastore_calls_per_s") == Approx(1).margin(0.1));

  Setting scaled = fit.scenario;
  scaled.erase("policies");
  CHECK(static_cast<double>(Profiled(yaml_document(scaled)).profile.queries) ==
        Approx(10.0 * static_cast<double>(mixed.profile.queries)).epsilon(0.05));
}

TEST_CASE("the fit keeps the times of day of reads and writes, and so their staleness") {
  // The same writes, at the busiest hour and at the quietest.
  const auto fit_with_writes_at = [](const std::string& hour) {
    return Profiled(R"(
duration: 7d
tables: {t: {count: 60}}
queries: {q: {tables: t, arrival: {poisson: 2/m, day_night: {peak_at: 14h, peak_to_trough: 9}}}}
writes: {w: {tables: t, action: append_file, schedule: {every: 1d, jitter: 1h, at: )" +
                    hour + "}}}")
        .fit();
  };
  const auto stale = [](const Row& row) { return *row["stale_lookup_rate"].value; };
  const Fit::Check busy = fit_with_writes_at("13h").checks[2];
  const Fit::Check quiet = fit_with_writes_at("1h").checks[2];
  REQUIRE(stale(busy.replayed) > 5 * stale(quiet.replayed));
  CHECK(stale(busy.fitted) == Approx(stale(busy.replayed)).epsilon(0.2));
  CHECK(stale(busy.fitted) > 5 * stale(quiet.fitted));
}

TEST_CASE("the fit of the tutorial's log has its staleness, and would say so if it did not") {
  Fit fit = Profiled(replay_of(source_path("examples/tutorial/events.csv"))).fit();
  CHECK(*fit.largest_error() < 0.03);
  Fit::Check& hour = fit.checks[2];
  const double replayed = *hour.replayed["stale_lookup_rate"].value;
  CHECK(fitted_share(hour, "stale_lookup_rate") == Approx(1).margin(0.2));
  CHECK(fitted_share(fit.checks[3], "stale_lookup_rate") == Approx(1).margin(0.2));

  for (Fit::Check& check : fit.checks) {
    check.fitted = check.replayed;
  }
  CHECK(fit.worst_staleness() == nullptr);
  hour.fitted["stale_lookup_rate"].value = 0.7 * replayed;
  CHECK(fit.worst_staleness() == &hour);
}

TEST_CASE("the fit keeps hot tables that are written apart from those that are not") {
  const Fit fit = Profiled(R"(
duration: 2d
tables: {streamed: {count: 3, partitions: 30}, still: {count: 40, partitions: 30}}
queries:
  now: {tables: streamed, arrival: {poisson: 1/m}, select: {latest: 1}}
  history: {tables: still, arrival: {poisson: 2/m}, popularity: {zipf: 1}, select: {latest: 2}}
writes: {w: {tables: streamed, action: append_file, schedule: {every: 10m}}}
)")
                      .fit();
  for (const Fit::Check& check : fit.checks) {
    CAPTURE(to_seconds(check.ttl));
    CHECK(fitted_share(check, "stale_lookup_rate") == Approx(1).margin(0.2));
  }
}

TEST_CASE("the fit keeps joins, and the jobs that run just before and after a write") {
  const Fit fit = Profiled(R"(
duration: 3d
tables: {facts: {count: 20, partitions: 9}, small: {count: 4}}
queries:
  check: {tables: facts, arrival: {before: load, delay: 20s}, select: {latest: 1}}
  job:
    tables: facts
    arrival: {after: load, delay: {uniform: [2m, 4m]}}
    select: {latest: 1}
    joins: {tables: small}
    fresh_within: 0s
  people: {tables: facts, arrival: {poisson: 20/h}, joins: {tables: small, chance: 50%}}
writes: {load: {tables: facts, schedule: {poisson: 3/d}, action: append_file}}
)")
                      .fit();
  // Nearly every job finds the listing that the check has just cached.
  const Fit::Check& quarter = fit.checks[1];
  REQUIRE(quarter.replayed["stale_query_rate"].value > 0.08);
  CHECK(fitted_share(quarter, "stale_query_rate") == Approx(1).margin(0.2));
  CHECK(fitted_share(quarter, "lookups") / fitted_share(quarter, "queries") ==
        Approx(1).margin(0.03));

  const Profiled fitted([&] {
    Setting scenario = fit.scenario;
    scenario.erase("policies");
    return yaml_document(scenario);
  }());
  const auto streams = fitted.workload.streams().all();
  REQUIRE(streams.size() == 3);
  for (const StreamSet::Stream& stream : streams) {
    CHECK(stream.fresh_within == (stream.name == "job" ? Duration() : kNever));
  }
}

TEST_CASE("the fit keeps the commits, compactions and history of Iceberg and Delta tables") {
  const std::string format = GENERATE("iceberg", "delta");
  const Fit fit = Profiled("tables: {t: {count: 4, partitions: 20, table_format: " + format + R"(}}
duration: 1d
queries: {q: {tables: t, arrival: {poisson: 1/m}, select: {latest: 2}}}
writes:
  load: {tables: t, schedule: {every: 10m}, action: append_file}
  tidy: {tables: t, schedule: {every: 3h}, action: compact}
  expire: {tables: t, schedule: {every: 3h}, action: expire_snapshots}
)")
                      .fit();
  // At 6 h a table is loaded four times, each after exactly 40 commits. Delta's GETs then depend on
  // how far past a checkpoint the first load happens to fall.
  for (const Fit::Check& check : std::span(fit.checks).first(3)) {
    CAPTURE(format, to_seconds(check.ttl));
    CHECK(fitted_share(check, "get_calls_per_s") == Approx(1).margin(0.1));
  }
  CHECK(fitted_share(fit.checks[2], "stale_query_rate") == Approx(1).margin(0.1));
}

TEST_CASE("temporary tables, each written and then read once, give the fit next to no hits") {
  std::string log = "time,op,table\n";
  for (int table = 0; table < 300; ++table) {
    log += fmt::format("{0},append_file,t{1}\n{0}.5,read,t{1}\n", 7 * table, table);
  }
  const Scratch scratch;
  CHECK(*Profiled(replay_of(scratch.write("log.csv", log))).fit().largest_error() < 0.05);
}

TEST_CASE("the fit takes the metastore's latency from Trino's log, unless it is given") {
  const std::string log =
      replay_of(source_path("tests/data/trino/statements/trino_http_listener.jsonl.gz"));
  const auto latency_after = [&](const std::string& options) {
    const Scenario fitted = read_scenario(Profiled(log + options).fit().scenario);
    return to_seconds(fitted.platform.metastore.service.latency.quantile(0.5));
  };
  CHECK(latency_after("") == Approx(0.026).margin(0.005));
  CHECK(latency_after("\nmetastore: {latency: 1s}") == 1);
}

TEST_CASE("a profile counts the partitions that only the catalog knows of") {
  const Scratch scratch;
  const auto catalog = scratch.write("catalog.csv", "table,partitions\na,5\n");
  const Profiled log(
      replay_of(scratch.write("log.csv", "time,op,table,partition\n0,read,a,p\n9,read,a,\n")) +
      fmt::format("\ncatalog: '{}'", catalog.string()));
  CHECK(log.profile.reuse.partitions.lookups == 6);
  CHECK(log.profile.reuse.partitions.hits.back() == 1);
}

TEST_CASE("a log too short to fit is refused") {
  const Scratch scratch;
  Profiled log(replay_of(scratch.write("log.csv", "time,op,table\n0,read,a\n9,read,a\n")));
  CHECK_THAT(error_of([&] { log.fit(); }), has("needs at least 10 queries"));
}

}  // namespace lakesim
