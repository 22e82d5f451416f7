#include "analysis/diff/gate.h"

#include <fmt/format.h>

#include <string>

#include "experiment/experiment.h"

namespace lakesim {
namespace {

// A couple of minutes for one core. A gate should not start hours of work unasked.
constexpr double kMostLookupsToRunAgain = 5e8;

bool is_cheap_to_run_again(const StoredResults& stored) {
  double lookups = 0;
  for (const StoredRow& row : stored.sheets.front().rows) {
    lookups += row.values["lookups"].value.value_or(0);
  }
  const Setting* logs = stored.scenario.find("replay");
  return !stored.scenario.children.empty() && lookups <= kMostLookupsToRunAgain &&
         (logs == nullptr || logs->children.empty());
}

// Returns whether the folder has its pairs now. The stored values stay as they are.
bool restore_pairs(StoredResults& stored, const std::filesystem::path& folder,
                   const Registries& registries, int threads) {
  if (stored.has_pairs || !is_cheap_to_run_again(stored)) {
    return stored.has_pairs;
  }
  ScenarioSource source{"gate", stored.scenario};
  try {
    anchor_paths(source.setting, folder);
    Inputs inputs(registries, {}, threads);
    take_pairs(stored, run_experiment(source, inputs, {.threads = threads}));
  } catch (const InputError&) {  // For example, its catalog file is gone.
    return false;
  }
  return true;
}

}  // namespace

Comparison gate_folders(const std::filesystem::path& old_folder,
                        const std::filesystem::path& new_folder, const Gate& gate,
                        const Registries& registries, int threads) {
  StoredResults before = read_result_folder(old_folder);
  StoredResults after = read_result_folder(new_folder);
  Comparison comparison = compare_results(before, after, gate);
  if (comparison.fails() || !comparison.depends_on_pairs || (before.has_pairs && after.has_pairs)) {
    return comparison;
  }
  const std::string missing =
      fmt::format("The {} results have no pairs.csv", before.has_pairs ? "new" : "old");
  // Running one scenario twice would show no difference.
  if (!before.scenario.same_as(after.scenario) &&
      restore_pairs(before, old_folder, registries, threads) &&
      restore_pairs(after, new_folder, registries, threads)) {
    comparison = compare_results(before, after, gate);
    comparison.notes.push_back(missing + ", so their scenario was run again to compare in pairs.");
  } else {
    comparison.notes.push_back(missing +
                               ", so the gate could see only large changes. Run their scenario "
                               "again, and keep that file with them.");
  }
  return comparison;
}

}  // namespace lakesim
