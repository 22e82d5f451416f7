// A folder or a glob of files as one log.
#include <sys/resource.h>

#include <cstdlib>
#include <filesystem>

#include "io/file_list.h"
#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

Lines names_listed(const Scratch& scratch, const std::string& glob) {
  Lines names = list_files(scratch.path() / glob);
  for (std::string& name : names) {
    name = std::filesystem::path(name).lexically_relative(scratch.path()).string();
  }
  return names;
}

std::string clickhouse_row(int second, std::string_view id, std::string_view sql) {
  return fmt::format("2024-03-01 00:00:{:02},{},{}\n", second, id, sql);
}

TEST_CASE("a folder or glob lists each of its files once, in natural order") {
  const Scratch scratch;
  for (const char* name : {"a[1]/log.10", "a[1]/log.9", "a[1]/deep/er/log.1", "a[1]/.log.9.crc",
                           "a[1]/_SUCCESS", "a[1]/out/.lakesim-files", "a[1]/out/summary.csv"}) {
    scratch.write(name, name);
  }
  std::filesystem::create_symlink("log.10", scratch.path() / "a[1]/newest");
  std::filesystem::create_directory_symlink(".", scratch.path() / "a[1]/loop");
  const std::string compress = fmt::format("gzip -k '{}/a[1]/log.9'", scratch.path().string());
  REQUIRE(std::system(compress.c_str()) == 0);

  const Lines all{"a[1]/deep/er/log.1", "a[1]/log.9", "a[1]/log.10"};
  CHECK(names_listed(scratch, "a[1]") == all);
  CHECK(names_listed(scratch, "a*/") == all);
  CHECK(names_listed(scratch, "a[1]/log.*") == Lines{"a[1]/log.9", "a[1]/log.10"});
  CHECK(names_listed(scratch, "**/log.1") == Lines{"a[1]/deep/er/log.1"});
  CHECK(names_listed(scratch, "a[1]/*.gz") == Lines{"a[1]/log.9.gz"});

  scratch.write("a[1]/log.9", "written again after the rotation");
  CHECK(names_listed(scratch, "a[1]/log.9*") == Lines{"a[1]/log.9", "a[1]/log.9.gz"});
}

TEST_CASE("the files of an event log give the events of the whole") {
  const Scratch scratch;
  scratch.write("0.csv", "");
  scratch.write("1.csv", "time,op,table,query_id\n0,read,a,q\n1,read,c,\n1,append_file,a,\n");
  scratch.write("2.csv", "table;op;time;query_id\nb;read;0,5;q\nc;read;1;\na;append_file;1;\n");
  CHECK(TestLogs().add_file(scratch.path()).events() ==
        Lines{"0 read a b", "1 append_file a", "1 append_file a", "1 read c", "1 read c"});
  const TraceFacts facts = TestLogs().add_file(scratch.path() / "*.csv").facts();
  REQUIRE(facts.accounts.size() == 1);
  CHECK(facts.accounts[0].rows_used == 6);
}

TEST_CASE("what overlapping exports both record counts once, but not the rows of one file") {
  const Scratch scratch;
  const std::string header = "query_start_time,query_id,query\n";
  const std::string shared = clickhouse_row(1, "b", "select * from dw.t") +
                             clickhouse_row(2, "c", "insert into dw.t values (1)");
  const std::string twice = clickhouse_row(3, "d", "select * from dw.u");
  scratch.write("monday", header + clickhouse_row(0, "a", "select * from dw.t") + shared);
  scratch.write("tuesday", header + shared + twice + twice);
  CHECK(TestLogs().add_file(scratch.path()).events() ==
        Lines{"0 read dw.t", "1 read dw.t", "2 append_file dw.t", "3 read dw.u", "3 read dw.u"});
}

TEST_CASE("an error in a folder names its file") {
  const Scratch scratch;
  const auto error = [&](const std::string& glob) {
    return TestLogs().add_file(scratch.path() / glob).error();
  };
  CHECK_THAT(error(""), has("is a folder with no log in it"));
  scratch.write("a.csv", "time,op,table\n0,read,a\n");
  scratch.write("b.csv", "time,op,table\n0,read,a\n1,raed,a\n");
  scratch.write("a.tsv", "query_start_time\tquery\n");
  scratch.write("1.keys", "1\n2\n");
  scratch.write("2.keys", "1\n2\n");
  CHECK_THAT(error("*.csv"), has("b.csv:3: unknown op"));
  CHECK_THAT(error("a.*"), has("a.tsv: has the format clickhouse, but other files"));
  CHECK_THAT(error("*.keys"), has("1.keys: is a key trace, which must be one file"));
  CHECK_THAT(error("*.json"), has("no file matches it"));
}

TEST_CASE("a log may have more files than can be open at once") {
  const Scratch scratch;
  constexpr int kFiles = 200;
  for (int file = 0; file < kFiles; ++file) {
    scratch.write(std::to_string(file), fmt::format("time,op,table\n{},read,a\n", file));
  }
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit low{kFiles / 2, usual.rlim_max};
  setrlimit(RLIMIT_NOFILE, &low);
  std::int64_t queries = 0;
  const std::string error =
      error_of([&] { queries = TestLogs().add_file(scratch.path()).facts().queries; });
  setrlimit(RLIMIT_NOFILE, &usual);
  CHECK(error == "no error");
  CHECK(queries == kFiles);
}

}  // namespace
}  // namespace lakesim
