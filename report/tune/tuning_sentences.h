// What a tuning comes to, in the sentences that the terminal, the page and settings.txt share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/tune/tune.h"

namespace lakesim {

// How a policy's queries end, with what the background changes are expected to add.
struct ExpectedOutcomes {
  double acceptable = 1;
  double failed = 0;
  double lost_rows = 0;  // Short and mixed reads. The background changes are left out of these.
};

// Nothing if the run was overloaded, or the workload says nothing of its writes.
std::optional<ExpectedOutcomes> expected_outcomes(const Measurement& measured);

// "99.38%", "over 99.99%". An expected share does not bear more digits.
std::string acceptable_share(double share);

struct WorstServed {
  std::string name;  // "class appended_often", "stream etl".
  double acceptable = 1;
};

// The group or stream with the lowest share of acceptable answers, if there are several.
std::optional<WorstServed> worst_served(const Tuning& tuning, const Measurement& measured);

double queries_per_second(const Tuning& tuning);

// "100,000 queries on 600 tables in 14 d".
std::string extent_clause(const Tuning& tuning);

// "answers may be 15 min old".
std::string freshness_clause(const Tuning& tuning);

// The conclusion of a tuning with the default goal.
std::string advice_headline(const Tuning& tuning);

// What is wrong with the starting policy, or that nothing is.
std::string today_sentence(const Tuning& tuning);

// "Cache the metastore for 20 min, and listings for 5 h on 412 of 600 tables."
std::string change_sentence(const Tuning& tuning);

// Before and after, beside no cache and the bound.
std::string requests_sentence(const Tuning& tuning);

std::string risk_sentence(const Tuning& tuning);
std::string memory_sentence(const Tuning& tuning);

// On which runs the winner was confirmed.
std::string confirmation_sentence(const Tuning& tuning);

// What advice from a log takes for granted. Empty for a scenario with no log and no background.
std::vector<std::string> assumption_sentences(const Tuning& tuning);

}  // namespace lakesim
