// A program that adds to lakesim, through `Registries`.
#include "cli/program.h"
#include "io/json_output.h"
#include "policies/basic_cache.h"
#include "policies/eviction/fifo.h"
#include "tests/support/testing.h"

namespace lakesim {

TEST_CASE("a program's own eviction policy replaces the built-in one of the same name") {
  const Scratch scratch;
  const auto trace = scratch.write("keys.txt", "a\nb\na\nc\na\n");
  const auto hits_of_lru = [&](const Registries& registries) {
    const Json result =
        Json::parse(run_for_json({"replay", trace.string(), "--eviction", "lru", "--capacity", "2",
                                  "--no-plots", "--output", (scratch.path() / "out").string()},
                                 registries));
    return result.at("tables").at("summary").at(0).at("hits").get<double>();
  };
  Registries registries;
  CHECK(hits_of_lru(registries) == 2);
  registries.evictions.push_back(eviction_policy<Fifo>("lru", "FIFO under another name."));
  CHECK(hits_of_lru(registries) == 1);
}

TEST_CASE("a program's own log format replaces the built-in one of the same name") {
  const Scratch scratch;
  const auto log = scratch.write("log.csv", "time,op,table\n0,read,t\n");
  Registries registries;
  LogFormat own = event_log_format();
  own.read = [](OpenLog& /*log*/, LogSink& /*sink*/) { throw InputError("the own reader ran"); };
  registries.log_formats.push_back(own);
  CHECK_THAT(error_of([&] {
               run_for_json({"replay", log.string(), "--output", (scratch.path() / "out").string()},
                            registries);
             }),
             has("the own reader ran"));
}

}  // namespace lakesim
