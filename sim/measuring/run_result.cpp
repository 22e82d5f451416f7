#include "sim/measuring/run_result.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace lakesim {
namespace {

template <class T>
void add_each(std::vector<T>& sums, const std::vector<T>& more) {
  sums.resize(std::max(sums.size(), more.size()));
  for (std::size_t i = 0; i < more.size(); ++i) {
    sums[i] += more[i];
  }
}

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  std::ranges::transform(*this, other, begin(), std::plus<>());
  return *this;
}

double Tally::lookups() const {
  return std::accumulate(&(*this)[Count::misses_cold], &(*this)[Count::bypassed] + 1, 0.0);
}

double Tally::queries() const {
  return std::accumulate(&(*this)[Count::correct], &(*this)[Count::failed] + 1, 0.0);
}

Clusters& Clusters::operator+=(const Clusters& other) {
  incidents += other.incidents;
  sum_of_squares += other.sum_of_squares;
  logged = logged || other.logged;
  possible = possible || other.possible;
  writes += other.writes;
  scheduled_writes += other.scheduled_writes;
  exposure += other.exposure;
  return *this;
}

void Scope::merge(const Scope& other) {
  add_each(blocks, other.blocks);
  staleness.merge(other.staleness);
  data_age.merge(other.data_age);
  planning.merge(other.planning);
  peak_bytes = std::max(peak_bytes, other.peak_bytes);
  peak_entries = std::max(peak_entries, other.peak_entries);
  peak_calls_per_second = std::max(peak_calls_per_second, other.peak_calls_per_second);
  peak_queue = std::max(peak_queue, other.peak_queue);
  for (std::size_t i = 0; i < kRisks; ++i) {
    risks.at(i) += other.risks.at(i);
    add_each(by_incident.at(i), other.by_incident.at(i));
  }
}

Tally Scope::total() const {
  Tally sum;
  for (const Tally& block : blocks) {
    sum += block;
  }
  return sum;
}

bool RunResult::has_incident(Outcome outcome, Cause cause) const {
  return std::ranges::any_of(incidents, [&](const Incident& known) {
    return known.outcome == outcome && known.cause == cause;
  });
}

void RunResult::merge(const RunResult& other) {
  overloaded = overloaded || other.overloaded;
  total.merge(other.total);
  for (const auto scopes : {&RunResult::tiers, &RunResult::groups, &RunResult::streams}) {
    for (std::size_t i = 0; i < (this->*scopes).size(); ++i) {
      (this->*scopes)[i].merge((other.*scopes)[i]);
    }
  }
  for (std::size_t i = 0; i < timeline.size(); ++i) {
    TimelineBin& bin = timeline[i];
    bin.tally += other.timeline[i].tally;
    bin.peak_calls_per_second =
        std::max(bin.peak_calls_per_second, other.timeline[i].peak_calls_per_second);
    bin.peak_queue = std::max(bin.peak_queue, other.timeline[i].peak_queue);
  }
  for (const Incident& incident : other.incidents) {
    if (!has_incident(incident.outcome, incident.cause)) {
      incidents.push_back(incident);
    }
  }
}

std::vector<Tally> blocks_of(const std::vector<Tally>& bins) {
  std::vector<Tally> blocks(Period::kBins / Period::kBinsPerBlock);
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    blocks[bin / Period::kBinsPerBlock] += bins[bin];
  }
  return blocks;
}

}  // namespace lakesim
