#include "report/inspect/inspection_csv.h"

#include <optional>

#include "analysis/inspect/zipf_fit.h"
#include "report/inspect/fit_report.h"
#include "report/text/json_table.h"

namespace lakesim {
namespace {

template <class T>
Json known_if(bool is_known, T value) {
  return is_known ? Json(value) : Json();
}

Json table_use_rows(const Inspection& inspection, bool has_writes) {
  const LogProfile& profile = inspection.profile;
  Json rows = Json::array();
  const auto add = [&](TableId id) {
    const TableUse& use = profile.tables[id];
    rows.push_back(
        {{"table", inspection.catalog->table_name(id)},
         {"reads", use.reads},
         {"partition_reads", known_if(profile.reuse.partitions.lookups > 0, use.partition_reads)},
         {"writes", known_if(has_writes, use.all_writes())}});
  };
  for (const TableId id : profile.by_reads) {
    add(id);
  }
  for (TableId id = 0; id < profile.tables.size(); ++id) {
    if (profile.tables[id].reads == 0 && profile.tables[id].all_writes() > 0) {
      add(id);
    }
  }
  return rows;
}

Json log_reuse_rows(const LogProfile& profile) {
  Json rows = Json::array();
  for (const auto& [level, reuse] : {std::pair("table", &profile.reuse.tables),
                                     std::pair("partition", &profile.reuse.partitions)}) {
    for (std::size_t probe = 0; probe < kProbeTtls.size() && reuse->lookups > 0; ++probe) {
      const bool is_whole_log = kProbeTtls[probe] == kNever;
      if (is_whole_log || kProbeTtls[probe] < profile.span) {
        rows.push_back({{"level", level},
                        {"within_s", to_seconds(is_whole_log ? profile.span : kProbeTtls[probe])},
                        {"repeat_rate", reuse->reused[probe] / reuse->lookups},
                        {"working_set", reuse->working_set[probe]}});
      }
    }
  }
  return rows;
}

Json fit_rows(const Fit& fit) {
  Json rows = Json::array();
  for (const Fit::Check& check : fit.checks) {
    Json row{{"ttl_s", to_seconds(check.ttl)}};
    for (const auto& [metric, label] : kFitMetrics) {
      row[std::string("replayed_") + metric] = check.replayed[metric].value;
      row[std::string("fitted_") + metric] = check.fitted[metric].value;
    }
    rows.push_back(row);
  }
  return rows;
}

Json working_set_rows(const KeyProfile& profile) {
  Json rows = Json::array();
  for (const bool by_time : {false, true}) {
    for (const KeyProfile::WorkingSet& set : by_time ? profile.by_time : profile.by_lookups) {
      rows.push_back({{"window_lookups", known_if(!by_time, set.window)},
                      {"window_s", known_if(by_time, to_seconds(Duration(set.window)))},
                      {"keys", set.keys},
                      {"bytes", known_if(profile.facts.has_sizes, set.bytes)}});
    }
  }
  return rows;
}

}  // namespace

void write_inspection_csv(const Inspection& inspection, const std::filesystem::path& folder) {
  const LogProfile& profile = inspection.profile;
  // A log without any writes does not say that nothing was written.
  const bool has_writes = profile.all_writes() > 0;
  const Json totals{{"span_s", to_seconds(profile.span)},
                    {"queries", profile.queries},
                    {"writes", known_if(has_writes, profile.all_writes())},
                    {"tables_read", profile.by_reads.size()},
                    {"zipf_exponent", profile.zipf_exponent()}};
  write_json_table(folder / "profile.csv", Json::array({totals}));
  write_json_table(folder / "table_use.csv", table_use_rows(inspection, has_writes));
  write_json_table(folder / "reuse.csv", log_reuse_rows(profile));
  if (inspection.fit) {
    write_json_table(folder / "fit.csv", fit_rows(*inspection.fit));
  }
}

void write_inspection_csv(const KeyProfile& profile, const std::filesystem::path& folder) {
  const KeyTraceFacts& facts = profile.facts;
  const Json totals{{"span_s", known_if(facts.has_times, to_seconds(facts.last_request))},
                    {"requests", facts.requests},
                    {"lookups", profile.lookups},
                    {"sets", profile.sets},
                    {"deletes", profile.deletes},
                    {"keys", profile.lookups_by_rank.size()},
                    {"one_hit_keys", profile.one_hit_keys()},
                    {"zipf_exponent", fit_zipf_exponent(profile.lookups_by_rank)},
                    {"distinct_bytes", known_if(facts.has_sizes, profile.distinct_bytes)},
                    {"looked_up_bytes", known_if(facts.has_sizes, profile.looked_up_bytes)}};
  write_json_table(folder / "profile.csv", Json::array({totals}));
  if (profile.lookups == 0) {
    return;
  }
  Json popularity = Json::array();
  for (const std::size_t rank : profile.sampled_ranks()) {
    popularity.push_back({{"rank", rank}, {"lookups", profile.lookups_by_rank[rank - 1]}});
  }
  write_json_table(folder / "popularity.csv", popularity);
  Json reuse = Json::array();
  for (const auto& [distance, lookups] : profile.reuse) {
    reuse.push_back(
        {{"distance", distance},
         {"repeat_rate", static_cast<double>(lookups) / static_cast<double>(profile.lookups)}});
  }
  write_json_table(folder / "reuse.csv", reuse);
  write_json_table(folder / "working_set.csv", working_set_rows(profile));
}

}  // namespace lakesim
