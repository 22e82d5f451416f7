#include "io/json_output.h"

#include <nlohmann/json.hpp>

namespace lakesim {

struct Json::Writer {
  using Tree = nlohmann::ordered_json;

  Tree operator()(std::monostate /*null*/) const { return nullptr; }
  Tree operator()(const std::vector<Json>& items) const {
    Tree tree = Tree::array();
    for (const Json& item : items) {
      tree.push_back(std::visit(*this, item.value_));
    }
    return tree;
  }
  Tree operator()(const std::vector<Field>& fields) const {
    Tree tree = Tree::object();
    for (const auto& [name, field] : fields) {
      tree[name] = std::visit(*this, field.value_);
    }
    return tree;
  }
  Tree operator()(const auto& scalar) const { return scalar; }
};

Json Json::object(std::vector<Field> fields) {
  Json json;
  json.value_ = std::move(fields);
  return json;
}

std::string Json::text() const {
  return std::visit(Writer{}, value_).dump(2, ' ', true, Writer::Tree::error_handler_t::replace) +
         "\n";
}

std::string Json::line() const {
  return std::visit(Writer{}, value_).dump(-1, ' ', true, Writer::Tree::error_handler_t::replace) +
         "\n";
}

}  // namespace lakesim
