#include "io/json_input.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "io/cells.h"
#include "io/csv.h"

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

// The position of the quote that closes the string that opens at `start`, or the text's size.
std::size_t end_of_json_string(std::string_view text, std::size_t start) {
  for (auto end = text.find('"', start + 1); end != std::string_view::npos;
       end = text.find('"', end + 1)) {
    std::size_t backslashes = 0;
    while (text[end - 1 - backslashes] == '\\') {
      ++backslashes;
    }
    if (backslashes % 2 == 0) {
      return end;
    }
  }
  return text.size();
}

struct JsonCut {
  std::size_t length = 0;
  bool opens_list = false;
};

// Where the object ends in which `text` starts, `depth` braces down; or else where the array of one
// of its `lists` opens. Nothing if neither is within the text.
std::optional<JsonCut> cut_json_object(std::string_view text, int depth,
                                       std::span<const std::string_view> lists) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      const std::size_t start = std::exchange(at, end_of_json_string(text, at)) + 1;
      if (depth == 1 && std::ranges::count(lists, text.substr(start, at - start)) > 0) {
        const std::size_t value = text.find_first_not_of(": \t\r\n", at + 1);
        if (value != std::string_view::npos && text[value] == '[') {
          return JsonCut{value + 1, true};
        }
      }
    } else if (text[at] == '{') {
      ++depth;
    } else if (text[at] == '}' && --depth <= 0) {
      return JsonCut{at + 1};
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

[[gnu::flatten]] std::span<const JsonPart> JsonParser::parse(std::string_view text) {
  auto& [parser, padded, parts] = *state_;
  parts.clear();
  text = without_blanks(text);
  if (text.empty() || text == "null") {
    return parts;
  }
  padded.resize(std::max(padded.size(), text.size() + simdjson::SIMDJSON_PADDING));
  text.copy(padded.data(), text.size());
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

bool json_opening_has(Input& input, std::initializer_list<std::string_view> parts) {
  constexpr std::size_t kBytes = std::size_t{64} << 10;
  return starts_as_json(input) && std::ranges::all_of(parts, [&](std::string_view part) {
           return holds_text(input.peek(kBytes).substr(0, kBytes), part);
         });
}

JsonRecords::JsonRecords(Input& input, std::vector<std::string_view> lists)
    : input_(&input), lists_(std::move(lists)), location_(input.location()) {
  const std::string_view start = without_blanks(input.peek(kJsonOpeningBytes));
  const std::string_view line = without_blanks(first_line_of(start.substr(0, kJsonOpeningBytes)));
  one_per_line_ =
      !line.starts_with('[') && line != "{" &&
      (lists_.empty() || !cut_json_object(start, 0, lists_).value_or(JsonCut{}).opens_list);
}

bool JsonRecords::next() {
  if (!one_per_line_) {
    return next_spread();
  }
  while (const auto line = input_->next_line()) {
    if (!without_blanks(*line).empty()) {
      location_.line = input_->location().line;
      text_ = without_byte_order_mark(*line);
      return true;
    }
  }
  return false;
}

std::string_view JsonRecords::take(std::size_t bytes) {
  const std::string_view taken = input_->window().substr(0, bytes);
  next_line_ += count_line_endings(taken);
  input_->consume(taken.size());
  return taken;
}

// Moves the rest of an object to `text_`. Returns false if it stopped at the start of a list.
bool JsonRecords::take_object(int depth) {
  const auto lists = is_in_list_ ? std::span<const std::string_view>() : lists_;
  std::optional<JsonCut> cut = cut_json_object(input_->window(), depth, lists);
  while (!cut && input_->extend()) {
    cut = cut_json_object(input_->window(), depth, lists);
  }
  text_ = without_byte_order_mark(take(cut ? cut->length : std::string_view::npos));
  return !cut || !cut->opens_list;
}

bool JsonRecords::next_spread() {
  for (;;) {
    do {
      take(input_->window().find_first_not_of(is_in_list_ ? " \t\r\n," : " \t\r\n[],"));
    } while (input_->window().empty() && input_->extend());
    location_.line = next_line_;
    if (input_->window().empty()) {
      if (std::exchange(is_in_list_, false)) {
        throw MalformedRecord(location_, "ends within a list; the file may be cut short");
      }
      return false;
    }
    if (input_->window().starts_with(']')) {
      take_object(1);  // The members that follow the list.
      is_in_list_ = false;
    } else if (take_object(0)) {
      return true;
    } else {
      is_in_list_ = true;
    }
  }
}

}  // namespace lakesim
