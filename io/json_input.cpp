#include "io/json_input.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <string>
#include <vector>

#include "io/cells.h"

namespace lakesim {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr std::size_t kJsonOpeningBytes = 4096;

JsonPart json_part(std::string_view name, ondemand::value value) {
  using Kind = JsonPart::Kind;
  const ondemand::json_type type = value.type();
  if (type == ondemand::json_type::string) {
    return {name, value.get_string(), Kind::string};
  }
  if (type == ondemand::json_type::array || type == ondemand::json_type::object) {
    return {name, without_blanks(simdjson::to_json_string(value)),
            type == ondemand::json_type::array ? Kind::array : Kind::object};
  }
  const std::string_view token = without_blanks(value.raw_json_token());
  if (token == "null") {
    return {name};
  }
  if (token != "true" && token != "false" && type != ondemand::json_type::number) {
    throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
  }
  return {name, token, type == ondemand::json_type::number ? Kind::number : Kind::boolean};
}

// The length of the object that `text` starts with, or nothing if it goes on past the end.
std::optional<std::size_t> json_object_length(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (in_string && text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      in_string = !in_string;
    } else if (!in_string && text[at] == '{') {
      ++depth;
    } else if (!in_string && text[at] == '}' && --depth <= 0) {
      return at + 1;
    }
  }
  return std::nullopt;
}

}  // namespace

struct JsonParser::State {
  ondemand::parser parser;
  std::string padded;
  std::vector<JsonPart> parts;
};

JsonParser::JsonParser() : state_(std::make_unique<State>()) {}
JsonParser::JsonParser(JsonParser&&) noexcept = default;
JsonParser& JsonParser::operator=(JsonParser&&) noexcept = default;
JsonParser::~JsonParser() = default;

std::span<const JsonPart> JsonParser::parse(std::string_view text) {
  auto& [parser, padded, parts] = *state_;
  parts.clear();
  text = without_blanks(text);
  if (text.empty() || text == "null") {
    return parts;
  }
  padded.resize(std::max(padded.size(), text.size() + simdjson::SIMDJSON_PADDING));
  std::ranges::copy(text, padded.data());
  try {
    ondemand::document document = parser.iterate(padded.data(), text.size(), padded.size());
    if (text.front() == '[') {
      for (auto item : document.get_array()) {
        parts.push_back(json_part({}, item.value()));
      }
    } else {
      for (auto member : document.get_object()) {
        const std::string_view name = member.unescaped_key();
        parts.push_back(json_part(name, member.value().value()));
      }
    }
    if (document.current_location().error() == simdjson::SUCCESS) {
      throw InputError("is not valid JSON: text follows the closing bracket");
    }
  } catch (const simdjson::simdjson_error& error) {
    throw InputError(fmt::format("is not valid JSON: {}", error.what()));
  }
  return parts;
}

std::string JsonParser::text_at(std::string_view text,
                                std::initializer_list<std::string_view> path) {
  std::string found(text);
  for (const std::string_view name : path) {
    found = json_member(parse(found), name);
  }
  return found;
}

std::string_view json_member(std::span<const JsonPart> parts, std::string_view name) {
  const auto found = std::ranges::find(parts, name, &JsonPart::name);
  return found == parts.end() ? std::string_view() : found->text;
}

bool starts_as_json(Input& input) {
  const std::string_view start = without_blanks(input.peek(kJsonOpeningBytes));
  return start.starts_with('{') ||
         (start.starts_with('[') && without_blanks(start.substr(1)).starts_with('{'));
}

JsonRecords::JsonRecords(Input& input) : input_(&input), location_(input.location()) {
  const std::string_view start = without_blanks(input.peek(kJsonOpeningBytes));
  const std::string_view line = without_blanks(first_line_of(start));
  one_per_line_ = !line.starts_with('[') && line != "{";
}

std::optional<std::string_view> JsonRecords::next() {
  if (!one_per_line_) {
    return next_spread();
  }
  while (const auto line = input_->next_line()) {
    if (!without_blanks(*line).empty()) {
      location_.line = input_->location().line;
      return without_byte_order_mark(*line);
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> JsonRecords::next_spread() {
  const auto take = [this](std::size_t bytes) {
    const std::string_view taken = input_->window().substr(0, bytes);
    next_line_ += count_line_endings(taken);
    input_->consume(taken.size());
    return taken;
  };
  do {
    take(input_->window().find_first_not_of(" \t\r\n[],"));
  } while (input_->window().empty() && input_->extend());
  if (input_->window().empty()) {
    return std::nullopt;
  }
  location_.line = next_line_;
  std::optional<std::size_t> length = json_object_length(input_->window());
  while (!length && input_->extend()) {
    length = json_object_length(input_->window());
  }
  return take(length.value_or(std::string_view::npos));
}

}  // namespace lakesim
