#include "report/run/query_log.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "base/text.h"
#include "io/json_output.h"
#include "io/timestamp.h"
#include "workloads/logs/formats/engines/clickhouse_names.h"

namespace lakesim {
namespace {

// ClickHouse's code for an error that has none of its own.
constexpr int kUnknownException = 1002;

// ClickHouse leaves out the counters that are zero.
Json profile_events(const QueryReport& query) {
  Json counters = Json::object({{"Query", 1}, {"SelectQuery", 1}});
  for (const LoggedTierNames& names : kLoggedTierNames) {
    const auto& [hits, misses, expired, bypassed] = query.lookups[names.tier];
    for (const auto& [suffix, count] :
         {std::pair("Hits", hits), std::pair("Misses", misses), std::pair("Expired", expired)}) {
      if (count > 0) {
        counters.emplace(std::string(names.counter) + suffix, count);
      }
    }
  }
  return counters;
}

Json logged_settings(const QuerySettings& settings) {
  Json changed = Json::object();
  for (const LoggedTierNames& names : kLoggedTierNames) {
    const auto& [enabled, ttl] = settings.tiers[names.tier];
    if (enabled) {
      changed.emplace(names.enable, *enabled ? "1" : "0");
    }
    if (ttl) {
      changed.emplace(names.ttl, fmt::format("{}", to_seconds(std::min(ttl->value, kLongest))));
    }
  }
  return changed;
}

}  // namespace

QueryLogFile::QueryLogFile(std::filesystem::path path, std::string policy, Timestamp start)
    : path_(std::move(path)), policy_(std::move(policy)), start_(start) {
  require_replaceable(path_, [](std::string_view opening) {
    return opening.starts_with(R"({"client_name":"lakesim",)");
  });
  std::error_code ignored;  // Making the draft reports it.
  std::filesystem::create_directories(path_.parent_path(), ignored);
  draft_.emplace(path_.parent_path() / ".lakesim-");
  out_.open(draft_->path() / "log");
}

void QueryLogFile::add(const QueryReport& query) {
  std::vector<std::string> tables;
  std::vector<std::string> partitions;
  for (const auto& [name, read] : query.tables) {
    tables.push_back(quoted_name(name));
    for (const std::string& partition : read) {
      partitions.push_back(fmt::format("{}.{}", name, partition));
    }
  }
  constexpr std::size_t kToTheSecond = std::string_view("2024-01-01 00:00:00").size();
  const std::string started = format_timestamp(start_ + query.arrived_at, "%Y-%m-%d %H:%M:%E6S");
  const std::string ended = format_timestamp(start_ + query.ended_at, "%Y-%m-%d %H:%M:%E6S");
  const bool failed = query.outcome == Outcome::failed;
  out_ << json_line(
      {{"client_name", "lakesim"},
       {"type", failed ? "ExceptionWhileProcessing" : "QueryFinish"},
       {"event_date", ended.substr(0, ended.find(' '))},
       {"event_time", ended.substr(0, kToTheSecond)},
       {"event_time_microseconds", ended},
       {"query_start_time", started.substr(0, kToTheSecond)},
       {"query_start_time_microseconds", started},
       {"query_duration_ms", (query.ended_at - query.arrived_at) / std::chrono::milliseconds(1)},
       {"query_id", fmt::format("q{}", ++queries_)},
       {"is_initial_query", 1},
       {"query_kind", "Select"},
       {"query", fmt::format("SELECT * FROM {}", fmt::join(tables, ", "))},
       {"hostname", fmt::format("node{}", query.node)},
       {"tables", tables},
       {"partitions", partitions},
       {"exception_code", failed ? kUnknownException : 0},
       {"Settings", logged_settings(query.settings != nullptr ? *query.settings : QuerySettings{})},
       {"ProfileEvents", profile_events(query)},
       {"lakesim_policy", policy_},
       {"lakesim_outcome", name_of(query.outcome)},
       {"lakesim_planning_ms", 1000 * to_seconds(query.planned_at - query.arrived_at)}});
  if (!out_) {
    fail();
  }
}

void QueryLogFile::publish() {
  out_.close();
  if (!out_ || std::rename((draft_->path() / "log").c_str(), path_.c_str()) != 0) {
    fail();
  }
}

void QueryLogFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw InputError(SourceLocation{printable(path_.string())}, "cannot be written: " + cause);
}

}  // namespace lakesim
