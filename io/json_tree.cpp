#include "io/json_tree.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>

#include "base/error.h"

namespace lakesim {

struct JsonValue::Library {
  static JsonValue value_of(simdjson::dom::element element) {
    return std::bit_cast<JsonValue>(element);
  }

  static simdjson::dom::element element_of(JsonValue value) {
    return std::bit_cast<simdjson::dom::element>(value);
  }

  // Whether the value has the type of `typed`, which then receives it.
  template <class Type>
  static bool get(const JsonValue& value, Type& typed) {
    return value.is_present() && element_of(value).get(typed) == simdjson::SUCCESS;
  }
};

JsonValue::operator bool() const { return is_present() && !Library::element_of(*this).is_null(); }
bool JsonValue::is_array() const { return is_present() && Library::element_of(*this).is_array(); }
bool JsonValue::is_object() const { return is_present() && Library::element_of(*this).is_object(); }

bool JsonValue::is_true() const {
  bool truth = false;
  return Library::get(*this, truth) && truth;
}

[[gnu::flatten]] JsonValue JsonValue::operator[](std::string_view name) const {
  simdjson::dom::object object;
  simdjson::dom::element member;
  return Library::get(*this, object) && object.at_key(name).get(member) == simdjson::SUCCESS
             ? Library::value_of(member)
             : JsonValue();
}

[[gnu::flatten]] void JsonValue::find_members(std::span<const std::string_view> names,
                                              std::span<JsonValue> values) const {
  simdjson::dom::object object;
  if (!Library::get(*this, object)) {
    return;
  }
  for (const simdjson::dom::key_value_pair member : object) {
    const auto name = std::ranges::find_if(names, [&](std::string_view each) {
      return each.size() == member.key.size() && each.back() == member.key.back() &&
             each == member.key;
    });
    if (name != names.end() && !values[name - names.begin()].is_present()) {
      values[name - names.begin()] = Library::value_of(member.value);
    }
  }
}

std::string_view JsonValue::text() const {
  std::string_view text;
  return Library::get(*this, text) ? text : std::string_view();
}

std::optional<std::int64_t> JsonValue::integer() const {
  std::int64_t number = 0;
  return Library::get(*this, number) ? std::optional(number) : std::nullopt;
}

std::string_view JsonValue::text_or_number(std::string& storage) const {
  if (const auto whole = integer()) {
    return storage = fmt::to_string(*whole);
  }
  if (double number = 0; Library::get(*this, number)) {
    return storage = fmt::to_string(number);
  }
  return text();
}

std::string JsonValue::json() const {
  return *this ? simdjson::minify(Library::element_of(*this)) : std::string();
}

std::size_t JsonValue::size() const {
  simdjson::dom::array array;
  return Library::get(*this, array) ? array.size() : 0;
}

JsonValue JsonValue::front() const {
  simdjson::dom::array array;
  return Library::get(*this, array) && array.size() > 0 ? Library::value_of(*array.begin())
                                                        : JsonValue();
}

void JsonValue::each_item(absl::FunctionRef<void(JsonValue)> visit) const {
  if (simdjson::dom::array array; Library::get(*this, array)) {
    for (const simdjson::dom::element item : array) {
      visit(Library::value_of(item));
    }
  }
}

void JsonValue::each_member(absl::FunctionRef<void(std::string_view, JsonValue)> visit) const {
  if (simdjson::dom::object object; Library::get(*this, object)) {
    for (const simdjson::dom::key_value_pair member : object) {
      visit(member.key, Library::value_of(member.value));
    }
  }
}

struct JsonTree::State {
  simdjson::dom::parser parser;
  std::string padded;
};

JsonTree::JsonTree() : state_(std::make_unique<State>()) {}
JsonTree::JsonTree(JsonTree&&) noexcept = default;
JsonTree& JsonTree::operator=(JsonTree&&) noexcept = default;
JsonTree::~JsonTree() = default;

JsonValue JsonTree::parse(std::string_view text) {
  if (text.empty()) {
    return {};
  }
  auto& [parser, padded] = *state_;
  padded.resize(std::max(padded.size(), text.size() + simdjson::SIMDJSON_PADDING));
  text.copy(padded.data(), text.size());
  simdjson::dom::element root;
  if (const auto error = parser.parse(padded.data(), text.size(), false).get(root)) {
    throw InputError(fmt::format("is not valid JSON: {}", simdjson::error_message(error)));
  }
  return JsonValue::Library::value_of(root);
}

}  // namespace lakesim
