// Reading a nested JSON record in one pass. For a record whose inner parts are seldom wanted,
// JsonParser in json_input.h does less work.
#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lakesim {

// A value within the record that a JsonTree parsed last. A value that is null, missing or of
// another type than the one asked for gives an empty result, so look-ups can be chained.
class JsonValue {
 public:
  JsonValue() = default;

  // Whether it is there and is not null.
  explicit operator bool() const;

  bool is_array() const;
  bool is_object() const;
  bool is_true() const;

  // An object's member.
  JsonValue operator[](std::string_view name) const;

  // Several of an object's members, found in one pass over it. No name may be empty.
  template <std::size_t Count>
  std::array<JsonValue, Count> members(const std::string_view (&names)[Count]) const {
    std::array<JsonValue, Count> values;
    find_members(names, values);
    return values;
  }

  // Whether the object has the member, even if that is null.
  bool has(std::string_view name) const { return (*this)[name].is_present(); }

  // A string's characters.
  std::string_view text() const;

  std::optional<std::int64_t> integer() const;

  // A string's characters, or a number's digits. The result may refer to `storage`.
  std::string_view text_or_number(std::string& storage) const;

  // Any value as JSON, without blanks.
  std::string json() const;

  // The number of an array's items, and the first of them.
  std::size_t size() const;
  JsonValue front() const;

  void each_item(absl::FunctionRef<void(JsonValue item)> visit) const;
  void each_member(absl::FunctionRef<void(std::string_view name, JsonValue value)> visit) const;

 private:
  friend class JsonTree;
  struct Library;  // Converts to and from the library's type, which this header does not include.

  void find_members(std::span<const std::string_view> names, std::span<JsonValue> values) const;
  bool is_present() const { return first_word_ != 0 || second_word_ != 0; }

  // The library's two words, which are both 0 for a missing value.
  std::uintptr_t first_word_ = 0;
  std::uintptr_t second_word_ = 0;
};

class JsonTree {
 public:
  JsonTree();
  JsonTree(JsonTree&&) noexcept;
  JsonTree& operator=(JsonTree&&) noexcept;
  ~JsonTree();

  // The result is valid until the next call, even if `text` is not. Empty text is a missing value.
  // Throws InputError, with no location.
  JsonValue parse(std::string_view text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lakesim
