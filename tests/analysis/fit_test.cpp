#include "analysis/fit/fit.h"

#include <fmt/format.h>

#include "analysis/fit/classes.h"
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
                 inputs.trace_of(scenario), scenario.replay),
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
  CHECK(profile.writes[Action::append_file].back == 1);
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

TEST_CASE("the closed forms agree with the generators") {
  using Kind = Traffic::Kind;
  const PartitionPattern pattern({.random = Drawn<std::int64_t>(1)}, 4);
  const auto [kind, stream] = GENERATE(table<Kind, std::string>(
      {{Kind::one_off,
        "count: 99999, partitions: 4}}\nqueries: {q: {arrival: {poisson: 1000/h}, popularity: "
        "once"},
       {Kind::steady, "count: 1000, partitions: 4}}\nqueries: {q: {arrival: {poisson: 1000/h}"},
       {Kind::periodic,
        "count: 1000, partitions: 4}}\nqueries: {q: {arrival: {every: 3.6s}, popularity: once"}}));
  const Profiled made(
      "duration: 1d\ntables: {t: {" + stream +
      ", tables: t, select: {random: 1}, repeats: {chance: 0.5, gap: {exponential: 20s}}}}");
  const Signature predicted = signature_of({kind, 3600, 0.5, 20, &pattern}, 86'400);
  for (const auto level : {&ReuseByLevel::tables, &ReuseByLevel::partitions}) {
    const Reuse& measured = made.profile.reuse.*level;
    // Not at 1 h and its multiples, where a period ends just as an entry expires.
    for (const std::size_t probe : {3, 4, 7, 8, 15}) {
      CAPTURE(stream, probe);
      CHECK((predicted.reuse.*level).hits[probe] ==
            Approx(measured.hits[probe] / measured.lookups).margin(0.01));
      CHECK((predicted.reuse.*level).reused[probe] ==
            Approx(measured.reused[probe] / measured.lookups).margin(0.01));
    }
  }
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
  CHECK(*hour.fitted["stale_lookup_rate"].value ==
        Approx(*hour.replayed["stale_lookup_rate"].value).epsilon(0.3));
  CHECK(*hour.fitted["metastore_calls_per_s"].value ==
        Approx(*hour.replayed["metastore_calls_per_s"].value).epsilon(0.3));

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
  CHECK(stale(busy.fitted) == Approx(stale(busy.replayed)).epsilon(0.25));
  CHECK(stale(busy.fitted) > 5 * stale(quiet.fitted));
}

TEST_CASE("the fit of the tutorial's log has most of its staleness, and says what it lacks") {
  Fit fit = Profiled(replay_of(source_path("examples/tutorial/events.csv"))).fit();
  CHECK(*fit.largest_error() < 0.03);
  Fit::Check& hour = fit.checks[2];
  const double replayed = *hour.replayed["stale_lookup_rate"].value;
  CHECK(*hour.fitted["stale_lookup_rate"].value > 0.6 * replayed);

  for (Fit::Check& check : fit.checks) {
    check.fitted = check.replayed;
  }
  CHECK(fit.worst_staleness() == nullptr);
  hour.fitted["stale_lookup_rate"].value = 0.7 * replayed;
  CHECK(fit.worst_staleness() == &hour);
}

TEST_CASE("a log too short to fit is refused") {
  const Scratch scratch;
  Profiled log(replay_of(scratch.write("log.csv", "time,op,table\n0,read,a\n9,read,a\n")));
  CHECK_THAT(error_of([&] { log.fit(); }), has("needs at least 10 queries"));
}

}  // namespace lakesim
