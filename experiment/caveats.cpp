#include "experiment/caveats.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "experiment/running/lake_runs.h"
#include "experiment/scenario/idle_settings.h"

namespace lakesim {
namespace {

// Calls `visit` with each enabled rule of each policy.
template <class Visit>
void for_each_rule(const Model& model, Visit visit) {
  for (const CachePlan& plan : model.caches) {
    plan.for_each_rule([&](const CachePlan::PlacedRule& each) {
      if (each.rule->enabled) {
        visit(*plan.policy, *each.rule);
      }
    });
  }
}

void warn_of_short_warmup(Results& results, std::span<const Model> models) {
  Duration longest{};
  Duration warmup{};
  for (const Model& model : models) {
    const Duration needed = warmup_needed(model);
    // A replay always starts with empty caches. That matters only if they take much of it to fill.
    const bool matters = model.workload.trace() == nullptr || needed > model.period.length / 10;
    if (needed > model.period.start && needed > longest && matters) {
      longest = needed;
      warmup = model.period.start;
    }
  }
  if (longest > Duration::zero()) {
    results.warnings.push_back(fmt::format(
        "The warm-up ({}) is shorter than the longest TTL ({}), so the results include caches that "
        "are still filling: too few hits, and too little staleness. Set warmup to {} or more.",
        rounded(warmup), rounded(longest), spell(longest)));
  }
}

void warn_of_rare_writes(Results& results, const Model& model, int replications) {
  for (const WriteStream& stream : model.scenario->writes) {
    const double each = stream.schedule.mean_rate().per_second * to_seconds(model.period.length);
    const double all =
        model.workload.rate_of(stream).per_second * to_seconds(model.period.length) * replications;
    // At random phases, many tables sample a period well even if none of them completes it.
    const bool misses_phases = stream.schedule.at && each < 1;
    if (each > 0 && (all < Estimate::kEnoughIncidents || misses_phases)) {
      say_once(results.warnings,
               fmt::format("The run is too short for the writes of {}: each table gets about {} in "
                           "a run, and there are about {} in all. Lengthen duration.",
                           quote(stream.name), rounded(each), rounded(all)));
    }
  }
}

void describe_logs(Results& results, const Model& model) {
  const TraceFacts& facts = model.workload.trace()->facts();
  results.accounts = facts.accounts;
  results.logged_lookups = facts.logged_lookups;
  results.logged_times = facts.logged_times;
  if (!model.scenario->duration) {
    say_once(results.log_notes,
             fmt::format("The period is {}, {}. {}", rounded(model.workload.log_span().length()),
                         facts.spell(model.workload.log_span()), facts.period.reason));
  }
  for (const std::string& note : facts.notes) {
    say_once(results.log_notes, note);
  }
  if (!model.workload.knows_writes()) {
    say_once(results.warnings,
             "The log has no writes to the tables that it reads, so staleness and wrong reads are "
             "unknown, not zero. Replay a "
             "log of writes with it, or assume a rate: --assume-writes overwrite_in_place=1/d, or "
             "`writes` in a scenario.");
  }
  for (const std::string& caveat : facts.caveats) {
    say_once(results.warnings, caveat);
  }
  if (const auto flat = model.workload.catalog().logged_without_partitions(); flat > 0) {
    say_once(
        results.notes,
        fmt::format("Neither the log nor the scenario gives partitions for {} of {}. Those are "
                    "taken as unpartitioned, with only a schema and one listing; if they do "
                    "have partitions, load and memory are understated. A catalog corrects that.",
                    with_commas(flat), counted(std::ssize(facts.tables), "table")));
  }
  const Duration logged = facts.period.queries.length();
  if (model.scenario->duration && model.period.end() > logged + model.period.length / 100) {
    say_once(results.warnings,
             fmt::format("The log ends after {}, before the run does. Its silence from then on "
                         "lowers every figure per second, and the means of memory.",
                         rounded(logged)));
  }
}

void describe_method(Results& results, const Model& model, const Cell& cell) {
  const bool by_blocks = !model.has_independent_replications() || cell.replications < 2;
  say_once(results.notes,
           by_blocks ? fmt::format("Intervals come from {} blocks of time within {}. They show how "
                                   "the figures vary over that time, and are too narrow where "
                                   "effects outlast a block.",
                                   Period::kBins / Period::kBinsPerBlock,
                                   model.has_independent_replications() ? "one run" : "the log")
                     : "Intervals come from independent replications; those of rare wrong answers "
                       "come from the incidents, and the writes that could have caused one.");
  if (model.workload.trace() == nullptr && model.scenario->writes.empty()) {
    say_once(results.notes, "The scenario has no writes, so nothing in it can be stale or race.");
    return;
  }
  for_each_rule(model, [&](const Policy& /*policy*/, const CachingRule& rule) {
    const Freshness& freshness = rule.freshness;
    const bool unbounded = (freshness.ttl == kNever && !freshness.adaptive_ttl) ||
                           freshness.expire == Expire::after_access;
    if (unbounded && model.workload.knows_writes() && freshness.refresh_after == kNever &&
        rule.refresh_every == kNever && !rule.refresh_table &&
        !rule.invalidates_on(Invalidation::perfect)) {
      say_once(results.notes,
               "An entry with no TTL, or one that expires after access, can stay stale without "
               "limit. Such a policy's staleness grows with the length of the run.");
    }
  });
}

void warn_of_cell(Results& results, const Model& model, const Cell& cell) {
  if (cell.overloaded) {
    say_once(results.warnings,
             fmt::format("Under {}, calls arrived faster than they were served, and the run was "
                         "stopped as overloaded. Cache more, or add workers.",
                         quote(cell.policy)));
  } else if (cell.summary["metastore_utilization"].value > 0.95) {
    say_once(results.warnings,
             fmt::format("Under {}, the metastore was busy over 95% of the time, so planning times "
                         "depend on how long the run is.",
                         quote(cell.policy)));
  } else if (cell.summary["queries"].value == 0) {
    say_once(results.warnings, "No query arrived in the measured period.");
  }
  if (const auto& precision = model.scenario->precision;
      precision && imprecision(cell, *precision) > 1) {
    say_once(results.warnings,
             fmt::format("A precision of {} was not reached in {}. Lengthen duration, or raise "
                         "max_replications.",
                         spell(*precision), counted(cell.replications, "replication")));
  }
}

}  // namespace

Duration warmup_needed(const Model& model) {
  Duration longest{};
  for_each_rule(model, [&](const Policy& /*policy*/, const CachingRule& rule) {
    if (rule.freshness.ttl != kNever) {
      longest = std::max(longest, std::min({rule.freshness.ttl, rule.freshness.refresh_after,
                                            rule.refresh_every}));
    }
  });
  return longest;
}

void say_once(std::vector<std::string>& sentences, const std::string& sentence) {
  if (std::ranges::find(sentences, sentence) == sentences.end()) {
    sentences.push_back(sentence);
  }
}

void add_caveats(Results& results, std::span<const Model> models) {
  const std::size_t policies = results.policies.size();
  for (std::size_t point = 0; point < models.size(); ++point) {
    const Model& model = models[point];
    const auto cells = std::span(results.cells).subspan(point * policies, policies);
    describe_method(results, model, cells.front());
    if (model.workload.trace() != nullptr) {
      describe_logs(results, model);
    }
    warn_of_rare_writes(results, model, cells.front().replications);
    for (const Cell& cell : cells) {
      warn_of_cell(results, model, cell);
    }
  }
  warn_of_short_warmup(results, models);
  warn_of_idle_settings(results, models);
}

}  // namespace lakesim
