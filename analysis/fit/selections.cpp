#include "analysis/fit/selections.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "analysis/fit/samples.h"

namespace lakesim::fitting {
namespace {

using Count = Drawn<std::int64_t>;

std::vector<double> sample_of(const Reads& reads, std::uint32_t Read::* field) {
  std::vector<double> sample;
  for (std::size_t i = 0; i < reads.size(); i += stride_for(reads.size(), 5000)) {
    sample.push_back(reads[i]->*field);
  }
  return sample;
}

// The chance that two values drawn from the sample are the same.
double chance_of_same(std::vector<double> sample) {
  std::ranges::sort(sample);
  double pairs = 0;
  double run = 0;
  for (std::size_t i = 1; i < sample.size(); ++i) {
    run = sample[i] == sample[i - 1] ? run + 1 : 0;
    pairs += 2 * run;
  }
  const auto size = static_cast<double>(sample.size());
  return size > 1 ? pairs / (size * (size - 1)) : 0;
}

// The share of reads that go back exactly as far as their table's last one did.
double share_like_last(const Reads& reads) {
  double pairs = 0;
  double same = 0;
  for (std::size_t i = 1; i < reads.size(); ++i) {
    if (reads[i]->table == reads[i - 1]->table) {
      ++pairs;
      same += reads[i]->back == reads[i - 1]->back ? 1 : 0;
    }
  }
  return same >= 5 ? same / pairs : 0;
}

Count uniform_count(double middle, double width) {
  const std::int64_t low = std::max<std::int64_t>(1, std::llround(middle - (width - 1) / 2));
  const std::int64_t high = std::min<std::int64_t>(kMostPartitions, low + std::llround(width - 1));
  return low < high ? Count(Count::Kind::uniform, {low, high}) : Count(low);
}

// How far back the reads of older partitions go.
Count distance_back(const Reads& reads) {
  const std::vector<double> backs = sample_of(reads, &Read::back);
  const double by_chance = chance_of_same(backs);
  const double median = quantile_of(backs, 0.5);
  if (by_chance > 1.0 / 6) {  // A few fixed distances, such as a day and a week.
    std::vector<std::int64_t> choices;
    for (int sixteenths = 1; sixteenths < 16; sixteenths += 2) {
      choices.push_back(std::llround(quantile_of(backs, sixteenths / 16.0)));
    }
    return choice_among(choices);
  }
  // If queries keep coming back to the same old partitions, a narrower range has their hits.
  if (const double again = share_like_last(reads); again > 3 * by_chance && again > 0.1) {
    return uniform_count(median, 1 / again);
  }
  const UniformFit even(backs);
  if (even.width < 2.4 * even.mean) {
    return uniform_count(even.mean, even.width);
  }
  return {Count::Kind::lognormal, {std::llround(median), std::llround(quantile_of(backs, 0.99))}};
}

// The reads all have one extent.
Selection selection_of(const Reads& reads) {
  const auto count = [&] { return typical_counts(sample_of(reads, &Read::partitions)); };
  switch (reads.front()->extent) {
    case Read::Extent::newest:
      return {.latest = count()};
    case Read::Extent::older:
      return {.range = Selection::Range{distance_back(reads), count()}};
    case Read::Extent::scattered:
      return {.random = count()};
    case Read::Extent::none:
      return {.range = Selection::Range{.back = Count(kMostPartitions)}};
    case Read::Extent::all:
      break;
  }
  return {};
}

}  // namespace

TableChoice fit_read_selections(const Reads& reads) {
  // Wide reads are kept apart: even a few of them make many of the look-ups.
  constexpr std::uint32_t kWideRead = 16;
  std::map<std::pair<Read::Extent, bool>, Reads> by_kind;
  for (Read* read : reads) {
    const bool is_wide = read->extent != Read::Extent::all && read->partitions > kWideRead;
    by_kind[{read->extent, is_wide}].push_back(read);
  }
  std::vector<Reads> kinds;
  for (auto& [kind, alike] : by_kind) {
    kinds.push_back(std::move(alike));
  }
  std::ranges::stable_sort(kinds, std::greater(), [](const Reads& kind) { return kind.size(); });

  TableChoice choice{.select = selection_of(kinds.front())};
  for (const Reads& kind : std::span(kinds).subspan(1)) {
    const double share = static_cast<double>(kind.size()) / static_cast<double>(reads.size());
    choice.sometimes.push_back({readable_share(share), selection_of(kind)});
  }
  return choice;
}

std::optional<Selection> fit_write_selection(std::span<const WriteSeries* const> series) {
  const WriteStyle& style = series.front()->style;
  if (style.select || is_about_whole_table(style.action) || style.action == Action::add_partition) {
    return style.select;
  }
  std::vector<double> backs;
  std::vector<double> counts;
  std::int64_t balance_of_oldest = 0;
  for (const WriteSeries* each : series) {
    balance_of_oldest += 2 * each->drops_of_oldest - std::ssize(each->extents);
    for (const auto [back, partitions] : each->extents) {
      backs.push_back(back);
      counts.push_back(partitions);
    }
  }
  const Count count = typical_counts(std::move(counts));
  const bool drops = style.action == Action::drop_partition;
  if (drops && balance_of_oldest >= 0) {
    return count == Count(1) ? std::nullopt : std::optional(Selection{.oldest = count});
  }
  // Quantiles, not means, so that the share of writes to the newest partition is kept.
  std::vector<std::int64_t> choices;
  for (int part = 1; part < 32; part += 2) {
    choices.push_back(std::llround(quantile_of(backs, part / 32.0)));
  }
  if (choices.back() > 0) {
    return Selection{.range = Selection::Range{choice_among(choices), count}};
  }
  return count == Count(1) && !drops ? std::nullopt : std::optional(Selection{.latest = count});
}

}  // namespace lakesim::fitting
