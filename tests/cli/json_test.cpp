// `--json`: one document on standard output, for every command.
#include <map>

#include "cli/program.h"
#include "io/json_output.h"
#include "tests/cli/launched.h"

namespace lakesim {
namespace {

// The policies' names look like a number and like a spreadsheet's formula.
constexpr std::string_view kJsonScenario = R"(duration: 1h
replications: 1
tables: {t: {count: 5, partitions: 2, format: csv, file_size: {uniform: [1MB, 2MB]}}}
queries: {q: {tables: t, arrival: {poisson: 5/m}}}
writes: {w: {tables: t, schedule: {poisson: 6/h}, action: overwrite_in_place}}
policies: {"15": {ttl: 15m}, "-1": {enabled: false}}
)";

// Runs lakesim with --json in a folder that has some inputs.
class JsonRunner {
 public:
  JsonRunner() {
    scratch_.write("s.yaml", kJsonScenario);
    scratch_.write("keys.txt", "a\nb\na\nc\n");
    scratch_.write("log.csv", "time,op,table\n0,read,7\n10,read,7\n20,read,8\n");
    scratch_.write("object.csv", "a\nb\n");
    scratch_.write("versions.json",
                   R"({"Versions": [
        {"Key": "object.csv", "VersionId": "2", "Size": 4, "LastModified": "2024-01-02T00:00:00Z"},
        {"Key": "object.csv", "VersionId": "1", "Size": 1, "LastModified": "2024-01-01T00:00:00Z"}]})");
  }

  Json operator()(const std::string& line, int status = 0) const {
    Launched shell({"bash", "-c", R"(cd "$1" && "$2" )" + line + " --json", "bash",
                    scratch_.path().string(), LAKESIM_PROGRAM});
    const int actual = shell.status();
    INFO(line << "\n" << shell.errors() << shell.output());
    REQUIRE(actual == status);
    REQUIRE(Json::accept(shell.output()));
    return Json::parse(shell.output());
  }

 private:
  Scratch scratch_;
};

}  // namespace

TEST_CASE("every command prints one JSON document and nothing else") {
  // For each command: its arguments, and a value that the document must have.
  const std::map<std::string, std::pair<std::string, std::string>> lines{
      {"run", {"s.yaml --no-plots -o run", "/tables/summary/0/hit_rate"}},
      {"replay", {"keys.txt --capacity 2 --no-plots", "/tables/tiers/0/hit_rate"}},
      {"init", {"", "/file"}},
      {"explain", {"s.yaml", "/incident/steps/0/at_s"}},
      {"inspect", {"log.csv --no-plots", "/tables/profile/0/queries"}},
      {"predict", {"s.yaml", "/tables/summary/1/list_calls_per_s"}},
      {"tune",
       {"s.yaml --policy 15 --only files.ttl --minimize list_calls_per_s --no-plots",
        "/tables/summary/1/list_calls_per_s"}},
      {"race", {"--file-format csv --listed 1000B --current 2000B", "/rows_lost"}},
      {"diagnose", {"versions.json --object object.csv --rows 1", "/verdict"}},
      {"diff", {"run run", "/values_compared"}},
      {"schema", {"", "/properties/policies"}}};
  const JsonRunner lakesim;
  for (const Command& command : all_commands()) {
    const auto& [arguments, pointer] = lines.at(command.name);
    INFO(command.name);
    CHECK_FALSE(lakesim(command.name + " " + arguments).at(Json::json_pointer(pointer)).is_null());
  }
}

TEST_CASE("JSON has numbers as numbers, names as text and unknown values as null") {
  const JsonRunner lakesim;
  const Json replayed =
      lakesim("replay keys.txt --capacity 1,2 --no-plots")["tables"]["summary"][1];
  CHECK(replayed.at("capacity").dump() == "2");
  CHECK(replayed.at("ttl").dump() == "\"never\"");
  CHECK(replayed.at("hit_rate").dump() == "0.25");
  CHECK(replayed.at("byte_hit_rate").is_null());

  const Json summary = lakesim("predict s.yaml")["tables"]["summary"];
  CHECK(summary[0].at("policy").dump() == "\"15\"");
  CHECK(summary[1].at("policy").dump() == "\"-1\"");

  CHECK(lakesim("inspect log.csv --no-plots")["tables"]["table_use"][0].dump() ==
        R"({"table":"7","reads":2,"partition_reads":null,"writes":null})");
  const Json keys = lakesim("inspect keys.txt --no-plots")["tables"]["profile"][0];
  CHECK(keys.at("one_hit_keys").dump() == "2");
  CHECK(keys.at("span_s").is_null());
}

TEST_CASE("JSON output keeps the exit status, and says what failed") {
  const JsonRunner lakesim;
  lakesim("run s.yaml --no-plots -o old");
  lakesim("run s.yaml --no-plots -o new --set policies.15.ttl=1s");
  const Json gate = lakesim("diff old new --metrics hit_rate", 1);
  CHECK(gate.at("passed").dump() == "false");
  CHECK(gate["changes"][0].at("new").is_number());

  const Json unmet =
      lakesim("run s.yaml --no-plots --set 'expect=[{policy: 15, metric: hit_rate, max: 0}]'", 1);
  CHECK(unmet.at("passed").dump() == "false");
  CHECK(unmet["expectations"][0].at("met").dump() == "false");

  CHECK_THAT(lakesim("run s.yaml --jbos 1", 2).at("error").get<std::string>(), has("'--jobs'"));
  CHECK_THAT(lakesim("diff old new --markdown -", 2).at("error").get<std::string>(), has("a file"));
}

}  // namespace lakesim
