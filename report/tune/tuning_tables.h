// The tables that show a tuning to people.
#pragma once

#include <string>

#include "analysis/tune/tune.h"
#include "report/text/table.h"

namespace lakesim {

// Each parameter at the start and in the winner.
TextTable tuned_settings_table(const Tuning& tuning);

// The objective, each bound, and what the goal leaves free.
TextTable tuned_results_table(const Tuning& tuning);

// Each class or group, with its TTLs and results.
TextTable tuned_groups_table(const Tuning& tuning);

// "Fresh within 1 h", "Invalidation by events".
std::string what_if_name(const WhatIf& what_if);

// The winner, then each of its alternatives.
TextTable what_if_table(const Tuning& tuning);

// ">= 99%", "no worse".
std::string bound_text(const Bound& bound);

// "-" if there is no value.
std::string target_text(const Target& target, std::optional<double> value);

}  // namespace lakesim
