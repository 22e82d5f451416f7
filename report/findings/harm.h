// The three ways in which a query can be unacceptable, and how often each happens in a cell.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "experiment/results.h"
#include "report/text/frequency.h"

namespace lakesim {

struct Harm {
  std::string_view label;  // For a tile or a column: "Queries that fail".
  Predicate predicate;
  double (*share)(const Row& row);  // Of the row's queries. Zero if it is unknown.
};

// Short and mixed reads, failures, and answers that are older than `fresh_within` allows.
extern const Harm kLostRows;
extern const Harm kFailures;
extern const Harm kTooOld;

// The worst first.
inline constexpr std::array kHarms{&kLostRows, &kFailures, &kTooOld};

// The sum of the three shares.
double unacceptable_share(const Row& row);

// "about 1 query in 500 loses rows with no error, or 90 a month".
std::string harm_clause(const Cell& cell, const Harm& harm);

// Such a clause for each harm that the cell does. Empty if it does none.
std::string harm_clause(const Cell& cell);

// The same, but if it does none, "no query went wrong" or words to that effect.
std::string outcome_clause(const Cell& cell);

// "90 a month", "none seen". With too little log for a monthly figure, it is the share.
std::string harm_count(const Cell& cell, const Harm& harm);

}  // namespace lakesim
