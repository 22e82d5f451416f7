#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "report/schema/json_schema.h"
#include "report/schema/reference.h"

namespace lakesim {
namespace {

Status print_schema(const Arguments& arguments, const Registries& registries) {
  if (arguments.has("keys")) {
    fmt::print("{}", key_reference(registries));
  }
  if (arguments.has("metrics")) {
    fmt::print("{}", metric_reference());
  }
  if (!arguments.has("keys") && !arguments.has("metrics")) {
    fmt::print("{}", scenario_json_schema(registries));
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
