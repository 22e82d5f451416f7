#include "analysis/tune/goal.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "experiment/scenario/expectation.h"
#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

std::string without_stream_mark(const std::string& name) {
  return name.substr(name.starts_with(kStreamMark) ? kStreamMark.size() : 0);
}

}  // namespace

Target Target::parse(std::string_view text) {
  const auto trimmed = [](std::string_view part) {
    return std::string(absl::StripAsciiWhitespace(std::string(part)));
  };
  const std::size_t mark = text.find_last_of(":.");
  Target target;
  if (mark != std::string_view::npos) {
    target.group = trimmed(text.substr(0, mark));
  }
  target.metric = metric_index(trimmed(text.substr(target.group ? mark + 1 : 0)));
  if ((target.declared().files & (target.group ? Metric::kTables : Metric::kSummary)) == 0) {
    throw InputError(fmt::format("{} is not a column of {}", target.declared().name,
                                 target.group ? "tables.csv" : "summary.csv"));
  }
  return target;
}

std::string Target::name() const {
  return fmt::format("{}{}", group ? *group + ":" : "", declared().name);
}

void Target::require_among(const std::vector<std::string>& groups,
                           const std::vector<std::string>& streams) const {
  if (!group || std::ranges::count(groups, *group) > 0) {
    return;
  }
  std::vector<std::string> names = streams;
  if (!group->starts_with(kStreamMark)) {
    names.insert(names.end(), groups.begin(), groups.end());
  }
  Reference{without_stream_mark(*group)}.index_in(names, "table group or stream");
  if (!is_measured_by_stream(metric)) {
    throw InputError(fmt::format("{} is not measured by stream", declared().name));
  }
}

const Row& Target::row_in(const Cell& cell) const {
  if (!group) {
    return cell.summary;
  }
  const auto row = std::ranges::find(cell.tables, *group, &Row::name);
  return row != cell.tables.end()
             ? *row
             : *std::ranges::find(cell.streams, without_stream_mark(*group), &Row::name);
}

std::optional<double> Target::value_in(const Cell& cell) const {
  const Row& row = row_in(cell);
  const std::string_view rate = gatings()[metric].age_of;
  const bool has_no_age = !rate.empty() && row[rate].value == 0;
  return has_no_age ? 0 : row.estimates[metric].value;
}

Bound Bound::parse(const std::string& text) {
  const std::size_t sign = text.find_last_of("<>");
  if (sign == std::string::npos || text[sign + 1] != '=') {
    throw InputError(
        fmt::format("{} is not METRIC<=VALUE or METRIC>=VALUE; put it in quotes, as "
                    "in 'acceptable_rate>=0.99'",
                    quote(text)));
  }
  Bound bound{Target::parse(std::string_view(text).substr(0, sign)), text[sign] == '<'};
  const Metric& metric = bound.target.declared();
  bound.limit =
      parse_metric_value(metric, std::string(absl::StripAsciiWhitespace(text.substr(sign + 2))));
  if (bound.limit < 0 || (metric.unit == Metric::Unit::fraction && bound.limit > 1)) {
    throw InputError(fmt::format("{} is never {}{}", metric.name, spell(bound.limit),
                                 bound.limit > 1 ? "; write a share as 0.99 or 99%" : ""));
  }
  return bound;
}

double Bound::excess(double value) const {
  const bool is_share = target.declared().unit == Metric::Unit::fraction;
  const double allowed = is_share && !is_upper ? std::min(limit, 1 - limit) : limit;
  return (is_upper ? value - limit : limit - value) / std::max(allowed, is_share ? 1e-5 : 1e-9);
}

std::optional<double> Bound::worst_in(const Cell& cell, double reach) const {
  const std::optional<double> value = target.value_in(cell);
  const std::optional<Interval>& interval = target.row_in(cell).estimates[target.metric].interval;
  if (!value || !interval) {
    return value;
  }
  return *value + reach * ((is_upper ? interval->high : interval->low) - *value);
}

Goal default_goal() { return {.objective = {metric_index("requests_per_s")}, .is_default = true}; }

std::vector<Bound> default_bounds(const Cell& sample, double scale) {
  // A smaller group or stream may have as many unacceptable answers as one of this size.
  constexpr double kQueriesForFullBound = 1000;
  const std::size_t acceptable = metric_index("acceptable_rate");
  std::vector<Bound> bounds{{.target = {acceptable}, .is_upper = false, .limit = kLeastAcceptable},
                            {.target = {metric_index("failed_rate")}, .limit = kMostFailed},
                            {.target = {metric_index("short_read_rate")}, .is_guard = true},
                            {.target = {metric_index("mixed_read_rate")}, .is_guard = true}};
  for (const std::vector<Row>* rows : {&sample.tables, &sample.streams}) {
    for (const Row& row : *rows) {
      const double queries = scale * row["queries"].value.value_or(0);
      const double allowed = (1 - kLeastAcceptable) * kQueriesForFullBound;
      if (rows->size() > 1 && queries > allowed) {
        bounds.push_back(
            {.target = {acceptable,
                        std::string(rows == &sample.streams ? kStreamMark : "") + row.name},
             .is_upper = false,
             .limit = std::min(kLeastAcceptable, 1 - allowed / queries)});
      }
    }
  }
  for (Bound& bound : bounds) {
    bound.is_default = true;
  }
  return bounds;
}

std::vector<Bound> guards_for(const Goal& goal, const std::vector<std::string>& groups) {
  std::vector<Bound> guards;
  for (const std::string_view name : {"short_read_rate", "mixed_read_rate", "failed_rate"}) {
    const Target overall{metric_index(name)};
    const auto is_bounded = [&](const Target& target) {
      return std::ranges::any_of(goal.bounds, [&](const Bound& bound) {
        return bound.is_upper && bound.target == target;
      });
    };
    if (is_bounded(overall)) {
      continue;
    }
    // A bound on one group frees that group alone.
    std::vector<Bound> of_groups;
    for (const std::string& group : groups) {
      if (!is_bounded({overall.metric, group})) {
        of_groups.push_back({.target = {overall.metric, group}, .is_guard = true});
      }
    }
    if (of_groups.size() == groups.size()) {
      of_groups = {{.target = overall, .is_guard = true}};
    }
    guards.insert(guards.end(), of_groups.begin(), of_groups.end());
  }
  return guards;
}

}  // namespace lakesim
