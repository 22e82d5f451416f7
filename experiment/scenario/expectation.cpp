#include "experiment/scenario/expectation.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>

#include "base/text.h"
#include "experiment/statistics/metrics.h"
#include "io/yaml.h"

namespace lakesim {
namespace {

const Row& row_named(const std::vector<Row>& rows, const Reference& name, std::string_view kind) {
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const Row& row : rows) {
    names.push_back(row.name);
  }
  return rows[name.index_in(names, kind)];
}

std::string wording_of(const Expectation& expectation) {
  if (expectation.near) {
    return fmt::format("within {} of {}", *expectation.within, *expectation.near);
  }
  if (expectation.min && expectation.max) {
    return fmt::format("from {} to {}", *expectation.min, *expectation.max);
  }
  return expectation.min ? "at least " + *expectation.min : "at most " + *expectation.max;
}

// Exact enough to see why it misses, and as a percentage if the bounds are.
std::string wording_of(double value, const Expectation& expectation) {
  const bool in_percent = wording_of(expectation).ends_with('%');
  const double shown = in_percent ? value * 100 : value;
  return fmt::format("{:.{}g}{}", shown, std::abs(shown) < 1e6 ? 7 : 15, in_percent ? "%" : "");
}

}  // namespace

double parse_metric_value(const Metric& metric, std::string_view text) {
  if (text.empty() || absl::ascii_isdigit(text.back()) || text.back() == '.') {
    return parse<double>(text);
  }
  switch (metric.unit) {
    case Metric::Unit::fraction:
      return parse<Share>(text).fraction;
    case Metric::Unit::seconds:
      return to_seconds(parse<Duration>(text));
    case Metric::Unit::bytes:
      return static_cast<double>(parse<Bytes>(text).count);
    case Metric::Unit::per_second:
      return parse<Rate>(text).per_second;
    default:
      return parse<double>(text);
  }
}

void Expectation::declare(Options& options) {
  options.add("policy", policy, "The policy. The default is every one.");
  options.add("tier", tier, "Takes the value from this tier's row of `tiers.csv`.");
  options.add("tables", tables, "Takes the value from this group's row of `tables.csv`.");
  options.add("stream", stream, "Takes the value from this stream's row of `streams.csv`.");
  options.add("at", at, "Swept paths and their values. The default is every sweep point.");
  options.add("metric", metric, "A column of the results.").required();
  options.add("min", min,
              "The least value allowed. Bounds may carry units, as in `512MiB` or `1%`.");
  options.add("max", max, "The greatest value allowed.");
  options.add("near", near, "The value expected, with `within`.");
  options.add("within", within, "How far from `near` the value may be.");
}

void Expectation::check() const {
  if (near.has_value() != within.has_value() || !(min || max || near) || (near && (min || max))) {
    throw InputError("give min, max or both; or else near and within");
  }
  if ((tier && tables) || (stream && (tier || tables))) {
    throw InputError("give only one of tier, tables and stream");
  }
  require_map(at);
  const Metric& declared = metrics()[column_named(metric.name).metric];
  if (stream && !is_measured_by_stream(column_named(metric.name).metric)) {
    throw InputError(fmt::format("{} is not measured by stream", declared.name));
  }
  const unsigned file = tier ? Metric::kTiers : tables ? Metric::kTables : Metric::kSummary;
  if ((declared.files & file) == 0) {
    throw InputError(fmt::format("{} {}", declared.name,
                                 declared.files == Metric::kTiers ? "needs a tier"
                                 : tier                           ? "is not measured by tier"
                                        : "is not measured by table group"));
  }
  if (bounds().low > bounds().high) {
    throw InputError("no value lies within these bounds");
  }
}

Interval Expectation::bounds() const {
  const auto value = [&](const std::optional<std::string>& text, double otherwise) {
    return text ? parse_metric_value(metrics()[column_named(metric.name).metric], *text)
                : otherwise;
  };
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  if (near) {
    return {value(near, 0) - value(within, 0), value(near, 0) + value(within, 0)};
  }
  return {value(min, -kEndless), value(max, kEndless)};
}

std::vector<Verdict> Expectation::judge(const Results& results) const {
  if (policy) {
    policy->index_in(results.policies, "policy");
  }
  const auto is_at_point = [&](const Cell& cell) {
    return std::ranges::all_of(at.children, [&](const Setting& wanted) {
      const std::size_t axis =
          Reference{wanted.name, wanted.location}.index_in(results.axes, "swept path");
      return cell.point[axis] ==
             (wanted.kind == Setting::Kind::text ? wanted.text : yaml_line(wanted));
    });
  };
  const Interval allowed = bounds();
  std::vector<Verdict> verdicts;
  for (const Cell& cell : results.cells) {
    if ((policy && cell.policy != policy->name) || !is_at_point(cell)) {
      continue;
    }
    const Row& row = tier     ? row_named(cell.tiers, *tier, "tier")
                     : tables ? row_named(cell.tables, *tables, "table group")
                     : stream ? row_named(cell.streams, *stream, "stream")
                              : cell.summary;
    const std::optional<double> value = row.column(metric.name);
    std::string subject = cell.policy + (row.name.empty() ? "" : ", " + row.name);
    for (std::size_t axis = 0; axis < results.axes.size(); ++axis) {
      subject += fmt::format(", {}={}", results.axes[axis], cell.point[axis]);
    }
    // Decimal bounds and long sums are not exact in binary; that much is no miss.
    const double rounding = std::abs(value.value_or(0)) * 1e-13;
    verdicts.push_back(
        {value && *value + rounding >= allowed.low && *value - rounding <= allowed.high,
         printable(fmt::format("{}:{}: {}: {} is {}; expected {}",
                               std::filesystem::path(location.file).filename().string(),
                               location.line, subject, metric.name,
                               value ? wording_of(*value, *this) : "empty", wording_of(*this)))});
  }
  if (verdicts.empty()) {
    throw InputError(at.location,
                     "at: no sweep point has these values; spell them as the sweep does");
  }
  return verdicts;
}

}  // namespace lakesim
