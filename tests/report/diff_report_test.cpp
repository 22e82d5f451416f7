#include "report/diff/diff_report.h"

#include "tests/support/testing.h"

namespace lakesim {
namespace {

Comparison comparison_titled(const std::string& title) {
  const MetricChange change{MetricChange::Kind::worse, &metrics()[metric_index("hit_rate")], 0.8,
                            0.6};
  return {.rows = {{"summary.csv", title, {change}}, {"tiers.csv", "fine", {}}}, .values = 2};
}

TEST_CASE("a gate's report keeps users' names as text") {
  const Comparison comparison = comparison_titled("<b>&\"a|`b`\n@all\x1b\uFFFF");
  CHECK_THAT(diff_markdown(comparison), has("| `` <b>&\"a\\|`b`\\"));
  CHECK_THAT(diff_markdown(comparison), has(" `` | `hit_rate` | 80% | 60% | the rest 2x |\n"));
  CHECK_THAT(diff_junit(comparison), has("name=\"&lt;b&gt;&amp;&quot;a|`b`\\"));
  CHECK_THAT(diff_junit(comparison), !has("\uFFFF"));
  for (const auto render : {diff_text, diff_markdown, diff_junit}) {
    CHECK_THAT(render(comparison), !has("\x1b"));
    CHECK_THAT(render(comparison), !has("\n@all"));
  }
}

TEST_CASE("a gate's comment stays short, and its XML has every row") {
  Comparison comparison = comparison_titled("lru");
  comparison.rows.resize(1002, ComparedRow(comparison.rows.front()));
  CHECK_THAT(diff_markdown(comparison), has("FAILED: 1,001 regressions"));
  CHECK_THAT(diff_markdown(comparison), has("And 941 more."));
  CHECK_THAT(diff_junit(comparison), has(R"(tests="1002" failures="1001")"));
}

}  // namespace
}  // namespace lakesim
