#include <algorithm>
#include <map>

#include "analysis/hazards/bucket_audit.h"
#include "base/random.h"
#include "io/rows.h"
#include "tests/workloads/logs/access_log_testing.h"
#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

struct AuditedBucket {
  std::vector<std::string> keys;  // Worst first.
  std::map<std::string, Hazard> hazards;
  HazardTotals totals;
};

AuditedBucket audit_of(const TestLogs& logs) {
  AuditedBucket audit;
  audit.totals = audit_bucket(*logs.facts().objects, [&](const Hazard& each, std::string_view key) {
    audit.hazards[audit.keys.emplace_back(key)] = each;
  });
  return audit;
}

AuditedBucket audit_of(const std::vector<AccessRequest>& requests) {
  return audit_of(TestLogs().add(access_log(requests)));
}

// As "raced/unjudged", for `in/f`, which is put with 10 bytes at 0 s and with `size` at 100 s.
std::string races_around_overwrite(std::int64_t size, std::vector<AccessRequest> requests) {
  requests.push_back({0, "PUT.OBJECT", "in/f", 10});
  requests.push_back({100, "PUT.OBJECT", "in/f", size});
  const Hazard hazard = audit_of(requests).hazards.at("in/f");
  return fmt::format("{}/{}", hazard.raced_reads, hazard.unjudged_reads);
}

}  // namespace

TEST_CASE("a list of versions shows how often a key is overwritten, and how its size moves") {
  const AuditedBucket audit = audit_of(
      TestLogs().add_file(source_path("tests/data/s3/list_object_versions_cli2_plain.json")));
  REQUIRE(audit.keys == Lines{"in/filename.csv"});
  const Hazard& hazard = audit.hazards.at("in/filename.csv");
  CHECK(std::vector{hazard.overwrites, hazard.grew, hazard.shrank, hazard.same_size} ==
        std::vector<std::int64_t>{3, 1, 1, 1});
  CHECK(hazard.smallest == Bytes{4'100'000});
  CHECK(hazard.largest == Bytes{5'800'000});
  CHECK(hazard.largest_tail_share == Approx(1.7 / 5.8));
  CHECK(audit.totals.written_keys == 2);
  CHECK(audit.totals.unversioned_keys == 0);

  const auto unversioned = audit_of(TestLogs().add("in/f\t2024-03-01T00:00:00+00:00\t5\tnull\n"));
  CHECK(unversioned.totals.unversioned_keys == 1);
}

TEST_CASE("a read races if its own client listed a shorter file") {
  const auto list = [](int second, const char* prefix = "in/", const char* query = "",
                       const char* requester = "assumed-role/bi/driver") {
    return AccessRequest{second, "GET.BUCKET", prefix, -1, requester, query};
  };
  const auto get = [](int second, std::int64_t size) {
    return AccessRequest{second, "GET.OBJECT", "in/f", size, "assumed-role/bi/executor"};
  };
  CHECK(races_around_overwrite(20, {list(50), get(60, 10), get(150, 20), get(151, 20)}) == "2/0");
  CHECK(races_around_overwrite(5, {list(50), get(150, 5)}) == "0/0");
  CHECK(races_around_overwrite(20, {list(50), list(120), get(150, 20)}) == "0/0");
  CHECK(races_around_overwrite(20, {list(50), list(120, "in/", "", "user/x"), get(150, 20)}) ==
        "1/0");
  CHECK(races_around_overwrite(20, {list(50), list(120, "in/", "&max-keys=1"), get(150, 20)}) ==
        "1/0");
  CHECK(races_around_overwrite(20, {list(50), list(120, "", "&delimiter=%2F"), get(150, 20)}) ==
        "1/0");
  CHECK(races_around_overwrite(20, {list(50, ""), get(150, 20)}) == "1/0");
  CHECK(races_around_overwrite(20, {list(50, "in/f", "&delimiter=%2F"), get(150, 20)}) == "1/0");
  // The size that the read met says on which side of the put it fell.
  CHECK(races_around_overwrite(20, {list(50), get(100, 10), get(100, 20)}) == "1/0");
  CHECK(races_around_overwrite(-1, {list(50), get(150, 20)}) == "1/0");

  // No listing, a listing in the second of the put, and no size.
  CHECK(races_around_overwrite(20, {list(50, "out/"), get(150, 20)}) == "0/1");
  CHECK(races_around_overwrite(20, {list(100), get(150, 20)}) == "0/1");
  CHECK(races_around_overwrite(-1, {list(50), get(150, -1)}) == "0/1");
}

TEST_CASE("hazards come worst first, and a key that is deleted and put again is one") {
  const AuditedBucket audit = audit_of({{0, "PUT.OBJECT", "in/shrinks", 9},
                                        {10, "PUT.OBJECT", "in/shrinks", 8},
                                        {20, "PUT.OBJECT", "in/shrinks", 7},
                                        {0, "PUT.OBJECT", "in/again", 1},
                                        {9, "DELETE.OBJECT", "in/again"},
                                        {10, "PUT.OBJECT", "in/again", 2},
                                        {9, "DELETE.OBJECT", "in/new"},
                                        {10, "PUT.OBJECT", "in/new", 2},
                                        {0, "PUT.OBJECT", "in/_SUCCESS", 0},
                                        {9, "PUT.OBJECT", "in/_SUCCESS", 0},
                                        {1, "GET.BUCKET", "in/"},
                                        {2, "HEAD.OBJECT", "in/raced", 100},
                                        {10, "PUT.OBJECT", "in/raced", 101},
                                        {20, "GET.OBJECT", "in/raced", 101}});
  CHECK(audit.keys == Lines{"in/raced", "in/again", "in/shrinks"});
  CHECK(audit.hazards.at("in/again").after_delete == 1);
  CHECK(audit.totals.raced_reads == 1);
}

// The bucket is played forwards, with each client holding the sizes that its listings returned.
TEST_CASE("raced reads are those in which clients of a played bucket held too short a length") {
  Random random({GENERATE(1U, 2U, 3U)});
  const Lines keys{"d.db/t/p=1/a", "d.db/t/p=1/b", "d.db/t/p=10/a", "d.db/u/a"};
  const Lines prefixes{"d.db/", "d.db/t/", "d.db/t/p=1", "d.db/t/p=1/", "d.db/t/p=10/", "d.db/u/"};
  std::map<std::string, std::int64_t> sizes;
  std::map<std::pair<std::string, std::string>, std::int64_t> listed;  // By client and key.
  std::map<std::string, std::int64_t> raced;
  std::vector<AccessRequest> requests;
  for (int second = 0; second < 600; ++second) {
    const std::string& key = keys[second < 4 ? second : random.below(keys.size())];
    const std::string client = fmt::format("assumed-role/r{}", random.below(3));
    const std::string session = fmt::format("{}/s{}", client, random.below(9));
    if (second < 4 || random.chance(0.15)) {
      sizes[key] = static_cast<std::int64_t>(random.below(5));
      requests.push_back({second, "PUT.OBJECT", key, sizes[key]});
    } else if (random.chance(0.3)) {
      const std::string& prefix = prefixes[random.below(prefixes.size())];
      const bool is_flat = random.chance(0.5);
      requests.push_back(
          {second, "GET.BUCKET", prefix, -1, session, is_flat ? "&delimiter=/" : ""});
      for (const auto& [name, size] : sizes) {
        if (name.starts_with(prefix) &&
            (!is_flat || name.find('/', prefix.size()) == std::string::npos)) {
          listed[{client, name}] = size;
        }
      }
    } else {
      requests.push_back({second, "GET.OBJECT", key, sizes[key], session});
      const auto known = listed.find({client, key});
      raced[key] += known != listed.end() && known->second < sizes[key] ? 1 : 0;
    }
  }
  std::shuffle(requests.begin(), requests.end(), random);
  const AuditedBucket audit = audit_of(requests);
  for (const std::string& key : keys) {
    CHECK(audit.hazards.at(key).raced_reads == raced[key]);
  }
  CHECK(audit.totals.raced_reads > 30);
}

// The cases were recorded on local files, so each is written here as the requests that it would be.
TEST_CASE("every overwrite before an action that cost real Spark rows counts as a race") {
  Input input(source_path("tests/sim/reading/spark_race.csv"));
  const std::vector<WantedColumn> columns{{{"when"}, true},          {{"old_bytes"}, true},
                                          {{"new_bytes"}, true},     {{"new_rows"}, true},
                                          {{"rows_returned"}, true}, {{"rows_old"}, true},
                                          {{"error_cause"}, true}};
  std::vector<AccessRequest> requests{{10, "GET.BUCKET", "in/"}};
  Lines short_reads;
  for (const auto rows = open_rows(input, columns); rows->next();) {
    const Rows& row = *rows;
    if (row[0] != "before_action" || !row[6].empty() || row[5] != "0" ||
        count_in_cell(row[4]) >= count_in_cell(row[3])) {
      continue;
    }
    const std::string& key = short_reads.emplace_back(fmt::format("in/{}", rows->location().line));
    requests.push_back({0, "PUT.OBJECT", key, count_in_cell(row[1])});
    requests.push_back({20, "PUT.OBJECT", key, count_in_cell(row[2])});
    requests.push_back({30, "GET.OBJECT", key, count_in_cell(row[2])});
  }
  const AuditedBucket audit = audit_of(requests);
  REQUIRE(short_reads.size() == 141);
  for (const std::string& key : short_reads) {
    CAPTURE(key);
    CHECK(audit.hazards.at(key).raced_reads == 1);
  }
}

}  // namespace lakesim
