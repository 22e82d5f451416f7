// Which table a query reads.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "base/config/options.h"
#include "base/random.h"

namespace lakesim {

struct Popularity {
  struct Drift {
    Duration every{};
    std::int64_t by = 1;
    void declare(Options& options);
  };

  double zipf = 0;
  std::optional<Drift> drift;
  bool once = false;  // Each query takes the next table in turn.

  static constexpr std::array<std::string_view, 2> kWords{"uniform", "once"};
  void read_word(std::string_view word) { *this = {.once = word == "once"}; }
  std::string_view word() const;
  void declare(Options& options);

  // In proportion to each table's share of the queries, before any drift.
  std::vector<double> weights(std::uint32_t tables) const;
};

class PopularityPicker {
 public:
  // `popularity` must outlive the picker. Requires tables > 0.
  PopularityPicker(const Popularity& popularity, std::uint32_t tables);

  // From 0 to tables - 1.
  std::uint32_t pick(Time now, Random& random);

 private:
  const Popularity* popularity_;
  std::uint32_t tables_;
  std::uint64_t picked_ = 0;
  std::function<std::uint32_t(Random&)> draw_rank_;  // Empty when all are equally likely.
};

}  // namespace lakesim
