// How often something happens, in units that people feel. Counts of queries get two digits at most.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lakesim {

// What happens to one query and to several: {"fails", "fail"}. Both may be empty.
struct Predicate {
  std::string_view singular;
  std::string_view plural;
};

// "about 1 query in 150,000 fails, or 6 a month", "25% of queries fail, or 900 a month", "about 1
// query in 70 fails, or one every 70 days", "no query fails". Without a rate of queries, only the
// share is given.
std::string how_often(double share, std::optional<double> queries_per_second,
                      const Predicate& predicate = {});

// Shorter still, where a heading already says what is counted: "5 a month", "one every 70 days",
// "none".
std::string times_a_month(double per_second);

// Says rates of calls by the second or by the day. Rates that are compared should share one.
class RateUnit {
 public:
  // By the day if `per_second` is under 1, since no one can picture 0.00179 calls a second.
  explicit RateUnit(double per_second) : is_daily_(per_second < 1) {}

  // "155".
  std::string number(double per_second) const;

  // "155 metastore calls a day", or with no noun "155 a day".
  std::string phrase(double per_second, std::string_view singular_noun = {}) const;

 private:
  bool is_daily_;
};

}  // namespace lakesim
