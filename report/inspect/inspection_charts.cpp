#include <algorithm>
#include <cmath>

#include "report/inspect/inspection.h"

namespace lakesim {
namespace {

Chart rate_chart(const LogProfile& profile) {
  Chart chart{.kind = Chart::Kind::step,
              .name = "rates",
              .title = "Queries and writes over time",
              .caption = "Means over " + rounded(profile.bin) + ".",
              .x = {"Time from the first event", Metric::Unit::seconds},
              .y = {"Per second", Metric::Unit::per_second}};
  const auto add = [&](const char* name, const std::vector<std::int64_t>& counts) {
    Chart::Series series{name, Look::numbered(chart.series.size())};
    // The last bin is cut short, and would look like a fall.
    for (std::size_t bin = 0; bin + 1 < counts.size(); ++bin) {
      const double seconds = to_seconds(profile.bin);
      series.points.push_back(
          {static_cast<double>(bin) * seconds, static_cast<double>(counts[bin]) / seconds});
    }
    chart.series.push_back(std::move(series));
  };
  add("queries", profile.queries_by_bin);
  if (profile.all_writes() > 0) {
    add("writes", profile.writes_by_bin);
  }
  return chart;
}

Chart popularity_chart(const LogProfile& profile) {
  Chart::Series series;
  for (std::size_t rank = 1; rank <= profile.by_reads.size(); rank += 1 + rank / 10) {
    series.points.push_back(
        {static_cast<double>(rank), profile.tables[profile.by_reads[rank - 1]].reads});
  }
  return {.kind = Chart::Kind::scatter,
          .name = "popularity",
          .title = "Reads of each table, by rank",
          .caption = "A Zipf distribution is a straight line here.",
          .x = {.label = "Rank", .log = true},
          .y = {.label = "Reads", .log = true},
          .series = {std::move(series)}};
}

// A line for tables and one for partitions, over the probes from a second to the log's length.
Chart probe_chart(Chart chart, const LogProfile& profile, PerProbe Reuse::* figure) {
  chart.x.unit = Metric::Unit::seconds;
  chart.x.log = true;
  for (const auto& [name, reuse] : {std::pair("tables", &profile.reuse.tables),
                                    std::pair("partitions", &profile.reuse.partitions)}) {
    if (reuse->lookups == 0) {
      continue;
    }
    Chart::Series series{name, Look::numbered(chart.series.size())};
    const double whole = chart.y.unit == Metric::Unit::fraction ? reuse->lookups : 1;
    for (std::size_t probe = 1; kProbeTtls[probe] <= profile.span; ++probe) {
      series.points.push_back({to_seconds(kProbeTtls[probe]), (reuse->*figure)[probe] / whole});
    }
    chart.series.push_back(std::move(series));
  }
  return chart;
}

Chart fit_chart(const Fit& fit) {
  Chart chart{.name = "fit",
              .title = "Hit rate of the log and of the fitted scenario",
              .caption = "Both are simulated, with unbounded caches that start empty.",
              .x = {"TTL", Metric::Unit::seconds, true},
              .y = {"Hit rate", Metric::Unit::fraction},
              .series = {{"replayed", Look::numbered(0)}, {"fitted", Look::numbered(1)}}};
  for (const Fit::Check& check : fit.checks) {
    chart.series[0].points.push_back({to_seconds(check.ttl), check.replayed["hit_rate"].value});
    chart.series[1].points.push_back({to_seconds(check.ttl), check.fitted["hit_rate"].value});
  }
  return chart;
}

}  // namespace

std::vector<Chart> inspection_charts(const Inspection& inspection) {
  const LogProfile& profile = inspection.profile;
  std::vector<Chart> charts{
      rate_chart(profile), popularity_chart(profile),
      probe_chart(
          {.name = "reuse_gaps",
           .title = "Reads that repeat an earlier one",
           .caption =
               "The share of reads whose table or partition was read less than this long before.",
           .x = {"Gap"},
           .y = {"Share of reads", Metric::Unit::fraction}},
          profile, &Reuse::reused),
      probe_chart({.name = "working_set",
                   .title = "Working set",
                   .caption = "The mean number of distinct tables or partitions read in a window.",
                   .x = {"Window"},
                   .y = {"Distinct", Metric::Unit::entries, true}},
                  profile, &Reuse::working_set)};
  if (inspection.fit) {
    charts.push_back(fit_chart(*inspection.fit));
  }
  return charts;
}

}  // namespace lakesim
