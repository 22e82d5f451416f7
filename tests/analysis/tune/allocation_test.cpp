#include "analysis/tune/search/allocation.h"

#include <cmath>
#include <limits>
#include <numeric>

#include "base/random.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

constexpr std::size_t kLevelsInTest = 12;

// Quantity 0 is the load, and the other two are risks with a budget of 1 each.
void score_budgets(std::span<const double> sums, Score& score) {
  score.cost = sums[0];
  score.excess.assign({sums[1] - 1, sums[2] - 1});
}

std::vector<std::size_t> first_numbers(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// A cache with its own traffic and its own rates of writes, at each of a ladder of TTLs.
AdditiveModel::Term random_cache(Random& random, std::size_t ttl_parameter) {
  const double reads = std::exp(4 * random.uniform());
  const double stale = random.chance(0.7) ? std::exp(-4 * random.uniform()) : 0;
  const double failing = random.chance(0.5) ? std::exp(-4 * random.uniform()) : 0;
  AdditiveModel::Term term{{{ttl_parameter, first_numbers(kLevelsInTest)}}, {0, 1, 2}};
  for (std::size_t level = 0; level < kLevelsInTest; ++level) {
    const double ttl = level == 0 ? 0 : 0.01 * std::pow(1.8, level);
    const double missed = reads / (1 + reads * ttl);
    term.values.insert(term.values.end(),
                       {missed, (reads - missed) * std::max(0.0, ttl - 0.1) * stale,
                        (reads - missed) * ttl * failing});
  }
  return term;
}

void add_range(AdditiveModel& model, std::size_t levels) {
  model.ranges.push_back({first_numbers(levels), std::vector<double>(levels)});
}

double cheapest_of_all(const AdditiveModel& model) {
  double least = std::numeric_limits<double>::infinity();
  Choice choice(model.ranges.size());
  for (std::size_t carried = 0; carried < choice.size();) {
    const std::vector<double> sums = model.sums_at(choice);
    least = sums[1] <= 1 && sums[2] <= 1 ? std::min(least, sums[0]) : least;
    for (carried = 0;
         carried < choice.size() && ++choice[carried] == model.ranges[carried].levels.size();
         ++carried) {
      choice[carried] = 0;
    }
  }
  return least;
}

void check_against_exhaustive_search(const AdditiveModel& model) {
  const std::vector<double> sums =
      model.sums_at(allocate(model, score_budgets, Choice(model.ranges.size())));
  CHECK(sums[1] <= 1 + 1e-9);
  CHECK(sums[2] <= 1 + 1e-9);
  CHECK(sums[0] <= 1.03 * cheapest_of_all(model));
}

TEST_CASE("no mix of TTLs is 3% cheaper than the one allocated") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    Random random(RandomKey{seed});
    AdditiveModel model{.quantities = 3};
    for (std::size_t parameter = 0; parameter < 4; ++parameter) {
      model.terms.push_back(random_cache(random, parameter));
      add_range(model, kLevelsInTest);
    }
    check_against_exhaustive_search(model);
  }
}

TEST_CASE("no list of tables with one shared TTL is 3% cheaper than the one allocated") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    Random random(RandomKey{seed});
    AdditiveModel model{.quantities = 3, .pivot = 0};
    add_range(model, kLevelsInTest);
    for (std::size_t listing = 1; listing <= 8; ++listing) {
      AdditiveModel::Term& term = model.terms.emplace_back(random_cache(random, 0));
      term.axes.push_back({listing, {kLevelsInTest, 0}});
      const double uncached = term.values.front();
      for (std::size_t level = 0; level < kLevelsInTest; ++level) {
        term.values.insert(term.values.end(), {uncached, 0, 0});
      }
      add_range(model, 2);
    }
    check_against_exhaustive_search(model);
  }
}

}  // namespace
}  // namespace lakesim
