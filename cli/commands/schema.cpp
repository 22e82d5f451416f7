#include "cli/commands/commands.h"
#include "cli/console.h"
#include "report/schema/json_schema.h"
#include "report/schema/reference.h"

namespace lakesim {
namespace {

Status print_schema(const Arguments& arguments, const Registries& registries) {
  Console& console = *arguments.console;
  if (arguments.has("keys")) {
    const std::string keys = key_reference(registries);
    console.print("{}", keys);
    console.add({{"keys", keys}});
  }
  if (arguments.has("metrics")) {
    const std::string metrics = metric_reference();
    console.print("{}", metrics);
    console.add({{"metrics", metrics}});
  }
  if (!arguments.has("keys") && !arguments.has("metrics")) {
    const std::string schema = scenario_json_schema(registries);
    console.print("{}", schema);
    console.add(Json::parse(schema));
  }
  return Status::success;
}

}  // namespace

Command schema_command() {
  return {.name = "schema",
          .summary = "Print the JSON Schema of a scenario, or the reference of keys or metrics",
          .flags = {{"keys", "", "print every scenario key, as Markdown"},
                    {"metrics", "", "print every metric, as Markdown"}},
          .examples = {"lakesim schema > scenario.schema.json", "lakesim schema --keys",
                       "lakesim schema --metrics"},
          .run = print_schema};
}

}  // namespace lakesim
