// The cache settings that each engine has, and how it spells them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/tune/dial.h"
#include "workloads/tier.h"

namespace lakesim {

// One setting, which gives `key` the same value in each of `tiers`.
struct Knob {
  std::string name;
  std::string key;          // `ttl`, `refresh_after` or `capacity`.
  std::vector<Tier> tiers;  // None for the capacity that a policy's tiers share.
  ParameterUnit scale = ParameterUnit::seconds;
  bool can_be_off = false;
  bool can_be_endless = false;
  std::string group;  // If it is for one table group alone.
};

struct Engine {
  std::string name;  // Also that of its preset.
  std::vector<Knob> knobs;

  // The text to paste, given the amount of each knob.
  std::string (*spell)(const Engine& engine, std::span<const double> amounts);
};

// Throws InputError, with the nearest name, if there is none.
Engine engine_named(std::string_view name);

}  // namespace lakesim
