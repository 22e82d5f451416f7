#include "report/inspect/inspection.h"

#include "tests/support/testing.h"

namespace lakesim {

TEST_CASE("an inspection shows a log's figures, and its names as text") {
  const Scratch scratch;
  Scenario scenario;
  scenario.replay = {{.file = scratch.write("log.csv",
                                            "time,op,table\n0,read,<b>\x1b\n30,read,<b>\x1b\n"
                                            "90,append_file,c\n120,read,c\n")}};
  const Registries registries;
  Inputs inputs(registries);
  const Trace& trace = *inputs.trace_of(scenario);
  const Workload workload(inputs.catalog_of(scenario), {}, {}, &trace, scenario.replay);
  const Inspection inspection{"log", &trace.facts(), &workload.catalog(),
                              profile_workload(workload, workload.log_span().length(), {})};

  const std::string text = inspection_text(inspection);
  CHECK_THAT(text, has("3; 0.025/s on average"));
  CHECK_THAT(text, has("1, or 25% of all events: 1 append_file"));
  CHECK_THAT(text, has("2 read, 1 of them only once; 1 written"));
  CHECK_THAT(text, has("<b>\\x1b"));

  std::vector<std::string> warnings;
  write_inspection(inspection, scratch.path(), false, warnings);
  CHECK_THAT(scratch.read("report.html"), has("&lt;b&gt;\\x1b"));
  for (const Chart& chart : inspection_charts(inspection)) {
    CHECK(chart.has_values());
  }
}

}  // namespace lakesim
