// report.html of a tuning. Its first screen is for whoever decides, and the rest for whoever
// checks.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "experiment/engines/engine.h"
#include "report/html/html.h"
#include "report/html/page.h"
#include "report/run/result_tables.h"
#include "report/text/frequency.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"
#include "report/tune/tuning_report.h"
#include "report/tune/tuning_sentences.h"
#include "report/tune/tuning_tables.h"

namespace lakesim {
namespace {

// classes.csv has the rest.
constexpr std::size_t kMostTablesShown = 200;

std::vector<Tile> before_and_after(const Tuning& tuning) {
  const auto figure = [](const Cell& cell, std::string_view metric) {
    return cell.overloaded ? "overloaded"
                           : target_text({metric_index(metric)}, cell.summary[metric].value);
  };
  const auto tile_of = [&](const char* label, std::string_view metric) {
    return Tile{label, figure(tuning.winner_cell, metric),
                "today " + figure(tuning.start_cell, metric)};
  };
  const std::optional<double> requests = tuning.winner_cell.summary["requests_per_s"].value;
  const auto requests_of = [unit = RateUnit(requests.value_or(0))](const Cell& cell) {
    return cell.overloaded ? "overloaded" : unit.phrase(*cell.summary["requests_per_s"].value);
  };
  std::vector<Tile> tiles{
      {"Requests", requests_of(tuning.winner_cell), "today " + requests_of(tuning.start_cell)}};
  const std::optional<ExpectedOutcomes> before = expected_outcomes(tuning.start_cell);
  if (const std::optional<ExpectedOutcomes> after = expected_outcomes(tuning.winner_cell)) {
    const auto monthly = [&](double share) {
      return times_a_month(share * queries_per_second(tuning));
    };
    tiles.push_back({"Acceptable answers", acceptable_share(after->acceptable),
                     before ? "today " + acceptable_share(before->acceptable) : ""});
    tiles.push_back({"Failed queries", monthly(after->failed),
                     before ? "today " + monthly(before->failed) : ""});
    tiles.push_back({"Queries that lose rows", monthly(after->lost_rows),
                     before ? "today " + monthly(before->lost_rows) : ""});
  }
  tiles.push_back(tile_of("Mean planning time", "planning_mean_s"));
  return tiles;
}

// The tiles include what the background changes do, but for their lost rows, which are not bounded.
std::string unseen_harm_sentences(const Tuning& tuning) {
  const auto monthly = [&](std::string_view metric) {
    return background_share({metric_index(metric)}, tuning.winner_cell) *
           queries_per_second(tuning);
  };
  std::vector<std::string> sentences;
  if (const double failed = monthly("failed_rate"); failed > 0) {
    const double known =
        tuning.winner_cell.summary["failed_rate"].value.value_or(0) * queries_per_second(tuning);
    sentences.push_back(
        fmt::format("{} from changes that are assumed, and that the workload does not show.",
                    known > 0 ? fmt::format("Of the failures, {} would come", times_a_month(failed))
                              : "All of the failures would come"));
  }
  if (const double lost = monthly("short_read_rate"); lost > 0) {
    sentences.push_back(fmt::format("Assumed overwrites would also make queries lose rows: {}.",
                                    times_a_month(lost)));
  }
  return fmt::to_string(fmt::join(sentences, " "));
}

std::vector<ReportFinding> tuning_findings(const Tuning& tuning, std::size_t warnings) {
  const bool is_wrong_today = !std::ranges::all_of(tuning.start_verdicts, &BoundVerdict::holds);
  std::string today = today_sentence(tuning);
  if (const auto worst = worst_served(tuning, tuning.start_cell);
      worst && worst->acceptable < kLeastAcceptable &&
      today.find(worst->name) == std::string::npos) {
    today += fmt::format(" In the {}, {} of answers are acceptable.", worst->name,
                         acceptable_share(worst->acceptable));
  }
  std::vector<ReportFinding> findings{{"Today", today, is_wrong_today}};
  for (const std::string& sentence : tuning.advice) {
    findings.push_back({"Advice", sentence, true});
  }
  if (tuning.succeeded) {
    findings.push_back({"Change", change_sentence(tuning)});
    findings.push_back({"Requests", requests_sentence(tuning)});
    if (const std::optional<WorstServed> worst = worst_served(tuning, tuning.winner_cell)) {
      findings.push_back(
          {"Worst", fmt::format("In the {}, {}.", worst->name,
                                how_often(1 - worst->acceptable, std::nullopt,
                                          {"is not acceptable", "are not acceptable"}))});
    }
    if (const std::string unseen = unseen_harm_sentences(tuning); !unseen.empty()) {
      findings.push_back({"Assumed", unseen});
    }
    findings.push_back({"Memory", memory_sentence(tuning)});
  }
  if (warnings > 0) {
    findings.push_back(
        {"Warnings",
         fmt::format("Read the {} below before you act on this.",
                     warnings == 1 ? "warning" : fmt::format("{} warnings", warnings)),
         true});
  }
  return findings;
}

std::string first_screen_html(const Tuning& tuning, std::size_t warnings) {
  const std::string tiles =
      html_tiles(tuning.succeeded ? "With these settings" : "With the closest settings",
                 before_and_after(tuning));
  const std::string findings = html_findings(tuning_findings(tuning, warnings));
  if (!tuning.succeeded) {
    return tiles + findings;
  }
  const std::string caption =
      tuning.engine.empty()
          ? "The settings. Name an engine with --engine to get them in its syntax."
          : "Paste into " + engine_named(tuning.engine).title;
  return fmt::format(
      R"({}<div class="beside">{}<div class="paste"><p class="whose">{}</p>{}</div></div>)", tiles,
      findings, html_text(caption), html_preformatted(settings_text(tuning)));
}

std::string workload_html(const Tuning& tuning) {
  std::string text = fmt::format("The workload has {}, or {} a second.", extent_clause(tuning),
                                 rounded(queries_per_second(tuning)));
  if (tuning.is_replay) {
    text +=
        fmt::format(" The logs have {} to those tables.", counted(tuning.extent.writes, "write"));
  }
  std::int64_t overwritten = 0;
  for (const GroupSettings& group : tuning.groups) {
    overwritten += group.overwritten_tables;
  }
  if (overwritten > 0) {
    text += fmt::format(
        " Files are overwritten in place on {}. A cached listing of those can make a query fail, "
        "or lose rows with no error.",
        counted(overwritten, "table"));
  }
  return html_prose(text +
                    fmt::format(" An answer is acceptable if it is whole and fresh enough: {}.",
                                freshness_clause(tuning)));
}

std::string groups_html(const Tuning& tuning) {
  std::string html = html_introduced("",
                                     "Each tier's TTL, and what the logged writes do under it. A "
                                     "join counts for each class or group that it reads.",
                                     html_table(tuned_groups_table(tuning)));
  for (const GroupSettings& group : tuning.groups) {
    if (!group.tables.empty()) {
      html += html_folded(fmt::format("{}: tables that {}", group.name, group.description),
                          html_prose(in_a_list(group.tables, kMostTablesShown)));
    }
  }
  return html;
}

std::string what_if_sentence(const WhatIf& what_if) {
  switch (what_if.kind) {
    case WhatIf::Kind::freshness:
      return "the settings that the same search finds if that is how old every table's answers may "
             "be. "
             "Run it with that --fresh-within to confirm and print them";
    case WhatIf::Kind::events:
      return fmt::format(
          "each node reads the metastore's events every {}, and keeps schemas and partitions for "
          "as "
          "long as is allowed. Listings keep their settings. Not every engine can do this",
          rounded(kWhatIfPolling));
    case WhatIf::Kind::refresh_ahead:
      return "an entry that is read in the last quarter of its TTL is reloaded in the background. "
             "That "
             "buys planning time, and not requests";
    case WhatIf::Kind::new_locations:
      return "the writers that overwrite files write each version to a new folder instead, and "
             "then set "
             "the location. No file changes under a reader, so no rows are lost and their listings "
             "can be cached. Their locations must be kept fresh";
    case WhatIf::Kind::perfect:
      break;
  }
  return "every write invalidates what it changes at once, and nothing expires. No engine "
         "reaches this bound. Flushing a table's entries after each load comes closest";
}

std::string what_ifs_html(const Tuning& tuning, const std::string& figure) {
  std::vector<std::string> sentences;
  for (const WhatIf& what_if : tuning.what_ifs) {
    const bool is_freshness = what_if.kind == WhatIf::Kind::freshness;
    const std::string sentence =
        fmt::format("{}: {}.", is_freshness ? "Another freshness" : what_if_name(what_if),
                    what_if_sentence(what_if));
    if (std::ranges::count(sentences, sentence) == 0) {
      sentences.push_back(sentence);
    }
  }
  return html_introduced("",
                         "Each row is simulated on the same queries and writes, without the "
                         "background changes.",
                         html_table(what_if_table(tuning))) +
         figure + html_list(sentences);
}

std::string tuning_assumptions_html(const Tuning& tuning) {
  std::vector<std::string> notes = assumption_sentences(tuning);
  if (tuning.goal.is_default) {
    notes.insert(notes.begin(), fmt::format("The goal is the fewest requests at which {} of "
                                            "answers are acceptable, overall and in each "
                                            "class, group and stream; at most {} fail; and rows "
                                            "are lost no more often than without a cache.",
                                            percent(kLeastAcceptable), percent(kMostFailed)));
  }
  notes.push_back(method_sentences(tuning));
  notes.insert(notes.end(), tuning.notes.begin(), tuning.notes.end());
  std::ranges::transform(tuning.accounts, std::back_inserter(notes), account_sentence);
  notes.insert(notes.end(), tuning.workload_notes.begin(), tuning.workload_notes.end());
  notes.emplace_back(
      "Memory is entries times assumed weights. Real weights vary 20-fold between engines, so go "
      "by the "
      "number of entries where you can.");
  return html_list(notes);
}

}  // namespace

std::string tuning_page(const Tuning& tuning, const TuningFigures& figures,
                        std::span<const std::string> warnings) {
  Page page;
  page.add_summary(first_screen_html(tuning, warnings.size()));
  page.add_section("Workload", workload_html(tuning));
  page.add_section(tuning.problem.classes.empty() ? "Groups" : "Classes", groups_html(tuning));
  page.add_section("What else would help",
                   tuning.what_ifs.empty() ? "" : what_ifs_html(tuning, figures.requests));
  page.add_section("Trade-off",
                   figures.frontier +
                       html_folded("Each bound, without the background changes",
                                   html_table(tuned_results_table(tuning))) +
                       html_folded("Each setting", html_table(tuned_settings_table(tuning))));
  page.add_section("Warnings", html_list(warnings));
  page.add_section("Assumptions", tuning_assumptions_html(tuning));
  const bool is_advice = tuning.goal.is_default && tuning.succeeded;
  return page.html({.command = "tune",
                    .name = tuning.name,
                    .extent = extent_clause(tuning) + "; " + freshness_clause(tuning),
                    .headline = is_advice ? advice_headline(tuning) : tuning_headline(tuning)});
}

}  // namespace lakesim
