// JSON for a command's `--json`, built from plain values:
//
//   Json::object({{"outcome", "short"}, {"rows", 12}, {"ids", Json::list(ids)}}).text()
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace lakesim {

class Json {
 public:
  using Field = std::pair<std::string, Json>;

  Json() = default;  // null
  Json(bool value) : value_(value) {}
  Json(std::integral auto value) : value_(static_cast<std::int64_t>(value)) {}
  Json(double value) : value_(value) {}  // null unless finite
  Json(std::string value) : value_(std::move(value)) {}
  Json(std::string_view value) : value_(std::string(value)) {}
  Json(const char* value) : value_(std::string(value)) {}
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}

  // Fields keep their order.
  static Json object(std::vector<Field> fields);

  template <class T = Json>
  static Json list(const std::vector<T>& items) {
    Json json;
    json.value_ = std::vector<Json>(items.begin(), items.end());
    return json;
  }

  // Indented, in ASCII, with a final newline. Bytes that are not UTF-8 become U+FFFD.
  std::string text() const;

  // The same on one line, as JSON Lines has it.
  std::string line() const;

 private:
  struct Writer;

  std::variant<std::monostate, bool, std::int64_t, double, std::string, std::vector<Json>,
               std::vector<Field>>
      value_;
};

}  // namespace lakesim
