// Reading JSON one level at a time. What lies deeper stays text, to be parsed if it is wanted.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "io/input.h"

namespace lakesim {

// A member of an object, or an item of an array.
struct JsonPart {
  enum class Kind : std::uint8_t { null, string, number, boolean, array, object };

  std::string_view name;  // Empty in an array.
  std::string_view text;  // A string's characters; empty for null; otherwise as written.
  Kind kind = Kind::null;
};

class JsonParser {
 public:
  JsonParser();
  JsonParser(JsonParser&&) noexcept;
  JsonParser& operator=(JsonParser&&) noexcept;
  ~JsonParser();

  // The parts of the object or array in `text`; none if it is empty or `null`. They are valid until
  // the next call, so each level of nesting needs its own parser. Throws InputError, with no
  // location.
  std::span<const JsonPart> parse(std::string_view text);

  // The text at a path of members; empty if there is none. It invalidates the result of `parse`.
  std::string text_at(std::string_view text, std::initializer_list<std::string_view> path);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The text of the member with this name; empty if there is none.
std::string_view json_member(std::span<const JsonPart> parts, std::string_view name);

// Whether the input starts with an object or an array of objects. Consumes nothing.
bool starts_as_json(Input& input);

// Whether the input starts as JSON, and its opening holds all of `parts`. Consumes nothing.
bool json_opening_has(Input& input, std::initializer_list<std::string_view> parts);

// Cuts a file into the text of its objects: JSON Lines, or objects that are spread over several
// lines or listed in one array.
class JsonRecords {
 public:
  // `input` must outlive this object. An object that has an array in a member named in `lists`
  // stands for the items of that array, as `{"Records": [...]}` does.
  explicit JsonRecords(Input& input, std::vector<std::string_view> lists = {});

  // Moves to the next record; false at the end. Throws InputError if the file ends within a list.
  bool next();

  // Valid until `next`. The text is not checked.
  std::string_view text() const { return text_; }

  // Where the current record begins.
  const SourceLocation& location() const { return location_; }

 private:
  bool next_spread();
  std::string_view take(std::size_t bytes);
  bool take_object(int depth);

  Input* input_;
  std::vector<std::string_view> lists_;
  bool one_per_line_;
  bool is_in_list_ = false;
  std::string_view text_;
  SourceLocation location_;
  long next_line_ = 1;
};

}  // namespace lakesim
