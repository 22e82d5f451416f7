#include "analysis/predict/staleness.h"

#include <algorithm>

#include "analysis/predict/key_writers.h"

namespace lakesim {

StaleFlow stale_flow(const Stock& stock, const Period& period) {
  const GroupDemand& group = *stock.group;
  const KeyWriters writers(
      stock, [&](Action action) { return supersedes(action, stock.tier, group.partitions > 0); });
  StaleFlow flow;
  StaleFlow in_run;  // What the steady state counts beyond the run.
  StaleFlow unsteady;
  // While a cache is filling, more of its entries are young.
  const double crowding =
      std::clamp(stock.longest_stay / to_seconds(period.start + period.length / 4) - 1, 0.0, 1.0);
  double aged = 0;  // The stale look-ups' ages, summed.
  for (std::size_t band = 0; band < group.bands(stock.tier).widths.size(); ++band) {
    const auto written = [&](double age) {
      return writers.chance_written(band, age + stock.load_seconds);
    };
    double waited = 0;  // The integral of `written`: the mean time since the first missed write.
    for (std::size_t bin = 0; bin < stock.hits_by_age.size() && writers.reaches(band); ++bin) {
      const double width = stock.ages[bin + 1] - stock.ages[bin];
      const double age = stock.ages[bin] + width / 2;
      const double early = written(age - 0.289 * width);  // Gauss's two points.
      const double late = written(age + 0.289 * width);
      const double since = waited + width * (0.394 * early + 0.106 * late);
      waited += width * (early + late) / 2;
      double hits = 0;
      for (const std::vector<double>& of_read : stock.hits_by_age[bin]) {
        hits += of_read[band];
      }
      flow.lookups.value += hits * (early + late) / 2;
      flow.seconds.value += hits * since;
      unsteady.lookups.value += hits * late * unsteadiness(stock, age) / 2;
      unsteady.seconds.value += hits * since * unsteadiness(stock, age);
      in_run.lookups.value += hits * (1 - late) * crowding;
      aged += hits * (early + late) / 2 * age;
      in_run.lookups.value += hits * (written(age) - within_run(period, age, written));
      in_run.seconds.value +=
          hits *
          std::min(since, (early + late) / 2 * (age - within_run(period, age, std::identity())));
    }
  }
  flow.lookups.doubt(unsteady.lookups.value, kSensitiveAges);
  flow.seconds.doubt(unsteady.seconds.value, kSensitiveAges);
  flow.lookups.doubt(in_run.lookups.value, kUnsettledAges);
  flow.seconds.doubt(in_run.seconds.value, kUnsettledAges);
  if (stock.tier >= Tier::partitions && flow.lookups.value > 0) {
    const double shifted =
        std::min(1.0, stock.misled + group.partitions_added * aged / flow.lookups.value);
    flow.lookups.doubt(flow.lookups.value * shifted, kShiftingPartitions);
    flow.seconds.doubt(flow.seconds.value * shifted, kShiftingPartitions);
  }
  const double per_hit = stock.hits.value > 0 ? flow.lookups.value / stock.hits.value : 0;
  if (stock.is_written) {
    flow.lookups.inherit(stock.hits, per_hit);
    // Unless a TTL holds them down, ages are in proportion to the hits for each miss.
    const bool outlives_stay = aged > flow.lookups.value * stock.longest_stay * 0.7;
    const double steadying = outlives_stay
                                 ? std::min(stock.hits.value, stock.lookups - stock.hits.value)
                                 : stock.lookups;
    flow.seconds.inherit(stock.hits, flow.seconds.value / std::max(steadying, 1e-12));
  }
  if (!writers.obstacle().empty()) {
    flow.lookups.rule_out(writers.obstacle());
  }
  return flow;
}

}  // namespace lakesim
