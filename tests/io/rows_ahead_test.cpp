#include "io/rows_ahead.h"

#include <fmt/format.h>

#include "io/csv.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

const std::vector<WantedColumn> kAheadColumns{{{"a"}, true}, {{"b"}}, {{"late"}}};

// All that a reader can learn from the rows, a line for each row or error.
std::vector<std::string> account_of(Rows& rows) {
  const auto flags = [&] { return fmt::format("{} {} {}", rows.has(0), rows.has(1), rows.has(2)); };
  std::vector<std::string> lines{flags()};
  for (bool more = true; more;) {
    try {
      more = rows.next();
      lines.push_back(more ? fmt::format("{}:{} {}|{}|{} {}", rows.location().file,
                                         rows.location().line, rows[0], rows[1], rows[2], flags())
                           : fmt::format("{} headings {}", rows.headings(), flags()));
    } catch (const MalformedRecord& error) {
      lines.push_back(fmt::format("malformed: {}", error.what()));
    } catch (const InputError& error) {
      lines.push_back(fmt::format("fatal: {}", error.what()));
      more = false;
    }
  }
  return lines;
}

// Checks that the file reads alike on one thread and on two, and returns the account.
std::vector<std::string> account_on_both(const std::filesystem::path& file) {
  Input plain(file);
  const std::vector<std::string> expected = account_of(*open_rows(plain, kAheadColumns));
  Input ahead(file);
  CHECK((account_of(*parse_ahead(open_rows(ahead, kAheadColumns))) == expected));
  return expected;
}

std::string long_csv() {
  std::string text = "A title\na,b\n";
  for (int row = 1; row <= 10'000; ++row) {
    text += row % 2048 == 0  ? "\"bad\"quote,1\n"
            : row % 777 == 0 ? "a,b\n"
            : row == 5000    ? std::string(300'000, 'x') + ",\n"
                             : fmt::format("{},\"two\nlines \"\"{}\"\"\"\n", row, row * row);
  }
  return text + "a,b\n";
}

}  // namespace

TEST_CASE("CSV rows that are parsed ahead keep their cells, lines, errors and headings") {
  const Scratch scratch;
  const auto account = account_on_both(scratch.write("rows.csv", long_csv()));
  CHECK(std::ranges::count_if(account, [](auto& line) { return line.starts_with("malformed"); }) ==
        4);
  CHECK(account.back() == "14 headings true true false");
}

TEST_CASE("a JSON column that is parsed ahead is present only from its first row on") {
  std::string text;
  for (int row = 1; row <= 5000; ++row) {
    text += fmt::format("{{\"a\": {}{}}}\n", row, row == 3000 ? ", \"late\": null" : "");
  }
  const Scratch scratch;
  const auto account = account_on_both(scratch.write("rows.jsonl", text));
  CHECK(account[2999].ends_with("true false false"));
  CHECK(account[3000].ends_with("true false true"));
}

TEST_CASE("damage to a file that is parsed ahead is reported after the rows before it") {
  const Scratch scratch;
  const std::string file = scratch.write("rows.csv", long_csv()).string();
  REQUIRE(std::system(fmt::format("gzip '{0}' && truncate -s -99 '{0}.gz'", file).c_str()) == 0);
  const auto account = account_on_both(file + ".gz");
  CHECK(account.size() > 4096);  // Whole batches of rows came first.
  CHECK_THAT(account.back(), has("cut short"));
}

TEST_CASE("rows that are parsed ahead can be given up before their end") {
  std::string text = "a\n";
  for (int row = 0; row < 500'000; ++row) {
    text += "row\n";
  }
  const Scratch scratch;
  Input input(scratch.write("rows.csv", text));
  REQUIRE(parse_ahead(open_rows(input, kAheadColumns))->next());
  CHECK(input.progress() < 0.5);
}

}  // namespace lakesim
