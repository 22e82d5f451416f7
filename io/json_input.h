// Reading JSON one level at a time. What lies deeper stays text, to be parsed if it is wanted.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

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

// Cuts a file into the text of its objects: JSON Lines, or objects that are spread over several
// lines or listed in one array.
class JsonRecords {
 public:
  // `input` must outlive this object.
  explicit JsonRecords(Input& input);

  // Valid until the next call. The text is not checked.
  std::optional<std::string_view> next();

  // Where the current record begins.
  const SourceLocation& location() const { return location_; }

 private:
  std::optional<std::string_view> next_spread();

  Input* input_;
  bool one_per_line_;
  SourceLocation location_;
  long next_line_ = 1;
};

}  // namespace lakesim
