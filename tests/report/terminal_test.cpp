#include "report/run/terminal.h"

#include <rapidcheck.h>

#include <algorithm>
#include <sstream>

#include "report/explain/incident_story.h"
#include "report/text/progress_bar.h"
#include "report/text/table.h"
#include "report/text/text_layout.h"
#include "tests/report/made_results.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

bool fits_the_terminal(const std::string& text) {
  return text.find_first_of("\x1b\r\t") == std::string::npos &&
         std::ranges::all_of(lines_in(text),
                             [](const std::string& line) { return display_width(line) <= 100; });
}

std::string many_times(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) {
    all += text;
  }
  return all;
}

TEST_CASE("width counts wide characters twice and combining ones not at all") {
  CHECK(display_width("缓存") == 4);
  CHECK(display_width("e\u0301") == 1);
  CHECK(shortened("warehouse_orders_2024", 12) == "wareh.._2024");
  CHECK(wrapped("one two three", 7) == std::vector<std::string>{"one two", "three"});
  CHECK(wrapped("缓存缓存", 5) == std::vector<std::string>{"缓存", "缓存"});
}

TEST_CASE("labels go left, figures right, and a short row runs across") {
  CHECK(plain_table(
            {{"Policy", "Hit rate", "Calls"}, 1, {{"缓存", "9%", "100"}, {"b", "overloaded"}}}) ==
        "         Hit\n"
        "Policy  rate  Calls\n"
        "------  ----  -----\n"
        "缓存      9%    100\n"
        "b       overloaded\n");
}

TEST_CASE("columns that do not fit go on beneath, whole") {
  TextTable table{{"name"}, 1, {{"row"}}};
  for (int i = 0; i < 30; ++i) {
    table.headings.emplace_back("h");
    table.rows[0].emplace_back(std::to_string(1'000'000 + i));
  }
  const std::string text = plain_table(table);
  CHECK(fits_the_terminal(text));
  for (const TextTable::Field& field : table.rows[0]) {
    CHECK_THAT(text, has(field.text));
  }
}

TEST_CASE("any table of any bytes fits the terminal") {
  CHECK(rc::check([](const std::vector<std::string>& headings, const std::vector<std::string>& row,
                     std::uint8_t labels) {
    TextTable table{headings, labels % 4U, {{row.begin(), row.end()}}};
    RC_ASSERT(fits_the_terminal(plain_table(table)));
  }));
}

TEST_CASE("long names, many axes and overloaded rows fit the terminal") {
  const std::string name =
      GENERATE(many_times("缓存", 80), many_times("x", 300), many_times("\x1b[2J\n", 30));
  const std::size_t axes = GENERATE(0, 1, 9);
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < axes; ++i) {
    paths.push_back("queries." + name + std::to_string(i));
  }
  const std::vector<std::string> here(axes, name);
  const std::vector<std::string> there(axes, "2" + name);
  Results results = made_results(
      {made_cell(name, {.short_reads = 1e-7}, here), overloaded(made_cell("b", {}, here)),
       made_cell(name, {.stale = 0.5}, there), made_cell("b", {}, there)},
      paths);
  results.name = name;
  results.verdicts = {{false, name}};
  results.accounts = {{name, "native", 5, {{name, 2}}}};
  results.logged_lookups.emplace()[Tier::schema].hits = 1;
  const std::string text = terminal_report(results);
  CHECK(fits_the_terminal(text));
  CHECK_THAT(text, has("overloaded") && has("MISSED") && has("2 skipped") && has("(logged)"));
}

TEST_CASE("staleness that is unknown is never shown as zero") {
  const std::string text = terminal_report(
      made_results({knowing(made_cell("ttl", {.hit_rate = 0.75}), {.writes = false})}));
  CHECK_THAT(text, has("unknown  unknown") && !has("0%") && !has("Pick"));
}

TEST_CASE("a key trace shows no columns of the lake") {
  const std::string text = terminal_report(
      made_results({knowing(made_cell("lru", {}), {.lake = false, .sizes = false})}));
  CHECK_THAT(text, has("90%") && !has("calls/s") && !has("memory"));
}

TEST_CASE("a short read is told in time order, with the TTL that would have prevented it") {
  const IncidentStory story = incident_story(made_short_read(), {});
  std::string labels;
  for (const auto& step : story.steps) {
    labels += step.label + ";";
  }
  CHECK(labels == "Listed;Cached;Overwritten;Served;Read;Rows lost;");
  CHECK_THAT(plain_story(story), has("39,807 rows") && has("was 1 h old") && has("recheck_length"));
  CHECK(fits_the_terminal(plain_story(story)));
}

TEST_CASE("no TTL is offered against a write that came after planning") {
  Incident incident = made_short_read();
  incident.written_at = std::chrono::minutes(71);
  CHECK_THAT(plain_story(incident_story(incident, {})),
             has("no TTL would have helped") && !has("ttl:"));
}

TEST_CASE("the progress bar waits a second, tells the time left and clears itself") {
  using std::chrono::milliseconds;
  const ProgressBar::Clock::time_point start{};
  std::ostringstream out;
  {
    ProgressBar bar(&out, 80, start);
    bar.update("Simulating", 0, start);
    bar.update("Simulating", 0.1, start + milliseconds(900));
    CHECK(out.str().empty());
    bar.update("Simulating", 0.25, start + milliseconds(2000));
    CHECK_THAT(out.str(), has("25%, about 6 s left"));
  }
  CHECK(out.str().ends_with("\r\x1b[K"));
}

TEST_CASE("without a terminal, an hour of progress takes a few plain lines") {
  std::ostringstream out;
  {
    ProgressBar bar(&out, std::nullopt, {});
    for (int second = 0; second < 3600; ++second) {
      bar.update("Simulating", second / 3600.0,
                 ProgressBar::Clock::time_point(std::chrono::seconds(second)));
    }
  }
  CHECK(lines_in(out.str()).size() == 12);
  CHECK(fits_the_terminal(out.str()));
}

}  // namespace
}  // namespace lakesim
