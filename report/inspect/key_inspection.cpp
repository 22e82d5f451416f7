#include "report/inspect/key_inspection.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/inspect/zipf_fit.h"
#include "base/text.h"
#include "report/run/result_tables.h"

namespace lakesim {
namespace {

std::string part_of_lookups(std::int64_t count, const KeyProfile& profile) {
  return rounded(Share{static_cast<double>(count) / static_cast<double>(profile.lookups)});
}

std::string rounded_bytes(double bytes) {
  return rounded(Bytes{std::llround(std::min(bytes, 9e18))});
}

std::string key_requests_sentence(const KeyProfile& profile) {
  const KeyTraceFacts& facts = profile.facts;
  std::string sentence = with_commas(facts.requests);
  sentence += facts.has_times ? " over " + rounded(facts.last_request) : ", with no times";
  if (profile.lookups < facts.requests) {
    sentence += fmt::format(": {}, {} and {}. The figures below are of the look-ups alone",
                            counted(profile.lookups, "look-up"), counted(profile.sets, "set"),
                            counted(profile.deletes, "delete"));
  }
  return sentence + ".";
}

std::string key_popularity_sentence(const KeyProfile& profile) {
  std::string sentence = fmt::format("The most popular key gets {} of the look-ups",
                                     part_of_lookups(profile.lookups_of_top(1), profile));
  for (const std::size_t percent : {1, 10}) {
    if (const std::size_t keys = profile.lookups_by_rank.size() * percent / 100; keys > 1) {
      sentence += fmt::format("; the top {}% get {}", percent,
                              part_of_lookups(profile.lookups_of_top(keys), profile));
    }
  }
  const auto exponent = fit_zipf_exponent(profile.lookups_by_rank);
  return sentence +
         (exponent ? fmt::format(". The Zipf exponent is about {:.2f}.", *exponent) : ".");
}

void add_key_topics(InspectionPage& page, const KeyProfile& profile) {
  const std::int64_t keys = std::ssize(profile.lookups_by_rank);
  page.topics.emplace_back(
      "Keys", fmt::format("{} distinct. The first look-up of each makes {} of all look-ups.",
                          with_commas(keys), part_of_lookups(keys, profile)));
  const std::int64_t once = profile.one_hit_keys();
  page.topics.emplace_back(
      "One-hit", fmt::format("{} of the keys ({}) are looked up only once.",
                             rounded(Share{static_cast<double>(once) / static_cast<double>(keys)}),
                             with_commas(once)));
  page.topics.emplace_back("Popularity", key_popularity_sentence(profile));
  if (profile.facts.has_sizes) {
    page.topics.emplace_back(
        "Sizes",
        fmt::format("The distinct keys take {}. The look-ups ask for {}, or {} each.",
                    rounded_bytes(profile.distinct_bytes), rounded_bytes(profile.looked_up_bytes),
                    rounded_bytes(profile.looked_up_bytes / profile.lookups)));
  }
}

TextTable key_reuse_table(const KeyProfile& profile) {
  TextTable table{.headings = {"Reuse distance (keys)", "Look-ups"}};
  for (const auto& [distance, lookups] : profile.reuse) {
    table.rows.push_back({"below " + with_commas(distance), part_of_lookups(lookups, profile)});
  }
  return table;
}

TextTable working_set_table(const KeyProfile& profile) {
  TextTable table{.headings = {"Working set in", "Keys"}};
  const auto add = [&](const std::string& window, const KeyProfile::WorkingSet& set) {
    table.rows.push_back({window, rounded(set.keys)});
    if (profile.facts.has_sizes) {
      table.rows.back().emplace_back(rounded_bytes(set.bytes));
    }
  };
  if (profile.facts.has_sizes) {
    table.headings.emplace_back("Size");
  }
  for (const KeyProfile::WorkingSet& set : profile.by_lookups) {
    add(counted(set.window, "look-up"), set);
  }
  for (const KeyProfile::WorkingSet& set : profile.by_time) {
    add(rounded(Duration(set.window)), set);
  }
  return table;
}

std::vector<Chart> key_profile_charts(const KeyProfile& profile) {
  Chart::Series popularity;
  for (const std::size_t rank : profile.sampled_ranks()) {
    popularity.points.push_back(
        {static_cast<double>(rank), static_cast<double>(profile.lookups_by_rank[rank - 1])});
  }
  Chart::Series reuse;
  for (const auto& [distance, lookups] : profile.reuse) {
    reuse.points.push_back(
        {static_cast<double>(distance), static_cast<double>(lookups) / profile.lookups});
  }
  Chart::Series working_set;
  for (const KeyProfile::WorkingSet& set : profile.by_lookups) {
    working_set.points.push_back({static_cast<double>(set.window), set.keys});
  }
  return {{.kind = Chart::Kind::scatter,
           .name = "popularity",
           .title = "Look-ups of each key, by rank",
           .caption = "A Zipf distribution is a straight line here.",
           .x = {.label = "Rank", .log = true},
           .y = {.label = "Look-ups", .log = true},
           .series = {popularity}},
          {.name = "reuse",
           .title = "Look-ups with a shorter reuse distance",
           .caption = "The reuse distance counts the other keys since the last look-up of the same "
                      "key. This is also the hit rate of an LRU cache with that many entries.",
           .x = {.label = "Reuse distance (keys)", .log = true},
           .y = {.label = "Look-ups", .unit = Metric::Unit::fraction},
           .series = {reuse}},
          {.name = "working-set",
           .title = "Distinct keys in a window",
           .x = {.label = "Window (look-ups)", .log = true},
           .y = {.label = "Keys", .log = true},
           .series = {working_set}}};
}

}  // namespace

InspectionPage key_inspection_page(const std::string& name, const KeyProfile& profile) {
  InspectionPage page{.name = name,
                      .topics = {{"Trace", account_sentence(profile.facts.account)},
                                 {"Requests", key_requests_sentence(profile)}},
                      .tables_heading = "Reuse and working set"};
  if (profile.lookups > 0) {
    add_key_topics(page, profile);
    page.tables = {key_reuse_table(profile), working_set_table(profile)};
    std::erase_if(page.tables, [](const TextTable& table) { return table.rows.empty(); });
    page.charts = key_profile_charts(profile);
  }
  return page;
}

}  // namespace lakesim
