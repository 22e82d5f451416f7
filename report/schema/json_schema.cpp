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

Json any_of_schemas(const Json& one, const Json& other) {
  return Json::object({{"anyOf", Json::array({one, other})}});
}

// The schema of a single value. Where it allows both strings and numbers, `pattern` applies only to
// the strings, and `minimum` and `maximum` only to the numbers.
Json schema_of_type(std::string_view type) {
  constexpr std::string_view kDigits = "^[-+]?[0-9_.]+([eE][-+]?[0-9]+)?$";
  if (type == "any") {
    return Json::object();
  }
  if (type == "true or false") {
    return Json::object({{"enum", Json::array({true, false, "yes", "no", "on", "off", 1, 0})}});
  }
  if (type == "whole number" || type == "number") {
    return Json::object({{"type", Json::array({type == "number" ? "number" : "integer", "string"})},
                         {"pattern", kDigits}});
  }
  if (type == "duration" || type == "size") {  // Every value but zero needs a unit.
    return Json::object({{"type", Json::array({"string", "integer"})},
                         {"pattern", "[A-Za-z]$|^0$"},
                         {"minimum", 0},
                         {"maximum", 0}});
  }
  if (type == "rate") {
    return Json::object({{"type", Json::array({"string"})}, {"pattern", "/"}});
  }
  return Json::object({{"type", Json::array({"string", "number", "boolean"})}});
}

// Each distinct record or type is written once under "definitions", and referred to by `$ref`.
class SchemaWriter {
 public:
  explicit SchemaWriter(const Registries& registries) : registries_(&registries) {}

  std::string text() {
    Json root = Json::object(
        {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A lakesim scenario"}});
    root.update(schema_of_record(Codec<Scenario>::shape()));
    root["definitions"] = definitions_;
    return json_text(root);
  }

 private:
  // Adds the schema to the definitions unless an equal one is there, and returns a reference to it.
  Json defined(std::string name, const Json& schema) {
    const auto [known, is_new] = names_.try_emplace(json_line(schema));
    if (is_new) {
      std::ranges::replace(name, ' ', '_');
      const int uses = ++uses_[name];
      known->second = uses == 1 ? name : fmt::format("{}_{}", name, uses);
      definitions_[known->second] = schema;
    }
    return Json::object({{"$ref", "#/definitions/" + known->second}});
  }

  Json schema_of_record(const Shape& record) {
    Json properties = Json::object();
    std::vector<std::string> required;
    for (const Shape& option : record.parts) {
      const std::string& initial = option.initial.text;
      // Draft 7 ignores a description that stands beside a $ref, so the $ref goes inside allOf.
      properties[option.name] = Json::object(
          {{"description", option.help + (initial.empty() ? "" : " Default: " + initial + ".")},
           {"allOf", Json::array({schema_of(option, option.name)})}});
      if (option.required) {
        required.push_back(option.name);
      }
    }
    Json schema =
        Json::object({{"type", required.empty() ? Json::array({"object", "null"}) : Json("object")},
                      {"properties", std::move(properties)},
                      {"additionalProperties", false}});
    if (!required.empty()) {
      schema["required"] = required;
    }
    return schema;
  }

  Json schema_of_value(const Shape& shape, const std::string& name) {
    const std::vector<std::string> words = words_for_key(shape, *registries_);
    if (!words.empty()) {
      return defined(name, Json::object({{"enum", words}}));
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
            Json::object({{"type", Json::array({"array", "null"})}, {"items", item}}), item);
      }
      case Shape::Kind::named:
        return Json::object({{"type", Json::array({"object", "null"})},
                             {"additionalProperties", schema_of(shape.parts.front(), name)}});
      case Shape::Kind::record: {
        const Json options = schema_of_record(shape);
        return defined(name, shape.takes_text
                                 ? any_of_schemas(options, schema_of_value(shape, name))
                                 : options);
      }
      case Shape::Kind::value:
        break;
    }
    return schema_of_value(shape, name);
  }

  const Registries* registries_;
  Json definitions_ = Json::object();
  std::map<std::string, std::string> names_;  // Each definition's name, by its JSON text.
  std::map<std::string, int> uses_;
};

}  // namespace

std::string scenario_json_schema(const Registries& registries) {
  return SchemaWriter(registries).text();
}

}  // namespace lakesim
