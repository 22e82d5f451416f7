#include "workloads/key_traces/key_trace.h"

#include <fmt/format.h>

#include <array>
#include <map>

#include "tests/support/testing.h"
#include "workloads/key_traces/key_ids.h"
#include "workloads/key_traces/recorded_keys.h"
#include "workloads/open_log.h"

namespace lakesim {
namespace {

using namespace std::string_literals;

KeyBatch all_requests_of(KeyTrace& trace) {
  KeyBatch batch;
  while (trace.read_into(batch)) {
  }
  batch.keys.resize(batch.count);
  batch.times.resize(batch.count);
  batch.sizes.resize(batch.count);
  return batch;
}

// The requests as "id", "id@ms" or "id@ms:size", with "+" before a set, "-" before a delete and
// "/seconds" after one that has a TTL; or "log" if the file is not a key trace.
std::string read_keys(std::string_view name, std::string_view content, LogFile settings = {},
                      KeyTraceNeeds needs = {}) {
  const Scratch scratch;
  settings.file = scratch.write(name, content);
  OpenLog log(settings);
  if (!is_key_trace(log)) {
    return "log";
  }
  const auto trace = open_key_trace(log, needs);
  const KeyBatch batch = all_requests_of(*trace);
  std::string text;
  for (std::size_t i = 0; i < batch.count; ++i) {
    const auto operation = batch.operations.empty() ? KeyOperation::get : batch.operations[i];
    text += fmt::format("{}{}{}", i > 0 ? " " : "",
                        std::array{"", "+", "-"}[static_cast<int>(operation)], batch.keys[i]);
    text += trace->facts().has_times ? fmt::format("@{}", batch.times[i].count() / 1'000'000) : "";
    text += trace->facts().has_sizes ? fmt::format(":{}", batch.sizes[i].count) : "";
    if (!batch.ttls.empty() && batch.ttls[i] != kNever) {
      text += fmt::format("/{}", to_seconds(batch.ttls[i]));
    }
  }
  return text;
}

std::string oracle_record(std::uint32_t second, std::uint64_t id, std::uint32_t size) {
  std::string record;
  for (const auto& [value, bytes] :
       {std::pair<std::uint64_t, int>{second, 4}, {id, 8}, {size, 4}, {-1, 8}}) {
    for (int byte = 0; byte < bytes; ++byte) {
      record += static_cast<char>(value >> (8 * byte));
    }
  }
  return record;
}

TEST_CASE("a list of keys reads the same however it was saved") {
  const std::string content =
      GENERATE(as<std::string>(), "a\nb\na\n", "a\nb\na", "a\r\nb\r\na\r\n", "a\rb\ra",
               "\xef\xbb\xbf"
               "a\n\n b\na \n\n",
               "key\na\nb\na\n", "ID\r\n\"a\"\r\nb\r\na",
               "\xff\xfe"
               "a\0\n\0b\0\n\0a\0"s);
  CAPTURE(content);
  CHECK(read_keys("trace.txt", content) == "0 1 0");
  CHECK(read_keys("trace", content) == "0 1 0");
  CHECK(read_keys("trace.csv", content) == "0 1 0");
}

TEST_CASE("keys are text, so numbers that are spelt differently differ") {
  CHECK(read_keys("t.txt", "7\n007\n7.0\n+7\n0\n00\n7\n") == "0 1 2 3 4 5 0");
  CHECK(read_keys("t.txt", "a\n18446744069414584320\n18446744073709551616\n0\na\n") == "0 1 2 3 0");
  CHECK(read_keys("t.txt", "GET /a,b\nid\nGET /a,b\n") == "0 1 0");
  CHECK(read_keys("t.txt", "user|id|1\nuser|id|2\nuser|id|1\n") == "0 1 0");
}

TEST_CASE("a CSV trace may have times and sizes, in any order and spelling") {
  const std::string expected = "0@0:10 1@1500:2000 0@2000:10";
  CHECK(read_keys("t.csv", "time,key,size\n5,a,10\n6.5,b,2000\n7,a,10\n") == expected);
  CHECK(read_keys("t.csv", "Size;ID;Time\r\n10;a;5\r\n2 kB;b;6,5\r\n10;\"a\";7") == expected);
  CHECK(read_keys("t.tsv",
                  "id\tkey\ttimestamp\tsize\n1\ta\t2024-03-01 00:00:00\t10\n"
                  "2\tb\t2024-03-01 00:00:01.5\t2000\n3\ta\t2024-03-01 00:00:02\t10\n") ==
        expected);
  CHECK(read_keys("t.csv", "t,op,lbn\n1,r,9\n2,r,9\n",
                  {.columns = LogColumns{.time = "t", .key = "lbn"}}) == "0@0 0@1000");
}

TEST_CASE("a bad row is an error with its line, or is skipped on request") {
  const auto error = [](std::string_view content) {
    return error_of([&] { read_keys("t.csv", content, {}, {.times = true, .sizes = true}); });
  };
  CHECK_THAT(error("time,key\n2,a\n1,b\n"), has("t.csv:3") && has("sort the trace"));
  CHECK_THAT(error("time,key\n2,a\n3,\n"), has("t.csv:3") && has("key is missing"));
  CHECK_THAT(error("key,size\na,-1\n"), has("t.csv:2") && has("negative"));
  CHECK_THAT(error("time,key\n45376.5,a\n45377,a\n"), has("t.csv: ") && has("day numbers"));
  CHECK_THAT(error("time,key\n"), has("has no requests"));
  CHECK_THAT(error(oracle_record(1, 2, 3)), has("oracle_general"));
  CHECK(read_keys("t.csv", "key,size\na,x\nb,1,2\nc,1\n", {.skip_malformed = true},
                  {.sizes = true}) == "0:1");
}

TEST_CASE("event logs and tables without a column of keys are no key traces") {
  CHECK(read_keys("t.txt", "time,op,table,id\n1,read,a,1\n") == "log");
  CHECK(read_keys("t.txt", "time,op,tabel\n1,read,a\n") == "log");
  CHECK(read_keys("t.csv", "time,table,id\n1,a,1\n") == "log");
  CHECK(read_keys("t.csv", "when,what\n1,a\n2,a\n") == "log");
  CHECK(read_keys("t", "{\"time\": 1, \"id\": 2}\n") == "log");
  CHECK(read_keys("t.log", "2024-03-01 INFO started\n") == "log");
  CHECK(read_keys("t.txt", "a\n", {.format = Reference{"events"}}) == "log");
  CHECK(read_keys("t.csv", "1,a\n1,a\n", {.format = Reference{"keys"}}) == "0 0");
}

TEST_CASE("published layouts are recognised and read") {
  CHECK(read_keys("cluster1", "7,a,2,9,1,get,0\n8,x,\"y,4,5,1,add,60\n9,a,2,0,3,delete,0\n") ==
        "0@0:11 +1@1000:9/60 -0@2000:0");
  CHECK(read_keys("kv.csv", "key,op,size,op_count,key_size\n1,SET,80,1,4\n1,GET,80,2,4\n") ==
        "+0:84 0:84 0:84");
  CHECK(read_keys("kv.csv",
                  "op_time,key,key_size,op,op_count,size,cache_hits,ttl\n"
                  "604038471,ab,4,GET_LEASE,1,6,1,0\n604038473,ab,4,SET,1,7,0,90\n") ==
        "0@0:10 +0@2000:11/90");
  CHECK(read_keys("cdn.csv",
                  "timestamp,cacheKey,OpType,objectSize,responseSize,TTL\n"
                  "1678863509425,a,1,-1,30,60\n1678863509430,b,1,50,20,0\n") == "0@0:30/60 1@5:50");
  CHECK(read_keys("cache-u-00",
                  "relative_unix\thashed_path_query\timage_type\tresponse_size\ttime_firstbyte\n"
                  "0\t-5\tpng\t70\t0.1\n1\t-5\tpng\t70\t0.2\n") == "0@0:70 0@1000:70");
  CHECK(read_keys("wiki",
                  "1 1190146243.3 http://w/a,b -\n2 1190146243.5 http://w/c save\n"
                  "3 1190146244.3 http://w/d -\n") == "0@0 1@200 2@1000");
  CHECK(read_keys("hm_0.csv",
                  "128166372000000000,hm,0,Write,512,4096,1\n128166372000010000,hm,1,Read,512,8,1\n"
                  "128166372000020000,hm,0,Read,512,8,1\n") == "+0@0:4096 1@1:8 0@2:8");
  CHECK(read_keys("Trace001Part0",
                  "10 REST.PUT.OBJECT a 7\n12 REST.GET.OBJECT a 7 0 6\n"
                  "15 REST.DELETE.OBJECT a\n") == "+0@0:7 0@2:7 -0@5:0");
  CHECK(read_keys("t.csv", R"("7","a","2","9","1","get","0")") == "0@0:11");
  CHECK(read_keys("t.txt", "#1,a\n#2,a\n3,b\n", {.columns = LogColumns{.key = "2"}}) == "0 0 1");
  CHECK(read_keys("P1.lis", "5 2 0 0\r\n6 2 0 1\r\n") == "0 1 1 2");
  CHECK(read_keys("wiki2018.tr", "1 7 100 3\n2 7 100 3\n") == "0@0:100 0@1000:100");
  CHECK(read_keys("cs.trc", "1\n2\n*\n1\n") == "0 1 0");
  CHECK(read_keys("t.txt", "a\n*\n*\n") == "0 1 1");
}

TEST_CASE("rows of several fields are never one key, and an uncertain layout is never guessed") {
  const std::string content =
      GENERATE(as<std::string>(), "1 7 100\n2 7 100\n", "1,a,9\n2,a,9\n", "get a\nget b\n",
               "1\ta\n2\ta\n", "1|a\n2|a\n", "# made today\n1 2 0 0\n1 2 0 1\n");
  const std::string name = GENERATE("t", "t.txt", "t.trace");
  CAPTURE(content, name);
  CHECK_THAT(error_of([&] { read_keys(name, content); }), has("--columns time=1,key=2"));
}

TEST_CASE("a layout can be named") {
  CHECK_THAT(error_of([] { read_keys("t", "5 2 0 0\n"); }), has("--log-format arc or webcachesim"));
  CHECK(read_keys("t", "5 2 0 0\n", {.format = Reference{"arc"}}) == "0 1");
  CHECK(read_keys("t", "5 2 0 0\n", {.format = Reference{"webcachesim"}}) == "0@0:0");
  const std::string packed = "\0\0\0\r\0\0\0\n\0\0\0\r\0\0\0\n"s;
  CHECK_THAT(error_of([&] { read_keys("t.trace", packed); }), has("keys_int32"));
  CHECK(read_keys("t", packed, {.format = Reference{"keys_int32"}}) == "0 1 0 1");
  CHECK(read_keys("t", packed, {.format = Reference{"keys_int64"}}) == "0 0");
}

TEST_CASE("columns may be given by position, with or without a header") {
  const LogFile positions{.columns = LogColumns{.time = "1", .size = "3", .key = "2"}};
  const std::string content =
      GENERATE(as<std::string>(), "1,a,5\n2,a,6\n", "t,k,s\n1,a,5\n2,a,6\n", "1 a 5\n\n 2\ta  6",
               "# t, k [x, y], s\n1,a,5\n2,a,6\n", "1;\"a\";5\r\n2;a;6\r\n",
               "t\tk\ts\n1\ta\t5\n2\ta\t6\n", "t,k,s\n1,a,5\nt,k,s\n2,a,6\n");
  CAPTURE(content);
  CHECK(read_keys("t.txt", content, positions) == "0@0:5 0@1000:6");
  CHECK_THAT(error_of([&] { read_keys("t.txt", content, {.columns = LogColumns{.key = "9"}}); }),
             has("has no column 9"));
}

TEST_CASE("a header's names are found beside positions, and between spaces") {
  CHECK(read_keys("t", "op,k\nset,1\nget,1\n", {.columns = LogColumns{.key = "2"}}) == "+0 0");
  CHECK(read_keys("t", "time id size\n1 a 5\n2 a 5\n") == "0@0:5 0@1000:5");
}

TEST_CASE("times take their unit from the column's name or from time_format") {
  CHECK(read_keys("t.csv", "Time (us),key\n0,a\n7000,a\n") == "0@0 0@7");
  CHECK(read_keys("t.csv", "at_ms,key\n0,a\n7,a\n", {.columns = LogColumns{.time = "at_ms"}}) ==
        "0@0 0@7");
  CHECK(read_keys("t.csv", "time,key\n0,a\n7000000,a\n", {.time_format = "ns"}) == "0@0 0@7");
}

TEST_CASE("a column that no setting needs cannot fail a run") {
  CHECK(read_keys("t.csv", "time,key\nsoon,a\nlater,a\n") == "0 0");
  CHECK(read_keys("t.csv", "time,key\n1,a\n3,a\n?,a\n2,a\n") == "0@0 0@2000 0@2000 0@2000");
  CHECK(read_keys("t.csv", "key,size\na,1\nb,\n") == "0 1");
  CHECK(read_keys("t.csv", "key,op\na,2a\na,28\n") == "0 0");
  CHECK(read_keys("t.csv", "key,ttl\na,5\n") == "0");
}

TEST_CASE("an operation or TTL that cannot be followed is an error") {
  const auto error = [](std::string_view content) {
    return error_of([&] { read_keys("t.csv", content); });
  };
  CHECK_THAT(error("key,op\na,get\na,flush\n"), has("t.csv:3") && has("op=none"));
  CHECK_THAT(error("key,op\na,flush\na,get\n"), has("t.csv:3") && has("op=none"));
  CHECK_THAT(error("time,key,ttl\nsoon,a,0\nlater,a,5\n"), has("t.csv:2") && has("TTLs need"));
  CHECK_THAT(error("key,op_count\na,99999999999\n"), has("above the limit"));
  CHECK(read_keys("t.csv", "key,op\na,set\na,flush\n", {.columns = LogColumns{.op = "none"}}) ==
        "0 0");
}

TEST_CASE("oracleGeneral is read as bytes, even if it starts like UTF-16") {
  const std::string trace = oracle_record(0xfeff, ~0ULL, 5) + oracle_record(0xff01, 0, 0xffffffff) +
                            oracle_record(0xff00, ~0ULL, 5);
  const std::string expected = "0@0:5 1@2000:4294967295 0@2000:5";
  CHECK(read_keys("t.oracleGeneral.bin", trace) == expected);
  CHECK(read_keys("t", trace, {.format = Reference{"oracle_general"}}) == expected);
  CHECK_THAT(error_of([&] { read_keys("t.oracleGeneral", trace + "x"); }), has("cut short"));
}

TEST_CASE("a long oracleGeneral file is read whole, across its windows") {
  std::string content;
  for (std::uint32_t i = 0; i < 200'000; ++i) {
    content += oracle_record(0, i % 1000, i);
  }
  const Scratch scratch;
  OpenLog log({.file = scratch.write("t.oracleGeneral", content)});
  const KeyBatch batch = all_requests_of(*open_key_trace(log));
  REQUIRE(batch.count == 200'000);
  std::int64_t expected = 0;
  CHECK(std::ranges::all_of(batch.sizes, [&](Bytes size) { return size.count == expected++; }));
  CHECK(log.input.progress() == 1);
}

TEST_CASE("ids follow first use, across growth of the table") {
  Random random({1});
  KeyIds ids;
  std::map<std::uint64_t, KeyId> expected;
  std::vector<std::uint64_t> codes(1000);
  std::vector<KeyId> given(codes.size());
  int wrong = 0;
  for (int batch = 0; batch < 150; ++batch) {
    std::ranges::generate(codes, [&] { return random.below(1 + random.below(200'000)) << 32; });
    ids.assign(codes, given);
    for (std::size_t i = 0; i < codes.size(); ++i) {
      wrong += given[i] != expected.try_emplace(codes[i], expected.size()).first->second ? 1 : 0;
    }
  }
  CHECK(wrong == 0);
  CHECK(ids.size() == expected.size());
}

TEST_CASE("a recorded trace gives the same requests, and knows each key's next use") {
  const bool timed = GENERATE(false, true);
  Random random({2});
  std::string content = timed ? "time,key,size,op,ttl\n" : "other,key,size,op,ttl\n";
  for (int i = 0; i < 10'000; ++i) {
    content += fmt::format("{},{},{},{},{}\n", i / 7, random.below(300), random.below(3),
                           std::array{"get", "set", "delete"}[random.below(3)], random.below(3));
  }
  const Scratch scratch;
  OpenLog plain_log({.file = scratch.write("t.csv", content)});
  OpenLog recorded_log(plain_log.settings);
  const KeyBatch plain = all_requests_of(*open_key_trace(plain_log));
  const auto trace = record_key_trace(*open_key_trace(recorded_log), true, {});
  CHECK(trace->facts().distinct_keys == 300);
  KeyBatch recorded = all_requests_of(*trace);
  CHECK(recorded.keys == plain.keys);
  trace->rewind();
  recorded = all_requests_of(*trace);
  CHECK(recorded.keys == plain.keys);
  CHECK((recorded.times == plain.times));
  CHECK((recorded.sizes == plain.sizes));
  CHECK(std::ranges::equal(recorded.requests().operations, plain.requests().operations));
  CHECK(std::ranges::equal(recorded.requests().ttls, plain.requests().ttls));

  std::vector<std::int64_t> coming(300, Requests::kNoNextUse);
  std::vector<std::int64_t> next_uses(plain.count);
  for (std::size_t i = plain.count; i-- > 0;) {
    const bool is_lookup = plain.operations[i] == KeyOperation::get;
    next_uses[i] = std::exchange(coming[plain.keys[i]], is_lookup ? i : Requests::kNoNextUse);
  }
  recorded.next_uses.resize(plain.count);
  CHECK(recorded.next_uses == next_uses);
}

}  // namespace
}  // namespace lakesim
