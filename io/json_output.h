// JSON output, built with nlohmann's library:
//
//   json_text(Json::object({{"outcome", "short"}, {"rows", 12}, {"ids", ids}}))
//
// Members keep their order. A vector becomes an array. An empty std::optional, or a number that is
// not finite, becomes null.
#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(ordered_json& json, const std::optional<T>& value) {
    json = value ? ordered_json(*value) : ordered_json();
  }
};

namespace lakesim {

using Json = nlohmann::ordered_json;

// Indented, in ASCII, with a final newline. Bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

// The same on one line, for JSON Lines.
inline std::string json_line(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace lakesim
