#include "analysis/diagnose/diagnose.h"

#include <rapidcheck.h>

#include "tests/support/testing.h"

namespace lakesim {
namespace {

// Rows begin at 5, 9, 16, 19, 28 and 33.
constexpr std::string_view kSixRows = "id,v\n1,a\n2,bbbb\n3,\n4,dddddd\n5,ee\n6,f\n";
constexpr std::int64_t kSixRowsSize = 37;

// Named v0, v1, ..., oldest first.
std::vector<ObjectVersion> versions_sized(const std::vector<std::int64_t>& sizes,
                                          const std::string& key = "in/a.csv") {
  std::vector<ObjectVersion> versions;
  versions.reserve(sizes.size());
  for (const std::int64_t size : sizes) {
    versions.push_back({key, "v" + std::to_string(versions.size()), {}, Bytes{size}});
  }
  return versions;
}

Diagnosis diagnosed(const std::vector<std::int64_t>& sizes, std::int64_t rows,
                    std::string_view text = kSixRows, bool has_header = true) {
  const Scratch scratch;
  return diagnose(versions_sized(sizes),
                  ObjectText(scratch.write("a.csv", text), has_header).survey(rows), {rows});
}

TEST_CASE("A size fits from the first byte of the last row to its last") {
  using enum DiagnosisVerdict;
  const auto [size, verdict] = GENERATE(table<std::int64_t, DiagnosisVerdict>({{8, ruled_out},
                                                                               {9, inconclusive},
                                                                               {15, inconclusive},
                                                                               {16, listed_length},
                                                                               {18, listed_length},
                                                                               {19, inconclusive},
                                                                               {27, inconclusive},
                                                                               {28, ruled_out}}));
  CHECK(diagnosed({size, kSixRowsSize}, 3).verdict == verdict);
}

TEST_CASE("The newest earlier version that fits is named, and never a later one") {
  CHECK(diagnosed({17, 17, 30, kSixRowsSize, 17}, 3).listed->version_id == "v1");
  CHECK(diagnosed({30, kSixRowsSize, 17}, 3).verdict == DiagnosisVerdict::ruled_out);
}

TEST_CASE("Nothing is ruled out without earlier versions or with the wrong object") {
  CHECK(diagnosed({}, 3).verdict == DiagnosisVerdict::inconclusive);
  CHECK(diagnosed({kSixRowsSize}, 3).verdict == DiagnosisVerdict::inconclusive);
  CHECK(diagnosed({30, 99}, 3).verdict == DiagnosisVerdict::inconclusive);
  CHECK(diagnosed({17, kSixRowsSize}, 7).verdict == DiagnosisVerdict::inconclusive);
  CHECK(diagnosed({35, kSixRowsSize}, 6).verdict == DiagnosisVerdict::ruled_out);
}

TEST_CASE("An empty version explains no rows, and a header alone explains one") {
  CHECK(diagnosed({0, kSixRowsSize}, 0).verdict == DiagnosisVerdict::listed_length);
  CHECK(diagnosed({0, kSixRowsSize}, 0, kSixRows, false).listed->version_id == "v0");
  CHECK_FALSE(diagnosed({0, kSixRowsSize}, 1, kSixRows, false).listed);
  CHECK(diagnosed({5, kSixRowsSize}, 1).verdict == DiagnosisVerdict::listed_length);
}

TEST_CASE("Any listed length is traced, whatever the line endings, blank lines and row widths") {
  CHECK(rc::check([] {
    const std::string ending = *rc::gen::element<std::string>("\n", "\r\n", "\r");
    std::string text = *rc::gen::element<std::string>("", "\xef\xbb\xbf") + "id" + ending;
    std::vector<std::int64_t> starts;
    for (int row = 0; row < 30; ++row) {
      text += *rc::gen::element<std::string>("", "", ending, " \t" + ending);
      starts.push_back(std::ssize(text));
      text += std::string(*rc::gen::inRange(1, 9000), 'x') + (row < 29 ? ending : "");
    }
    const std::int64_t listed = *rc::gen::inRange<std::int64_t>(1, starts.back());
    const auto rows = std::ranges::upper_bound(starts, listed) - starts.begin();
    const Diagnosis diagnosis = diagnosed({listed, std::ssize(text)}, rows, text);
    RC_ASSERT(diagnosis.verdict == DiagnosisVerdict::listed_length);
    RC_ASSERT(!diagnosed({listed, std::ssize(text)}, rows + 1, text).listed);
  }));
}

TEST_CASE("A job's output is counted across part files, with or without their headers") {
  const Scratch scratch;
  scratch.write("out/part-1.csv", "\"ID\",\"V\"\r\n3,\r\n");
  scratch.write("out/part-0.csv", "1,a\n2,bbbb");
  scratch.write("out/.part-0.csv.crc", "crc\n");
  scratch.write("out/_SUCCESS", "{}\n");
  ObjectText object(scratch.write("a.csv", kSixRows), true);
  const ReturnedRows returned = object.rows_in_output(scratch.path() / "out");
  const ReturnedRows others = object.rows_in_output(scratch.write("b.csv", "1,a\n3,\n5,ee\n"));
  const ObjectSurvey survey = object.survey(3);
  CHECK(returned.count == 3);
  CHECK(returned.fingerprint == survey.fingerprint);
  CHECK(others.fingerprint != survey.fingerprint);
}

TEST_CASE("Among several keys the object's is found by its size, then its name") {
  std::vector<ObjectVersion> listing = versions_sized({17, kSixRowsSize}, "in/a.csv");
  listing.push_back({"in/b.csv", "b", {}, Bytes{kSixRowsSize}});
  listing.push_back({"in/c.csv", "c", {}, Bytes{12}});
  const ObjectSurvey object{.size = {kSixRowsSize}};
  CHECK(versions_of_object(listing, {}, "a.csv", object).size() == 2);
  CHECK(versions_of_object(listing, {}, "x.csv", {.size = {12}}).front().version_id == "c");
  CHECK(versions_of_object(listing, "in/b.csv", "a.csv", object).front().version_id == "b");
  CHECK_THAT(error_of([&] { versions_of_object(listing, {}, "x.csv", object); }), has("--key"));
}

TEST_CASE("Sizes of compressed or columnar versions are not taken for offsets in rows") {
  const ObjectSurvey gzip{.size = {100}, .compressed_size = Bytes{40}, .rows = 9, .next_row = {50}};
  CHECK(diagnose(versions_sized({30, 40}), gzip, {3}).verdict == DiagnosisVerdict::inconclusive);
  CHECK_THAT(error_of([] { diagnosed({}, 1, std::string_view("PAR1\x15\0", 6)); }), has("Parquet"));
  CHECK(error_of([] { diagnosed({}, 1, "ORCID\n1\n2\n"); }) == "no error");
}

}  // namespace
}  // namespace lakesim
