#include "report/inspect/inspection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "io/timestamp.h"
#include "report/inspect/fit_report.h"
#include "report/inspect/inspection_page.h"
#include "report/run/result_tables.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

using Topic = std::pair<std::string, std::string>;  // A label and its sentence.

std::string share_of(double part, double whole) { return rounded(Share{part / whole}); }

std::string span_sentence(const Inspection& inspection) {
  const TraceFacts& facts = *inspection.facts;
  const TimeSpan span = facts.period.covered.value_or(facts.period.queries);
  return rounded(inspection.profile.span) + (facts.is_dated() ? ", " + facts.spell(span) : "") +
         (facts.period.covered ? ". " + facts.period.reason : "");
}

std::string rate_sentence(const LogProfile& profile) {
  std::string sentence = with_commas(profile.queries);
  if (profile.queries > 0 && profile.span >= profile.bin) {
    sentence +=
        fmt::format("; {}/s on average, and {}/s in the busiest {}",
                    rounded(static_cast<double>(profile.queries) / to_seconds(profile.span)),
                    rounded(static_cast<double>(std::ranges::max(profile.queries_by_bin)) /
                            to_seconds(profile.bin)),
                    rounded(profile.bin));
  }
  return sentence;
}

std::string writes_sentence(const LogProfile& profile) {
  const std::int64_t outside = std::accumulate(profile.writes_outside.begin(),
                                               profile.writes_outside.end(), std::int64_t{0});
  const std::int64_t writes = profile.all_writes() + outside;
  if (writes == 0) {
    return "none in the log, so staleness and wrong reads cannot be known from it alone";
  }
  std::vector<std::string> parts;
  for (const Action action : all_of<Action>()) {
    if (const std::int64_t count = profile.writes[action] + profile.writes_outside[action];
        count > 0) {
      parts.push_back(fmt::format("{} {}", with_commas(count), name_of(action)));
    }
  }
  return fmt::format(
      "{}, or {} of all events: {}{}", with_commas(writes),
      share_of(static_cast<double>(writes), static_cast<double>(writes + profile.queries)),
      fmt::join(parts, ", "),
      outside > 0 ? fmt::format("; {} outside the span", with_commas(outside)) : "");
}

std::vector<Topic> inspection_topics(const Inspection& inspection) {
  const LogProfile& profile = inspection.profile;
  std::vector<Topic> topics;
  for (const LogAccount& account : inspection.facts->accounts) {
    topics.emplace_back("Log", account_sentence(account));
  }
  topics.insert(topics.end(), {{"Span", span_sentence(inspection)},
                               {"Queries", rate_sentence(profile)},
                               {"Writes", writes_sentence(profile)}});
  for (const std::string& note : inspection.facts->notes) {
    topics.emplace_back("Note", note);
  }
  topics.insert(topics.end(), inspection.hazards.topics.begin(), inspection.hazards.topics.end());
  if (profile.queries == 0) {
    return topics;
  }
  const std::int64_t read = std::ssize(profile.by_reads);
  const auto once = std::ranges::count(profile.tables, 1, &TableUse::reads);
  topics.emplace_back(
      "Tables",
      fmt::format("{} read, {} of them only once; {} written", with_commas(read), with_commas(once),
                  with_commas(std::ranges::count_if(profile.tables, &TableUse::all_writes))));
  if (const Reuse& partitions = profile.reuse.partitions; partitions.lookups > 0) {
    topics.emplace_back(
        "Partitions",
        fmt::format("{} read; {} in each query on average",
                    with_commas(static_cast<std::int64_t>(partitions.working_set.back())),
                    rounded(partitions.lookups / static_cast<double>(profile.queries))));
  }
  const std::int64_t hottest = (read + 99) / 100;
  const auto zipf = profile.zipf_exponent();
  topics.emplace_back("Skew",
                      fmt::format("{} of reads go to the hottest {}{}",
                                  rounded(Share{profile.share_of_hottest(hottest)}),
                                  hottest == 1 ? "table" : counted(hottest, "table") + " (1%)",
                                  zipf ? fmt::format("; Zipf exponent {:.2f}", *zipf) : ""));
  return topics;
}

TextTable hottest_table(const Inspection& inspection, std::size_t most) {
  const LogProfile& profile = inspection.profile;
  const bool partitioned = profile.reuse.partitions.lookups > 0;
  TextTable table{.headings = {"Hottest tables", "Reads", "Share", "Writes"}};
  if (partitioned) {
    table.headings.emplace_back("Partitions per read");
  }
  for (const TableId id :
       std::span(profile.by_reads).first(std::min(most, profile.by_reads.size()))) {
    const TableUse& use = profile.tables[id];
    const auto reads = static_cast<double>(use.reads);
    table.rows.push_back({inspection.catalog->table_name(id), with_commas(use.reads),
                          share_of(reads, profile.reuse.tables.lookups),
                          with_commas(use.all_writes())});
    if (partitioned) {
      table.rows.back().emplace_back(rounded(static_cast<double>(use.partition_reads) / reads));
    }
  }
  return table;
}

TextTable reuse_table(const LogProfile& profile) {
  TextTable table{.headings = {"Within"}};
  std::vector<std::size_t> probes{1};
  probes.insert(probes.end(), kShownProbes.begin(), kShownProbes.end());
  std::erase_if(probes, [&](std::size_t probe) { return kProbeTtls[probe] >= profile.span; });
  probes.push_back(kProbeTtls.size() - 1);
  for (const std::size_t probe : probes) {
    table.rows.push_back(
        {kProbeTtls[probe] == kNever ? "the whole log" : rounded(kProbeTtls[probe])});
  }
  for (const auto& [name, reuse] : {std::pair("Table", &profile.reuse.tables),
                                    std::pair("Partition", &profile.reuse.partitions)}) {
    if (reuse->lookups == 0) {
      continue;
    }
    table.headings.push_back(fmt::format("{} reads repeated", name));
    table.headings.push_back(fmt::format("{}s in working set", name));
    for (std::size_t row = 0; row < probes.size(); ++row) {
      const double keys = reuse->working_set[probes[row]];
      table.rows[row].emplace_back(share_of(reuse->reused[probes[row]], reuse->lookups));
      table.rows[row].emplace_back(keys < 100 ? rounded(keys) : with_commas(std::llround(keys)));
    }
  }
  return table;
}

std::vector<TextTable> inspection_tables(const Inspection& inspection, std::size_t hottest) {
  std::vector<TextTable> tables;
  if (inspection.profile.queries > 0) {
    tables = {hottest_table(inspection, hottest), reuse_table(inspection.profile)};
  }
  if (!inspection.hazards.worst.rows.empty()) {
    tables.insert(tables.begin(), inspection.hazards.worst);
  }
  if (inspection.fit) {
    tables.push_back(fit_table(*inspection.fit));
  }
  return tables;
}

}  // namespace

std::string inspection_text(const Inspection& inspection) {
  return InspectionPage{.topics = inspection_topics(inspection),
                        .tables = inspection_tables(inspection, 10)}
      .text();
}

std::vector<std::string> inspection_file_names() {
  return {"report.html", "profile.csv",    "table_use.csv",   "reuse.csv",
          "fit.csv",     "popularity.csv", "working_set.csv", std::string(kHazardsFile)};
}

void write_inspection(const Inspection& inspection, const std::filesystem::path& folder, bool plots,
                      std::vector<std::string>& warnings) {
  const InspectionPage page{.name = inspection.name,
                            .topics = inspection_topics(inspection),
                            .tables_heading = "Tables and reuse",
                            .tables = inspection_tables(inspection, 25),
                            .charts = plots ? inspection_charts(inspection) : std::vector<Chart>()};
  page.write(folder, plots, warnings);
}

}  // namespace lakesim
