// Which of a table's partitions a query reads, or a write changes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/config/options.h"
#include "base/drawn.h"
#include "base/random.h"

namespace lakesim {

// Positions in a list of partitions that runs from the oldest, 0, to the newest.
struct Stretch {
  std::uint32_t begin;
  std::uint32_t end;
  bool operator==(const Stretch&) const = default;
};

// One of the keys, or none for all partitions.
struct Selection {
  struct Range {
    Drawn<std::int64_t> back;
    Drawn<std::int64_t> count{1};
    void declare(Options& options);
  };
  struct Recent {
    double half_life = 1;
    Drawn<std::int64_t> count{1};
    void declare(Options& options);
  };

  std::optional<Drawn<std::int64_t>> latest;
  std::optional<Drawn<std::int64_t>> oldest;
  std::optional<Range> range;
  std::optional<Recent> recent;
  std::optional<Drawn<std::int64_t>> random;

  static constexpr std::array<std::string_view, 1> kWords{"all"};
  void read_word(std::string_view /*word*/) { *this = {}; }
  std::string_view word() const { return is_all() ? kWords[0] : ""; }
  void declare(Options& options);
  void check() const;

  bool is_all() const { return !is_positional() && !random; }

  // Whether it picks by distance from an end, so that a new partition can shift what it picks.
  bool is_positional() const { return latest || oldest || range || recent; }

  // Replaces `chosen` with disjoint stretches, in rising order, of a list of `size` partitions.
  // The same key gives the same draws, whatever the size.
  void choose(std::uint32_t size, RandomKey key, std::vector<Stretch>& chosen) const;
};

}  // namespace lakesim
