#include "io/csv.h"

#include <rapidcheck.h>

#include "tests/support/testing.h"

namespace lakesim {
namespace {

using Records = std::vector<std::vector<std::string>>;

Records records_of(Input input, char delimiter = ',', bool quoting = true) {
  Records records;
  for (CsvReader reader(input, delimiter, quoting); reader.next();) {
    records.emplace_back(reader.fields().begin(), reader.fields().end());
  }
  return records;
}

Records records_in(const std::string& text) { return records_of(Input::of_text(text, "f.csv")); }

}  // namespace

TEST_CASE("CSV line endings, blank lines and spacing make no difference") {
  const Records clean{{"a", "b"}, {"é", ""}};
  CHECK(records_in("a,b\né,\n") == clean);
  CHECK(records_in("\r\n a , \"b\" \r\n,\r\né,") == clean);
  CHECK(records_in("a,b\ré,\"\"\r") == clean);
}

TEST_CASE("a quoted field keeps its delimiters, quotes and line breaks") {
  CHECK(records_in("\"a,\"\"b\"\"\n\",5\" disk\n") == Records{{"a,\"b\"\n", "5\" disk"}});
  CHECK(records_of(Input::of_text("\"a\t\"b", "f"), '\t', false) == Records{{"\"a", "\"b"}});
}

TEST_CASE("a malformed CSV record is reported at its first line") {
  CHECK(error_of([] { records_in("\"a\nb\"\n\n\"c\"d\n"); }) ==
        "f.csv:4: text follows the closing double quote of a field");
  CHECK_THAT(error_of([] { records_in("a\n\"b\nc\n"); }), has("f.csv:2: a double quote is opened"));
}

TEST_CASE("CSV records are whole wherever the blocks of a file end") {
  const Scratch scratch;
  Records records;
  std::string text;
  for (int i = 0; i < 30000; ++i) {
    records.push_back({std::to_string(i), std::string(i % 7, '"') + "\r\n", "x"});
    text += csv_record(records.back());
  }
  CHECK(records_of(Input(scratch.write("long.csv", text))) == records);
}

TEST_CASE("any text survives being written as a spreadsheet cell and read back") {
  CHECK(rc::check([](const std::string& text) {
    const std::vector<std::string> fields{"x", spreadsheet_text(text)};
    RC_ASSERT(from_spreadsheet_text(records_in(csv_record(fields))[0][1]) == text);
  }));
  CHECK(spreadsheet_text("=1+1") == "'=1+1");
}

}  // namespace lakesim
