#include "io/input.h"

#include <fmt/format.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "tests/support/testing.h"

namespace lakesim {
namespace {

// `text` as a command such as `gzip` writes it when it reads from a pipe.
std::string piped_through(const std::string& command, const std::string& text) {
  const Scratch scratch;
  scratch.write("in", text);
  const std::string line =
      fmt::format("cd '{}' && cat in | {} >out", scratch.path().string(), command);
  REQUIRE(std::system(line.c_str()) == 0);
  return scratch.read("out");
}

std::string text_of_file(const std::string& stored) {
  const Scratch scratch;
  return read_text(scratch.write("f", stored), kLongestRecord);
}

std::vector<std::string> lines_of_file(const std::string& stored) {
  const Scratch scratch;
  Input input(scratch.write("f", stored));
  std::vector<std::string> lines;
  while (const auto line = input.next_line()) {
    lines.emplace_back(*line);
  }
  return lines;
}

// Enough for several of the blocks in which a file is read, even when compressed.
std::string scattered_rows() {
  std::string rows;
  for (unsigned i = 0; i < 40'000; ++i) {
    rows += fmt::format("{}\n", i * i * 2654435761U);
  }
  return rows;
}

}  // namespace

TEST_CASE("a compressed file is read whole, or is an error") {
  const std::string command = GENERATE("gzip -1", "zstd -1", "xz -0", "bzip2 -1");
  CAPTURE(command);
  const std::string rows = scattered_rows();
  const std::string large = piped_through(command, rows);
  const std::string small = piped_through(command, "a,b\n");
  const std::string empty = piped_through(command, "");
  const std::string padding(512, '\0');
  const auto refusal = [](const std::string& stored) {
    return error_of([&] { text_of_file(stored); });
  };

  CHECK(text_of_file(empty).empty());
  CHECK((text_of_file(small + empty + large + small) == "a,b\n" + rows + "a,b\n"));
  CHECK(text_of_file(small + padding + small + padding) == "a,b\na,b\n");

  for (const std::string& appended : {std::string("c,d\n"), std::string("\n"), padding + rows}) {
    CHECK_THAT(refusal(small + appended), has("other data appended"));
  }
  CHECK_THAT(refusal(large.substr(0, large.size() / 2)), has("cut short"));
  for (std::size_t kept = 1; kept < small.size(); ++kept) {
    CAPTURE(kept);
    CHECK_THAT(refusal(small + small.substr(0, kept)), has("cut short"));
  }
  std::string changed = large;
  changed[changed.size() / 2] ^= 0x10;
  CHECK_THAT(refusal(changed), has("damaged"));
}

TEST_CASE("zstd's largest window, and the skippable frames of pzstd, are read") {
  CHECK(text_of_file(piped_through("zstd -1 --long=31", "a,b\n")) == "a,b\n");
  const std::string skippable("\x50\x2a\x4d\x18\x01\0\0\0x", 9);
  CHECK(text_of_file(skippable + piped_through("zstd", "a,b\n")) == "a,b\n");
}

TEST_CASE("text that only starts like a compressed file is text") {
  CHECK(text_of_file("BZh9 is a key\n") == "BZh9 is a key\n");
}

TEST_CASE("UTF-16 is read in either byte order, wherever the blocks of a file end") {
  using namespace std::string_literals;
  std::string text;
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  for (int i = 0; i < 70'000; ++i) {  // Six bytes each, so some block ends inside the pair.
    text += "\U0001F600é";
    little += "\x3d\xd8\x00\xde\xe9\x00"s;
    big += "\xd8\x3d\xde\x00\x00\xe9"s;
  }
  CHECK((text_of_file(little) == text));
  CHECK((text_of_file(big) == text));
  CHECK((text_of_file(piped_through("gzip", big)) == text));
  CHECK(text_of_file("\xff\xfe").empty());
  CHECK_THAT(error_of([&] { text_of_file(little + "x"); }), has("cut short"));
  CHECK_THAT(error_of([] { text_of_file("\xff\xfe\x3d\xd8x\0"s); }), has("invalid UTF-16"));
}

TEST_CASE("a line ends in LF, CRLF or CR, wherever the blocks of a file end") {
  CHECK(lines_of_file("a\r\n\rb\n\nc\r") == std::vector<std::string>{"a", "", "b", "", "c"});
  CHECK(count_line_endings("a\r\n\rb\n\nc\r") == 5);
  CHECK(text_of_file("a\rb\r\n") == "a\nb\n");
  const std::string ending = GENERATE("\n", "\r\n", "\r");
  const std::vector<std::string> lines(100'000, "x");
  std::string text;
  for (const std::string& line : lines) {
    text += line + ending;
  }
  CHECK((lines_of_file(text) == lines));
}

}  // namespace lakesim
