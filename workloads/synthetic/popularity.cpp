#include "workloads/synthetic/popularity.h"

#include <boost/random/discrete_distribution.hpp>

#include <cmath>

#include "workloads/table_group.h"

namespace lakesim {

void Popularity::Drift::declare(Options& options) {
  options.add("every", every, "How often the ranking shifts.", Limits::positive()).required();
  options.add("by", by, "How many of the coldest tables become the hottest each time.",
              Limits::between(1, kMostTables));
}

void Popularity::declare(Options& options) {
  options
      .add("zipf", zipf, "The table of rank r is read in proportion to 1 / r to this power.",
           Limits::between(0, 20))
      .required();
  options.add("drift", drift, "The hot tables change over time.");
}

std::string_view Popularity::word() const {
  if (once) {
    return "once";
  }
  return zipf == 0 && !drift ? "uniform" : "";
}

std::vector<double> Popularity::weights(std::uint32_t tables) const {
  std::vector<double> weights(tables);
  for (std::uint32_t rank = 0; rank < tables; ++rank) {
    weights[rank] = std::pow(rank + 1.0, -zipf);
  }
  return weights;
}

PopularityPicker::PopularityPicker(const Popularity& popularity, std::uint32_t tables)
    : popularity_(&popularity), tables_(tables) {
  if (popularity.zipf > 0) {
    draw_rank_ = boost::random::discrete_distribution<std::uint32_t>(popularity.weights(tables));
  }
}

std::uint32_t PopularityPicker::pick(Time now, Random& random) {
  if (popularity_->once) {
    return static_cast<std::uint32_t>(picked_++ % tables_);
  }
  std::uint64_t rank = draw_rank_ ? draw_rank_(random) : random.below(tables_);
  if (const auto& drift = popularity_->drift) {
    rank = (rank + tables_ - now / drift->every % tables_ * drift->by % tables_) % tables_;
  }
  return static_cast<std::uint32_t>(rank);
}

}  // namespace lakesim
