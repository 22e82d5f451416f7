// A parameter is one thing that a search may change, and its levels are the values that it may
// take. Every level is one that a person would type, so what is simulated is exactly what is
// printed.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/config/setting.h"
#include "workloads/tier.h"

namespace lakesim {

enum class ParameterUnit : std::uint8_t { seconds, minutes, bytes, entries, number };

struct Level {
  std::string label;  // As a scenario spells it, or `off`.
  double amount = 0;  // In seconds, bytes or entries: 0 for off, infinite for no limit.
  bool is_round = false;
  std::vector<std::pair<std::string, Setting>> assignments;  // Paths in the scenario.
  double position = 0;                                       // On a logarithmic scale.
};

// One tier of one table group.
struct Account {
  std::uint32_t group = 0;
  Tier tier = Tier::schema;

  auto operator<=>(const Account&) const = default;
};

struct Parameter {
  enum class Kind : std::uint8_t { freshness, capacity, range, list };

  // What it does to the caches of its accounts. A listing has two levels: whether its tables are
  // off or on the list of those that an engine caches.
  enum class Role : std::uint8_t { ttl, refresh, listing, other };

  std::string name;
  Kind kind = Kind::list;
  std::vector<Level> levels;  // Rising, unless it is a list.
  std::size_t start = 0;
  Role role = Role::other;
  std::vector<Account> accounts;
  bool binds_joined_tables =
      false;  // Whether it also limits the TTL of the tables joined to its own.

  bool is_ordered() const { return kind != Kind::list; }

  // The level nearest to `position`.
  std::size_t level_at(double position) const;

  // The highest level with no more than `amount`, or else the lowest.
  std::size_t level_up_to(double amount) const;

  // Sorts the levels, gives them positions, and adds `first` as the start unless it is there.
  void arrange(Level first);
};

// A level of each parameter.
using Choice = std::vector<std::size_t>;

void apply_choice(Setting& scenario, const std::vector<Parameter>& parameters,
                  const Choice& choice);

// Levels from `least` to `most`, at most about 4% apart where the unit allows, with no assignments.
std::vector<Level> levels_between(ParameterUnit unit, double least, double most);

// The longest round duration up to `most`, and at least a second.
Duration round_time_up_to(Duration most);

Level level_of(ParameterUnit unit, double amount);

// `PATH=A,B,C` or `PATH=LEAST..MOST`. A path that does not start with a key of the scenario is
// taken within `policy`. `resolved` is the scenario with its defaults. Throws InputError.
Parameter parameter_from_text(const std::string& text, const std::string& policy,
                              const Setting& resolved);

}  // namespace lakesim
