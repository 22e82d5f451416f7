#include "report/schema/json_schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "experiment/scenario/scenario.h"
#include "io/json_output.h"
#include "report/schema/reference.h"

namespace lakesim {
namespace {

using SchemaFields = std::vector<Json::Field>;

Json any_of_schemas(const std::vector<Json>& choices) {
  return choices.size() == 1 ? choices.front() : Json::object({{"anyOf", Json::list(choices)}});
}

// A pattern concerns only strings, and a maximum only numbers.
Json schema_of_type(std::string_view type) {
  const auto scalar = [](const std::vector<const char*>& types, SchemaFields rules = {}) {
    rules.emplace(rules.begin(), "type", Json::list(types));
    return Json::object(std::move(rules));
  };
  constexpr std::string_view kDigits = "^[-+]?[0-9_.]+([eE][-+]?[0-9]+)?$";
  if (type == "any") {
    return Json::object({});
  }
  if (type == "true or false") {
    return Json::object({{"enum", Json::list({true, false, "yes", "no", "on", "off", 1, 0})}});
  }
  if (type == "whole number" || type == "number") {
    return scalar({type == "number" ? "number" : "integer", "string"}, {{"pattern", kDigits}});
  }
  if (type == "duration" || type == "size") {  // Only zero needs no unit.
    return scalar({"string", "integer"},
                  {{"pattern", "[A-Za-z]$|^0$"}, {"minimum", 0}, {"maximum", 0}});
  }
  if (type == "rate") {
    return scalar({"string"}, {{"pattern", "/"}});
  }
  return scalar({"string", "number", "boolean"});
}

// Records and types are defined once, and referred to.
class SchemaWriter {
 public:
  explicit SchemaWriter(const Registries& registries) : registries_(&registries) {}

  std::string text() {
    SchemaFields root{{"$schema", "http://json-schema.org/draft-07/schema#"},
                      {"title", "A lakesim scenario"}};
    std::ranges::move(fields_of(Codec<Scenario>::shape()), std::back_inserter(root));
    root.emplace_back("definitions", Json::object(definitions_));
    return Json::object(std::move(root)).text();
  }

 private:
  Json defined(std::string name, const Json& schema) {
    const auto [known, is_new] = names_.try_emplace(schema.text());
    if (is_new) {
      std::ranges::replace(name, ' ', '_');
      const int uses = ++uses_[name];
      known->second = uses == 1 ? name : fmt::format("{}_{}", name, uses);
      definitions_.emplace_back(known->second, schema);
    }
    return Json::object({{"$ref", "#/definitions/" + known->second}});
  }

  SchemaFields fields_of(const Shape& record) {
    SchemaFields properties;
    std::vector<std::string> required;
    for (const Shape& key : record.parts) {
      // Draft 7 ignores whatever stands beside a $ref.
      const bool shows_default = !key.initial.text.empty();
      properties.emplace_back(
          key.name,
          Json::object({{"description",
                         key.help + (shows_default ? " Default: " + key.initial.text + "." : "")},
                        {"allOf", Json::list({schema_of(key, key.name)})}}));
      if (key.required) {
        required.push_back(key.name);
      }
    }
    SchemaFields fields{{"type", required.empty() ? Json::list({"object", "null"}) : "object"},
                        {"properties", Json::object(std::move(properties))},
                        {"additionalProperties", false}};
    if (!required.empty()) {
      fields.emplace_back("required", Json::list(required));
    }
    return fields;
  }

  Json schema_of_value(const Shape& shape, const std::string& name) {
    const std::vector<std::string> words = words_for_key(shape, *registries_);
    if (!words.empty()) {
      return defined(name, Json::object({{"enum", Json::list(words)}}));
    }
    std::string type = shape.type.empty() ? "text" : shape.type.substr(0, shape.type.find(','));
    type = type.starts_with("drawn ") ? type.substr(type.find(' ') + 1) : type;
    return defined(type, schema_of_type(type));
  }

  Json schema_of(const Shape& shape, const std::string& name) {
    switch (shape.kind) {
      case Shape::Kind::list: {
        const Json item = schema_of(shape.parts.front(), name);
        return any_of_schemas(
            {Json::object({{"type", Json::list({"array", "null"})}, {"items", item}}), item});
      }
      case Shape::Kind::named:
        return Json::object({{"type", Json::list({"object", "null"})},
                             {"additionalProperties", schema_of(shape.parts.front(), name)}});
      case Shape::Kind::record: {
        const Json keys = Json::object(fields_of(shape));
        return defined(
            name, shape.takes_text ? any_of_schemas({keys, schema_of_value(shape, name)}) : keys);
      }
      case Shape::Kind::value:
        break;
    }
    return schema_of_value(shape, name);
  }

  const Registries* registries_;
  SchemaFields definitions_;
  std::map<std::string, std::string> names_;  // By a definition's text.
  std::map<std::string, int> uses_;
};

}  // namespace

std::string scenario_json_schema(const Registries& registries) {
  return SchemaWriter(registries).text();
}

}  // namespace lakesim
