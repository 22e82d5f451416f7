#include "workloads/selection.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <numbers>

#include "workloads/table_group.h"

namespace lakesim {
namespace {

std::int64_t draw_count(const Drawn<std::int64_t>& count, Random& random) {
  return std::max<std::int64_t>(1, count.draw(random));
}

// The `count` partitions that end `back` before the newest, as far as they exist.
void choose_back(std::int64_t size, std::int64_t back, std::int64_t count,
                 std::vector<Stretch>& chosen) {
  if (back < size) {
    chosen.push_back({static_cast<std::uint32_t>(std::max<std::int64_t>(0, size - back - count)),
                      static_cast<std::uint32_t>(size - back)});
  }
}

// Floyd's sampling without replacement.
void choose_at_random(std::uint32_t size, std::int64_t count, Random& random,
                      std::vector<Stretch>& chosen) {
  thread_local absl::flat_hash_set<std::uint32_t> taken;
  taken.clear();
  for (auto top = static_cast<std::uint32_t>(std::max<std::int64_t>(0, size - count)); top < size;
       ++top) {
    const auto drawn = static_cast<std::uint32_t>(random.below(top + 1));
    const std::uint32_t position = taken.contains(drawn) ? top : drawn;
    taken.insert(position);
    chosen.push_back({position, position + 1});
  }
  std::ranges::sort(chosen, {}, &Stretch::begin);
}

}  // namespace

void Selection::Range::declare(Options& options) {
  options
      .add("back", back, "How many of the newest partitions are passed over.",
           Limits::between(0, kMostPartitions))
      .required();
  options.add("count", count, "How many partitions, going back from there.",
              Limits::between(1, kMostPartitions));
}

void Selection::Recent::declare(Options& options) {
  options
      .add("half_life", half_life,
           "Going back this many partitions halves the chance of starting there.",
           {.most = kMostPartitions, .above_zero = true})
      .required();
  options.add("count", count, "How many partitions, going back from the start.",
              Limits::between(1, kMostPartitions));
}

void Selection::declare(Options& options) {
  const Limits some = Limits::between(1, kMostPartitions);
  options.add("latest", latest, "This many of the newest partitions.", some);
  options.add("oldest", oldest, "This many of the oldest partitions.", some);
  options.add("range", range, "A range back from the newest, as a backfill reads.");
  options.add("recent", recent, "A range whose start is skewed towards the newest.");
  options.add("random", random, "This many different partitions, each as likely as any other.",
              some);
}

void Selection::check() const {
  if (int{latest.has_value()} + int{oldest.has_value()} + int{range.has_value()} +
          int{recent.has_value()} + int{random.has_value()} >
      1) {
    throw InputError("give only one of latest, oldest, range, recent and random");
  }
}

void Selection::choose(std::uint32_t size, RandomKey key, std::vector<Stretch>& chosen) const {
  chosen.clear();
  if (size == 0) {
    return;
  }
  Random draws(key);
  if (latest) {
    choose_back(size, 0, draw_count(*latest, draws), chosen);
  } else if (oldest) {
    const std::int64_t count = std::min<std::int64_t>(size, draw_count(*oldest, draws));
    choose_back(size, size - count, count, chosen);
  } else if (range) {
    const std::int64_t back = range->back.draw(draws);
    choose_back(size, back, draw_count(range->count, draws), chosen);
  } else if (recent) {
    // A geometric draw taken modulo the size is still geometric within it.
    const auto back =
        static_cast<std::int64_t>(draws.exponential() * recent->half_life / std::numbers::ln2);
    choose_back(size, back % size, draw_count(recent->count, draws), chosen);
  } else if (random) {
    choose_at_random(size, draw_count(*random, draws), draws, chosen);
  } else {
    chosen.push_back({0, size});
  }
}

}  // namespace lakesim
