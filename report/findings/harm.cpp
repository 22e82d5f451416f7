#include "report/findings/harm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "report/findings/evidence.h"

namespace lakesim {

const Harm kLostRows{"Queries that lose rows",
                     {"loses rows with no error", "lose rows with no error"},
                     [](const Row& row) { return silent_loss(row).value_or(0); }};

const Harm kFailures{"Queries that fail", {"fails", "fail"}, [](const Row& row) {
                       return row["failed_rate"].value.value_or(0);
                     }};

const Harm kTooOld{"Answers that are too old",
                   {"gets an answer that is too old", "get an answer that is too old"},
                   [](const Row& row) {
                     constexpr double kRoundingError = 1e-12;
                     const double rest =
                         unacceptable_share(row) - kLostRows.share(row) - kFailures.share(row);
                     return rest > kRoundingError ? rest : 0;
                   }};

double unacceptable_share(const Row& row) { return 1 - row["acceptable_rate"].value.value_or(1); }

std::string harm_clause(const Cell& cell, const Harm& harm) {
  const bool mixes = &harm == &kLostRows && cell.summary["mixed_read_rate"].value > 0.0;
  return how_often(
      harm.share(cell.summary), query_rate(cell),
      mixes ? Predicate{"loses or mixes rows with no error", "lose or mix rows with no error"}
            : harm.predicate);
}

std::string harm_clause(const Cell& cell) {
  std::vector<std::string> clauses;
  for (const Harm* harm : kHarms) {
    if (harm->share(cell.summary) > 0) {
      clauses.push_back(harm_clause(cell, *harm));
    }
  }
  if (clauses.size() > 1) {
    clauses.back().insert(0, "and ");
  }
  return fmt::format("{}", fmt::join(clauses, "; "));
}

std::string outcome_clause(const Cell& cell) {
  if (std::string harm = harm_clause(cell); !harm.empty()) {
    return harm;
  }
  return cell.summary["stale_query_rate"].value > 0.0 ? "every query got an acceptable answer"
                                                      : "no query went wrong";
}

std::string harm_count(const Cell& cell, const Harm& harm) {
  const double share = harm.share(cell.summary);
  if (share <= 0) {
    return "none seen";
  }
  const std::optional<double> rate = query_rate(cell);
  return rate ? times_a_month(share * *rate) : how_often(share, std::nullopt);
}

}  // namespace lakesim
