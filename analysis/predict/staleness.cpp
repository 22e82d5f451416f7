#include "analysis/predict/staleness.h"

#include <algorithm>

#include "analysis/predict/key_writers.h"

namespace lakesim {

StaleFlow stale_flow(const KeyPopulation& population, const Period& period) {
  const GroupDemand& group = *population.group;
  const KeyWriters writers(
      population, [&](Action action) { return group.is_superseded_by(action, population.tier); });
  StaleFlow flow;
  StaleFlow in_run;  // The part that is due to entries older than the run itself.
  StaleFlow unsteady;
  // While a cache is filling, more of its entries are young.
  const double crowding = std::clamp(
      population.longest_lifetime / to_seconds(period.start + period.length / 4) - 1, 0.0, 1.0);
  double aged = 0;  // The stale look-ups' ages, summed.
  for (std::size_t band = 0; band < group.bands(population.tier).widths.size(); ++band) {
    const auto written = [&](double age) {
      return writers.chance_written(band, age + population.load_seconds);
    };
    double waited = 0;  // The integral of `written`: the mean time since the first missed write.
    for (std::size_t bin = 0; bin < population.hits_by_age.size() && writers.reaches(band); ++bin) {
      const double width = population.ages[bin + 1] - population.ages[bin];
      const double age = population.ages[bin] + width / 2;
      const double early = written(age - 0.289 * width);  // Gauss's two points.
      const double late = written(age + 0.289 * width);
      const double since = waited + width * (0.394 * early + 0.106 * late);
      waited += width * (early + late) / 2;
      double hits = 0;
      for (const std::vector<double>& of_read : population.hits_by_age[bin]) {
        hits += of_read[band];
      }
      flow.lookups.value += hits * (early + late) / 2;
      flow.seconds.value += hits * since;
      unsteady.lookups.value += hits * late * unsteadiness(population, age) / 2;
      unsteady.seconds.value += hits * since * unsteadiness(population, age);
      in_run.lookups.value += hits * (1 - late) * crowding;
      aged += hits * (early + late) / 2 * age;
      in_run.lookups.value += hits * (written(age) - within_run(period, age, written));
      in_run.seconds.value +=
          hits *
          std::min(since, (early + late) / 2 * (age - within_run(period, age, std::identity())));
    }
  }
  flow.lookups.add_error(unsteady.lookups.value, kSensitiveAges);
  flow.seconds.add_error(unsteady.seconds.value, kSensitiveAges);
  flow.lookups.add_error(in_run.lookups.value, kAgesGrowWithRun);
  flow.seconds.add_error(in_run.seconds.value, kAgesGrowWithRun);
  if (population.tier >= Tier::partitions && flow.lookups.value > 0) {
    const double shifted = std::min(
        1.0, population.stale_name_list_share + group.partitions_added * aged / flow.lookups.value);
    flow.lookups.add_error(flow.lookups.value * shifted, kShiftingPartitions);
    flow.seconds.add_error(flow.seconds.value * shifted, kShiftingPartitions);
  }
  const double per_hit = population.hits.value > 0 ? flow.lookups.value / population.hits.value : 0;
  if (population.is_written) {
    flow.lookups.inherit_error(population.hits, per_hit);
    // Unless a TTL holds them down, ages are in proportion to the hits for each miss.
    const bool outlives_lifetime = aged > flow.lookups.value * population.longest_lifetime * 0.7;
    const double reference_rate =
        outlives_lifetime
            ? std::min(population.hits.value, population.lookups - population.hits.value)
            : population.lookups;
    flow.seconds.inherit_error(population.hits,
                               flow.seconds.value / std::max(reference_rate, 1e-12));
  }
  if (!writers.unmet_assumption().empty()) {
    flow.lookups.rule_out(writers.unmet_assumption());
  }
  return flow;
}

}  // namespace lakesim
