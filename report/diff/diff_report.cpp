#include "report/diff/diff_report.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/diff/worsening.h"
#include "base/random.h"
#include "base/text.h"
#include "report/html/html.h"
#include "report/text/quantity.h"
#include "report/text/table.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

constexpr std::size_t kMostFailuresShown = 60;
constexpr std::size_t kMostImprovementsShown = 15;

constexpr std::string_view kCommentOpening = "### lakesim diff\n\n";
constexpr std::string_view kStampOpening = "\n<!-- lakesim diff ";
constexpr std::string_view kJunitOpening =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"lakesim diff\"";

// As in "+12%" or "40x". Empty if there was none before.
std::string relative_change(double before, double after) {
  if (before == 0) {
    return "";
  }
  const double ratio = after / before;
  return ratio >= 1.99 ? rounded(ratio) + "x"
                       : (ratio > 1 ? "+" : "-") + rounded(Share{std::abs(ratio - 1)});
}

// The metric, the old value, the new value and the change.
std::vector<std::string> words_for(const MetricChange& change) {
  switch (change.kind) {
    case MetricChange::Kind::missing:
      return {"all", "present", "missing", ""};
    case MetricChange::Kind::overloaded:
      return {"status", "ok", "overloaded", ""};
    case MetricChange::Kind::recovered:
      return {"status", "overloaded", "ok", ""};
    case MetricChange::Kind::empty:
      return {"all", "present", "empty", ""};
    default:
      break;
  }
  const auto shown = [&](const std::optional<double>& value) {
    return value ? quantity(*value, change.metric->unit) : "empty";
  };
  std::string relative;
  if (change.after && is_judged_by_complement(*change.metric, *change.before)) {
    relative = relative_change(1 - *change.before, 1 - *change.after);
    relative = relative.empty() ? "" : "the rest " + relative;
  } else if (change.after) {
    relative = relative_change(*change.before, *change.after);
  }
  return {std::string(change.metric->name), shown(change.before), shown(change.after), relative};
}

std::string_view change_name(MetricChange::Kind kind) {
  switch (kind) {
    case MetricChange::Kind::worse:
      return "worse";
    case MetricChange::Kind::emptied:
    case MetricChange::Kind::empty:
      return "empty";
    case MetricChange::Kind::missing:
      return "missing";
    case MetricChange::Kind::overloaded:
      return "overloaded";
    case MetricChange::Kind::recovered:
      return "recovered";
    case MetricChange::Kind::better:
      break;
  }
  return "better";
}

struct ChangeList {
  std::string heading;
  TextTable table{.headings = {"Row", "Metric", "Old", "New", "Change"}, .labels = 2};
  std::int64_t count = 0;

  std::string left_out() const {
    return fmt::format("And {} more.", with_commas(count - std::ssize(table.rows)));
  }
  bool is_cut() const { return count > std::ssize(table.rows); }
};

ChangeList list_changes(const Comparison& comparison, bool failures) {
  ChangeList list{.heading = failures ? "Regressions" : "Improvements"};
  for (const ComparedRow& row : comparison.rows) {
    for (const MetricChange& change : row.changes) {
      if (change.fails() != failures) {
        continue;
      }
      ++list.count;
      if (list.table.rows.size() < (failures ? kMostFailuresShown : kMostImprovementsShown)) {
        auto& fields = list.table.rows.emplace_back(1, row.title);
        std::ranges::move(words_for(change), std::back_inserter(fields));
      }
    }
  }
  return list;
}

std::string gate_verdict(const Comparison& comparison) {
  const std::int64_t failures = list_changes(comparison, true).count;
  const std::int64_t improvements = list_changes(comparison, false).count;
  return fmt::format("{}: {} and {}, in {} of {}.", failures > 0 ? "FAILED" : "Passed",
                     counted(failures, "regression"), counted(improvements, "improvement"),
                     counted(static_cast<std::int64_t>(comparison.values), "value"),
                     counted(std::ssize(comparison.rows), "row"));
}

// Ends a comment with a checksum of the rest, which shows whether anyone has edited it since.
std::string comment_stamp(std::string_view rest) {
  return fmt::format("{}{:08x} -->\n", kStampOpening, RandomKey{}.with(rest).bits >> 32);
}

// In a code span nothing is markup, a link or a mention.
std::string markdown_code(std::string_view text) {
  const std::string shown = absl::StrReplaceAll(shortened(text, 200), {{"|", "\\|"}});
  std::string fence = "`";
  while (shown.find(fence) != std::string::npos) {
    fence += '`';
  }
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", shown);
}

// XML forbids two characters that HTML allows.
std::string xml_text(std::string_view text) {
  return absl::StrReplaceAll(html_text(text), {{"\uFFFE", "\uFFFD"}, {"\uFFFF", "\uFFFD"}});
}

std::string junit_case(const ComparedRow& row) {
  std::vector<std::string> failures;
  for (const MetricChange& change : row.changes) {
    if (const std::vector<std::string> words = words_for(change); change.fails()) {
      failures.push_back(xml_text(fmt::format("{}: {} to {}", words[0], words[1], words[2])));
    }
  }
  const std::string opening =
      fmt::format(R"(    <testcase classname="{}" name="{}")",
                  row.file.substr(0, row.file.find('.')), xml_text(row.title));
  return failures.empty()
             ? opening + "/>\n"
             : fmt::format("{}>\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n",
                           opening, in_a_list(failures), fmt::join(failures, "\n"));
}

}  // namespace

std::string diff_text(const Comparison& comparison) {
  std::string text;
  for (const bool failures : {true, false}) {
    if (const ChangeList list = list_changes(comparison, failures); list.count > 0) {
      text += fmt::format("{}\n{}{}\n", list.heading, plain_table(list.table),
                          list.is_cut() ? list.left_out() + "\n" : "");
    }
  }
  for (const std::string& note : comparison.notes) {
    text += paragraph(note);
  }
  return text + paragraph(gate_verdict(comparison));
}

std::string diff_markdown(const Comparison& comparison) {
  std::string text = fmt::format("{}**{}**\n", kCommentOpening, gate_verdict(comparison));
  for (const bool failures : {true, false}) {
    const ChangeList list = list_changes(comparison, failures);
    if (list.count == 0) {
      continue;
    }
    text += fmt::format("\n#### {}\n\n| {} |\n|---|---|--:|--:|--:|\n", list.heading,
                        fmt::join(list.table.headings, " | "));
    for (const std::vector<TextTable::Field>& row : list.table.rows) {
      text += fmt::format("| {} | {} | {} | {} | {} |\n", markdown_code(row[0].text),
                          markdown_code(row[1].text), row[2].text, row[3].text, row[4].text);
    }
    text += list.is_cut() ? "\n" + list.left_out() + "\n" : "";
  }
  for (const std::string& note : comparison.notes) {
    text += "\n" + note + "\n";
  }
  return text + comment_stamp(text);
}

std::string diff_junit(const Comparison& comparison) {
  std::string xml =
      fmt::format("{0} {1}>\n  <testsuite name=\"lakesim diff\" {1}>\n", kJunitOpening,
                  fmt::format(R"(tests="{}" failures="{}" errors="0")", comparison.rows.size(),
                              std::ranges::count_if(comparison.rows, &ComparedRow::fails)));
  for (const ComparedRow& row : comparison.rows) {
    xml += junit_case(row);
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

Json diff_json(const Comparison& comparison) {
  Json changes = Json::array();
  for (const ComparedRow& row : comparison.rows) {
    for (const MetricChange& change : row.changes) {
      changes.push_back({{"file", row.file},
                         {"row", row.title},
                         {"metric", change.metric != nullptr ? Json(change.metric->name) : Json()},
                         {"change", change_name(change.kind)},
                         {"old", change.before},
                         {"new", change.after},
                         {"fails", change.fails()}});
    }
  }
  return {{"passed", !comparison.fails()},
          {"rows_compared", comparison.rows.size()},
          {"values_compared", comparison.values},
          {"changes", changes},
          {"notes", comparison.notes}};
}

bool is_diff_markdown(std::string_view text) {
  const std::size_t stamp = text.find(kStampOpening);  // Version 0.1.0 wrote none.
  return text.starts_with(kCommentOpening) &&
         (stamp == std::string_view::npos ||
          text.substr(stamp) == comment_stamp(text.substr(0, stamp)));
}

bool is_diff_junit(std::string_view text) { return text.starts_with(kJunitOpening); }

}  // namespace lakesim
