#include "analysis/fit/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/fit/scenario.h"
#include "base/parallel.h"
#include "base/text.h"
#include "experiment/experiment.h"

namespace lakesim {
namespace {

constexpr int kCorrections = 2;

Setting with_shown_ttls(Setting scenario) {
  scenario.erase("policies");
  for (const std::size_t probe : kShownProbes) {
    scenario.put_path(fmt::format("policies.ttl-{}.ttl", spell(kProbeTtls[probe])),
                      write_setting(kProbeTtls[probe]));
  }
  return scenario;
}

// Enough runs of a small scenario to keep chance out of a measurement.
int runs_for(const LogProfile& profile) {
  const double lookups = profile.reuse.tables.lookups + profile.reuse.partitions.lookups;
  return static_cast<int>(
      std::clamp(std::min(2e5 / profile.reuse.tables.lookups, 5e6 / lookups), 1.0, 20.0));
}

// Generates each class's mixture, and measures the signature that it really has.
std::vector<Signature> measure_mixtures(std::span<const FittedClass> classes,
                                        const LogProfile& profile, const Catalog& logged) {
  const Scenario scenario =
      read_scenario(with_shown_ttls(scenario_of_mixtures(classes, profile, logged)));
  const Catalog catalog(scenario.tables, {}, {});
  const Workload workload(catalog, scenario.queries, scenario.writes, nullptr, {});
  std::vector<std::size_t> class_of_group;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    class_of_group.insert(class_of_group.end(), classes[i].mixture.size(), i);
  }

  std::vector<Signature> signatures(classes.size());
  const int runs = runs_for(profile);
  for (int run = 0; run < runs; ++run) {
    std::deque<SignatureMeter> meters;
    for (std::size_t i = 0; i < classes.size(); ++i) {
      meters.emplace_back(profile.span);
    }
    walk_workload(workload, RandomKey{}.with("fit").with(run), profile.span,
                  [&](const WalkedRead& read) {
                    meters[class_of_group[catalog.table(read.table).group]].add(read);
                  });
    for (std::size_t i = 0; i < classes.size(); ++i) {
      meters[i].add_to(signatures[i], classes[i].tables->reads * runs);
    }
  }
  return signatures;
}

std::vector<FittedClass> fit_classes(const std::vector<TableClass>& classes,
                                     const LogProfile& profile, const Catalog& catalog,
                                     const Progress& progress, int threads) {
  std::vector<MixtureGoal> goals;
  std::vector<FittedClass> trial;
  for (const TableClass& tables : classes) {
    const double weight =
        std::max(tables.share_of_lookups, tables.reads / profile.reuse.tables.lookups);
    goals.push_back(
        {.signature = tables.signature,
         .span = to_seconds(profile.span),
         .reads = tables.reads,
         .hottest_reads = static_cast<double>(profile.tables[tables.tables.front()].reads),
         // There is no use in fitting the log's own chance, or a class that hardly counts.
         .tolerance = std::max(0.015 / std::sqrt(weight), 0.5 / std::sqrt(tables.reads)),
         .patterns = tables.patterns});
    trial.push_back({&tables});
  }
  parallel_for(goals.size(), threads,
               [&](std::size_t i) { trial[i].mixture = fit_mixture(goals[i]); });

  std::vector<FittedClass> best = trial;
  std::vector<double> least(goals.size(), 1e9);
  for (int round = 0;; ++round) {
    progress.report("Fitting", (round + 1.0) / (kCorrections + 2));
    const std::vector<Signature> measured = measure_mixtures(trial, profile, catalog);
    bool all_close = true;
    for (std::size_t i = 0; i < goals.size(); ++i) {
      if (const double distance = distance_from_goal(goals[i], measured[i]); distance < least[i]) {
        least[i] = distance;
        best[i] = trial[i];
      }
      all_close = all_close && least[i] <= goals[i].tolerance;
    }
    if (all_close || round == kCorrections) {
      return best;
    }
    parallel_for(goals.size(), threads, [&](std::size_t i) {
      trial[i].mixture = correct_mixture(goals[i], trial[i].mixture, measured[i]);
    });
  }
}

}  // namespace

std::optional<double> Fit::largest_error() const {
  double largest = 0;
  for (const Check& check : checks) {
    const auto replayed = check.replayed["hit_rate"].value;
    const auto fitted = check.fitted["hit_rate"].value;
    if (!replayed || !fitted) {
      return std::nullopt;
    }
    largest = std::max(largest, std::abs(*fitted - *replayed));
  }
  return largest;
}

const Fit::Check* Fit::worst_staleness() const {
  const auto ratio = [](const Check& check) {
    const Estimate& replayed = check.replayed["stale_lookup_rate"];
    const std::optional<double>& fitted = check.fitted["stale_lookup_rate"].value;
    if (!(replayed.value > 0.0) || !fitted || replayed.has_too_few_incidents()) {
      return 1.0;
    }
    return std::max(*replayed.value / std::max(*fitted, 1e-12), *fitted / *replayed.value);
  };
  const auto worst = std::ranges::max_element(checks, {}, ratio);
  return worst != checks.end() && ratio(*worst) > kCloseStalenessRatio ? &*worst : nullptr;
}

Fit fit_scenario(const ScenarioSource& log, const Workload& workload, const LogProfile& profile,
                 Inputs& inputs, const FitOptions& options) {
  if (profile.queries < 10 || profile.span < std::chrono::seconds(1)) {
    throw InputError(
        fmt::format("a fit needs at least 10 queries over a second; the log has {} over {}",
                    with_commas(profile.queries), rounded(profile.span)));
  }
  const Catalog& catalog = workload.catalog();
  const std::vector<TableClass> classes = classify_tables(workload, profile);
  const auto fitted = fit_classes(classes, profile, catalog, inputs.progress(), options.threads);

  Setting unscaled = with_shown_ttls(scenario_of_mixtures(fitted, profile, catalog));
  unscaled.put("replications", write_setting<std::int64_t>(std::min(runs_for(profile), 5)));
  const ExperimentOptions running{.threads = options.threads};
  const Results of_log = run_experiment({log.name, with_shown_ttls(log.setting)}, inputs, running);
  const Results of_fit = run_experiment({log.name, unscaled}, inputs, running);

  Fit fit{with_shown_ttls(scenario_of_mixtures(fitted, profile, catalog, options.scale))};
  for (std::size_t i = 0; i < kShownProbes.size(); ++i) {
    fit.checks.push_back(
        {kProbeTtls[kShownProbes[i]], of_log.cells[i].summary, of_fit.cells[i].summary});
  }
  return fit;
}

}  // namespace lakesim
