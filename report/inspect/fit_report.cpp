#include "report/inspect/fit_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "io/yaml.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

// The first line of a fitted scenario holds a checksum of the rest.
std::string fit_stamp(std::string_view rest) {
  return fmt::format("# Written by lakesim inspect --fit ({:08x}).\n",
                     RandomKey{}.with(rest).bits >> 32);
}

std::string staleness_warning(const Fit::Check& check) {
  const double fitted = *check.fitted["stale_lookup_rate"].value;
  const Estimate& replayed = check.replayed["stale_lookup_rate"];
  const std::optional<Interval>& range = replayed.interval;
  const bool may_be_chance = range && range->low <= fitted && fitted <= range->high;
  return fmt::format(
      "The fitted scenario {} staleness: at a TTL of {}, {} of its look-ups are stale, and {} of "
      "the log's. {}",
      fitted < *replayed.value ? "understates" : "overstates", rounded(check.ttl), percent(fitted),
      percent(*replayed.value),
      may_be_chance ? fmt::format("That may be chance, as the log's 95% interval is {} to {}.",
                                  percent(range->low), percent(range->high))
                    : "Choose TTLs by a replay of the log.");
}

// A fit has many groups and streams. Each option of one takes a line, and each join.
std::string lines_of_entry(const Setting& entry) {
  Setting alone = Setting::map();
  alone.put(entry.name, entry);
  const std::string whole = yaml_line(alone);
  if (whole.size() <= kTerminalWidth) {
    return fmt::format("  {}\n", whole.substr(1, whole.size() - 2));
  }
  std::string lines = fmt::format("  {}:\n", yaml_line(Setting::of(entry.name)));
  for (const Setting& option : entry.children) {
    if (option.name != "joins") {
      lines += fmt::format("    {}: {}\n", option.name, yaml_line(option));
      continue;
    }
    lines += "    joins:\n";
    for (const Setting& join : option.children) {
      lines += fmt::format("      - {}\n", yaml_line(join));
    }
  }
  return lines;
}

std::string fitted_yaml(const Setting& scenario) {
  std::string text;
  for (const Setting& option : scenario.children) {
    if (option.name == "tables" || option.name == "queries" || option.name == "writes") {
      text += option.name + ":\n";
      for (const Setting& entry : option.children) {
        text += lines_of_entry(entry);
      }
    } else {
      Setting alone = Setting::map();
      alone.put(option.name, option);
      text += yaml_document(alone);
    }
  }
  return text;
}

}  // namespace

TextTable fit_table(const Fit& fit) {
  TextTable table{.headings = {fit.checked_part ? fmt::format("The first {}, at a TTL of",
                                                              rounded(*fit.checked_part))
                                                : "At a TTL of",
                               ""},
                  .labels = 2};
  for (const Fit::Check& check : fit.checks) {
    table.headings.push_back(rounded(check.ttl));
  }
  for (const auto& [name, label] : kFitMetrics) {
    const std::size_t metric = metric_index(name);
    const bool is_share = metrics()[metric].unit == Metric::Unit::fraction;
    if (std::ranges::none_of(fit.checks, [&](const Fit::Check& check) {
          const std::optional<double>& value = check.replayed.estimates[metric].value;
          return is_share ? value.has_value() : value > 0.0;
        })) {
      continue;
    }
    for (const Row Fit::Check::* side : {&Fit::Check::replayed, &Fit::Check::fitted}) {
      const bool is_log = side == &Fit::Check::replayed;
      table.rows.push_back({is_log ? label : "", is_log ? "replayed" : "fitted"});
      for (const Fit::Check& check : fit.checks) {
        const std::optional<double>& value = (check.*side).estimates[metric].value;
        table.rows.back().emplace_back(!value     ? "overloaded"
                                       : is_share ? rounded(Share{*value})
                                                  : rounded(*value));
      }
    }
  }
  return table;
}

std::vector<std::string> fit_warnings(const Fit& fit) {
  std::vector<std::string> warnings;
  if (const std::optional<double> error = fit.largest_error(); !error) {
    warnings.emplace_back("The fit could not be checked at every TTL, since a run was overloaded.");
  } else if (*error > Fit::kCloseEnough) {
    warnings.push_back(
        fmt::format("The fitted hit rate is up to {:.3f} from the replayed one. Trust a replay of "
                    "the log over this scenario.",
                    *error));
  }
  if (const Fit::Check* check = fit.worst_staleness()) {
    warnings.push_back(staleness_warning(*check));
  }
  if (fit.scenario.find("writes") == nullptr) {
    warnings.emplace_back(
        "The fitted scenario has no writes, so it shows no staleness. Add a log of writes, or "
        "--assume-writes overwrite_in_place=1/d.");
  }
  return warnings;
}

std::string fit_document(const Inspection& inspection, double scale) {
  std::string about = fmt::format(
      "It is fitted to {}, {} over {}{}. Each group stands for tables that are read and written "
      "alike. Hours and days count from the log's first measured query.",
      quote(inspection.name), counted(inspection.profile.queries, "query", "queries"),
      rounded(inspection.profile.span),
      scale == 1 ? "" : fmt::format(", and then scaled by {}", scale));
  if (inspection.fit->metastore_latency) {
    about += " The metastore's latency is the one that the log shows.";
  }
  for (const std::string& warning : fit_warnings(*inspection.fit)) {
    about += " " + warning;
  }
  std::string rest;
  for (const std::string& line : wrapped(about, kTerminalWidth - 2)) {
    rest += "# " + line + "\n";
  }
  rest += fitted_yaml(inspection.fit->scenario);
  return fit_stamp(rest) + rest;
}

bool is_untouched_fit(std::string_view text) {
  return text.starts_with(fit_stamp(text.substr(text.find('\n') + 1)));
}

}  // namespace lakesim
